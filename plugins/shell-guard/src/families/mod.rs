//! The tables, one file for each family of tools.

mod backups;
mod cloud;
mod containers;
mod databases;
mod deletion;
mod disks;
mod forges;
mod git;
mod infrastructure;
mod interpreters;
mod kubernetes;
mod migrations;
mod network;
mod overwriting;
mod permissions;
mod powershell;
mod stores;
mod system;
mod vcs;
mod verbs;

pub use system::check_fork_bomb;

use crate::run::Run;
use crate::tool::{Tool, sieve};

static FAMILIES: &[&[Tool]] = &[
    backups::TOOLS,
    cloud::TOOLS,
    containers::TOOLS,
    databases::TOOLS,
    deletion::TOOLS,
    disks::TOOLS,
    forges::TOOLS,
    git::TOOLS,
    infrastructure::TOOLS,
    kubernetes::TOOLS,
    migrations::TOOLS,
    network::TOOLS,
    overwriting::TOOLS,
    permissions::TOOLS,
    powershell::TOOLS,
    stores::TOOLS,
    system::TOOLS,
    vcs::TOOLS,
];

/// The rows for a program. One with no row, but named like a service's client, is judged by its verb.
pub fn tools_for(program: &str) -> impl Iterator<Item = &'static Tool> {
    let bit = sieve(program);
    let all = FAMILIES.iter().copied().flatten();
    let mut rows = all.filter(move |tool| tool.is_for(program, bit));
    let is_client = program.ends_with("ctl") || program.ends_with("-cli");
    let first = rows.next().or(is_client.then_some(&verbs::ANY_CLIENT));
    first.into_iter().chain(rows)
}

/// The name that the tables know a program by: `git` for `git.exe`, `mkfs` for `mkfs.ext4`.
pub fn usual_name(program: &str) -> &str {
    program.split(['.', '@']).next().unwrap_or(program)
}

/// The checks that apply whatever the program.
pub fn check_any(run: &Run) {
    overwriting::check_writes(run);
    network::check_program(run);
    interpreters::check(run);
}
