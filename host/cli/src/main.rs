//! The `tenter` command.

mod authoring;
mod command_line;
mod commands;
mod consent;
mod lines;
mod links;
mod output;
mod session;
mod setup;
mod signals;
mod ui;
mod values;
mod walk;
mod wiring;

use std::process::ExitCode;

fn main() -> ExitCode {
    command_line::run().unwrap_or_else(|error| {
        ui::error(&format!("{error:#}"));
        if error.is::<ui::Misuse>() {
            ExitCode::from(ui::Misuse::STATUS)
        } else {
            ExitCode::FAILURE
        }
    })
}
