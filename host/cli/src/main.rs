//! The `tenter` command.

mod commands;
mod consent;
mod lines;
mod session;
mod setup;
mod ui;

use std::io::ErrorKind;
use std::process::ExitCode;

use clap::Parser;

use commands::Command;

/// A WebAssembly plugin host for coding agents.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    session: session::Args,
}

fn main() -> ExitCode {
    let Cli { command, session } = Cli::parse();
    let outcome = command.map_or_else(|| session::run(&session), Command::run);
    outcome.unwrap_or_else(|error| {
        if error
            .downcast_ref::<std::io::Error>()
            .is_some_and(|error| error.kind() == ErrorKind::BrokenPipe)
        {
            return ExitCode::SUCCESS;
        }
        ui::error(&format!("{error:#}"));
        ExitCode::FAILURE
    })
}
