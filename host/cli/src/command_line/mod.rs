//! The whole command line: one definition gives the parser, the help and the completions.

mod examples;

use std::env;
use std::io::Write;
use std::process::ExitCode;

use clap::error::{ContextKind, ContextValue};
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use clap_complete::Shell;

use crate::ui::Misuse;
use crate::{commands, output, session};

/// A WebAssembly plugin host for coding agents.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    session: session::Args,
}

#[derive(Subcommand)]
enum Command {
    #[command(flatten)]
    Work(Box<commands::Command>),
    /// Print a shell's completions for these commands
    Completions {
        /// The shell
        shell: Shell,
    },
}

/// Does what the process's arguments say.
pub fn run() -> anyhow::Result<ExitCode> {
    let Cli { command, session } = parse()?;
    match (command, &session.prompt) {
        (Some(Command::Work(command)), _) => command.run(),
        (Some(Command::Completions { shell }), _) => print_completions(shell),
        // So that a mistyped subcommand costs no money.
        (None, Some(word)) if !session.print => Err(no_subcommand(word).into()),
        (None, _) => session::run(&session),
    }
}

fn definition() -> clap::Command {
    examples::attach(Cli::command())
}

fn parse() -> Result<Cli, Misuse> {
    let matches = definition().try_get_matches();
    let parsed = matches.and_then(|mut matches| Cli::from_arg_matches_mut(&mut matches));
    parsed.map_err(|error| {
        let first = env::args_os().nth(1).unwrap_or_default();
        match first.to_str() {
            // The parser takes a mistyped subcommand for a prompt, and blames what follows it.
            Some(word) if error.use_stderr() && likely_meant(word).is_some() => no_subcommand(word),
            _ => error.exit(),
        }
    })
}

fn print_completions(shell: Shell) -> anyhow::Result<ExitCode> {
    // The generator panics if a write fails.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut without_prompt(), "tenter", &mut script);
    output::verbatim().write_all(&script)?;
    Ok(ExitCode::SUCCESS)
}

fn no_subcommand(word: &str) -> Misuse {
    let hint = match likely_meant(word) {
        Some(name) => format!("; did you mean `tenter {name}`?"),
        None => " (see tenter --help).".to_owned(),
    };
    Misuse(format!(
        "{word:?} is no subcommand{hint} To send it to the model as a prompt, add -p"
    ))
}

/// The subcommand that `word` nearly spells.
fn likely_meant(word: &str) -> Option<String> {
    let parser = without_prompt();
    let error = parser.try_get_matches_from(["tenter", word]).err()?;
    match error.get(ContextKind::SuggestedSubcommand)? {
        ContextValue::Strings(names) => names.last().cloned(),
        _ => None,
    }
}

/// The flags and visible subcommands alone, so that the first word can only be a subcommand.
fn without_prompt() -> clap::Command {
    let cli = Cli::command();
    clap::Command::new("tenter")
        .version(env!("CARGO_PKG_VERSION"))
        .args(cli.get_arguments().filter(|arg| !arg.is_positional()))
        .subcommands(cli.get_subcommands().filter(|it| !it.is_hide_set()))
}
