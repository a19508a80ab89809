//! `tenter plugin`: lists, installs and configures plugins.

pub mod add;
pub mod card;
mod catalog;
mod change;
mod config_file;
mod document;
pub mod fetch;
mod inspect;
mod layer;
pub mod list;
mod remove;
mod set;

use std::process::ExitCode;

use change::Change;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Show every plugin: its state, layer, hooks and tools, and what is wrong
    #[command(visible_alias = "ls")]
    List(list::Args),
    /// Show what a plugin or a file handles and wants, and its rules and settings
    Inspect(inspect::Args),
    /// Install or update a plugin, from a file or a URL
    Add(add::Args),
    /// Delete a plugin, and its grants
    Remove(remove::Args),
    /// Run a plugin, and act on its verdicts
    Enable(set::Args),
    /// Stop running a plugin
    Disable(set::Args),
    /// Run a plugin and log its verdicts, but do not act on them
    Observe(set::Args),
    /// Give a plugin capabilities; with no flags, all that it wants
    Grant(set::GrantArgs),
    /// Take capabilities from a plugin; with no flags, all of them
    Revoke(set::GrantArgs),
}

impl Command {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        match self {
            Command::List(args) => list::run(&args),
            Command::Inspect(args) => inspect::run(&args),
            Command::Add(args) => add::run(&args),
            Command::Remove(args) => remove::run(&args),
            Command::Enable(args) => set::run(&args, Change::Enable),
            Command::Disable(args) => set::run(&args, Change::Disable),
            Command::Observe(args) => set::run(&args, Change::Observe),
            Command::Grant(args) => set::run(&args.common, Change::Grant(args.grants())),
            Command::Revoke(args) => set::run(&args.common, Change::Revoke(args.grants())),
        }
    }
}
