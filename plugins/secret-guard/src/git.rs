//! Secrets that git shows or takes in.

use tenter_sdk::search::excluded_by_git;
use tenter_sdk::shell::Command;
use tenter_sdk::shell::args::Args;

use crate::finding::{Findings, Origin, Rule};
use crate::naming::{Namer, Reach};

const SUMMARIES: &str =
    "--stat --shortstat --numstat --name-only --name-status --quiet -s --no-patch";

/// The secret file that git prints, from the work tree or from history.
pub(crate) fn shown(command: &Command, namer: &Namer) -> Option<Origin> {
    let git = command.git()?;
    let args = || Args::parse(git.words, "-S -G -L --grep --author");
    let (paths, rule) = match git.name {
        "show" | "diff" if !args().has(SUMMARIES) => (args(), Rule::Read),
        "cat-file" if !args().has("-e -t -s") => (args(), Rule::Read),
        "log" if args().has("-p -u --patch") => (args(), Rule::Read),
        "config" if args().has("-f --file") && args().has("-l --list --get") => {
            (args(), Rule::Read)
        }
        "blame" | "annotate" => (args(), Rule::Read),
        "grep" => (command.search()?.args, Rule::Search),
        _ => return None,
    };
    let mut included = paths
        .operands
        .iter()
        .filter(|word| excluded_by_git(word).is_none());
    let origin = included.find_map(|word| {
        let path = word.text.rsplit(':').next()?;
        namer.text(command, &git.path(path), path.contains('*'), Reach::File)
    })?;
    Some(Origin { rule, ..origin })
}

/// A secret that is staged will be committed and pushed.
pub(crate) fn judge_staging(command: &Command, namer: &Namer, findings: &mut Findings) {
    let Some(git) = command
        .git()
        .filter(|git| matches!(git.name, "add" | "stage"))
    else {
        return;
    };
    let mut args = Args::parse(git.words, "");
    args.operands.retain(|word| excluded_by_git(word).is_none());
    if !args.has("-n --dry-run")
        && let Some(origin) = namer.any(command, &args.operands, Reach::File)
    {
        findings.add(Rule::Copy, &command.source, &origin);
    }
}
