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

use crate::names::Sought;
use crate::run::Run;
use crate::tool::Tool;
use crate::wildcard::listed;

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

/// Tools that are known by the start of their file's name: `mkfs.ext4`, `manage.py`.
const WITH_SUFFIX: &str = "mkfs kafka-* zk* zookeeper-* manage *-uninstall bfg jenkins-cli wp";

/// The rows for a program, whose name is in lower case.
pub fn tools_for(program: &str) -> impl Iterator<Item = &'static Tool> {
    let sought = Sought::new(match program.split_once('.') {
        Some((name, suffix)) if listed("exe cmd", suffix) || listed(WITH_SUFFIX, name) => name,
        _ => program,
    });
    let all = FAMILIES.iter().copied().flatten();
    let mut rows = all.filter(move |tool| tool.names.has(sought));
    // One with no row, but named like a service's client, is judged by its verb.
    let is_client = program.ends_with("ctl") || program.ends_with("-cli");
    let first = rows.next().or(is_client.then_some(&verbs::ANY_CLIENT));
    first.into_iter().chain(rows)
}

/// The checks that apply whatever the program.
pub fn check_any(run: &Run) {
    overwriting::check_writes(run);
    network::check_program(run);
    interpreters::check(run);
    // The arguments can give away a program whose name is in a variable.
    if let ("", [first, ..]) = (run.program, run.words) {
        if listed("-rf -fr -Rf -fR", &first.text) {
            run.judge_as("rm", run.words);
        } else if listed("reset push", &first.text) {
            run.judge_as("git", run.words);
        }
    }
}
