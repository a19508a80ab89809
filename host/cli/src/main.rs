//! The `tenter` command.

mod commands;
mod consent;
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
    command: Command,
}

fn main() -> ExitCode {
    Cli::parse().command.run().unwrap_or_else(|error| {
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
