//! `tenter hook`: judges one event from another agent.

use std::env;
use std::io::{self, IsTerminal};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::ensure;
use tenter_dialects::{Agent, Hints};
use tenter_hook::Invocation;

use crate::setup::PluginArgs;
use crate::ui::Misuse;

#[derive(clap::Args)]
#[command(after_help = "\
An agent runs this, with one event as JSON on standard input; `tenter install` sets that up.
It prints nothing if no plugin objects, and exits with 2 for a denial.")]
pub struct Args {
    /// Answer in this dialect, whoever the payload seems to be from: claude-code, codex, gemini, cursor or copilot
    #[arg(long)]
    agent: Option<Agent>,
    /// The agent's name for the event, in case the payload gives none
    #[arg(long, value_name = "NAME")]
    event: Option<String>,
    /// Block if there is no verdict after this long [default: 25; 55 after a tool; 570 for a stop]
    #[arg(long, value_name = "SECONDS")]
    deadline: Option<u64>,
    #[command(flatten)]
    plugins: PluginArgs,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    ensure!(
        !io::stdin().is_terminal(),
        Misuse("`tenter hook` reads an agent's event from standard input; to try a command, use `tenter check`".into())
    );
    tenter_hook::run(Invocation {
        hints: Hints {
            agent: args.agent,
            event: args.event,
        },
        plugins: args.plugins.plugins,
        deadline: args.deadline.map(Duration::from_secs),
        // Only a new plugin needs it, and that one's fault then says what is missing.
        tenter: env::current_exe().unwrap_or_else(|_| "tenter".into()),
        slim: false,
    })
}
