//! Secrets that git shows or takes in.

use tenter_sdk::shell::Command;
use tenter_sdk::shell::args::Args;

use crate::finding::{Findings, Origin, Rule};
use crate::naming::{Namer, Reach};
use crate::readers::QUIET_SEARCH;

const SUMMARIES: &str =
    "--stat --shortstat --numstat --name-only --name-status --quiet -s --no-patch";

/// The subcommand, as the first operand, and its arguments.
fn parse(command: &Command) -> Option<Args<'_>> {
    (command.program == "git").then(|| {
        let (_, rest) = Args::leading(command.args(), "-C -c --git-dir --work-tree");
        Args::parse(rest, "-e -S -G -L -A -B -C --grep --author")
    })
}

/// The secret file that git prints, from the work tree or from history.
pub(crate) fn shown(command: &Command, namer: &Namer) -> Option<Origin> {
    let args = parse(command)?;
    let (skipped, rule) = match args.operand(0) {
        "show" | "diff" if !args.has(SUMMARIES) => (1, Rule::Read),
        "cat-file" if !args.has("-e -t -s") => (1, Rule::Read),
        "log" if args.has("-p -u --patch") => (1, Rule::Read),
        "config" if args.has("-f --file") && args.has("-l --list --get") => (1, Rule::Read),
        "blame" | "annotate" => (1, Rule::Read),
        "grep" if !args.has(QUIET_SEARCH) => (if args.has("-e") { 1 } else { 2 }, Rule::Search),
        _ => return None,
    };
    let origin = args.operands.iter().skip(skipped).find_map(|word| {
        let is_excluded = [":!", ":^", ":(exclude"]
            .iter()
            .any(|mark| word.text.starts_with(mark));
        let path = word.text.rsplit(':').next().filter(|_| !is_excluded)?;
        namer.text(command, path, path.contains('*'), Reach::File)
    })?;
    Some(Origin { rule, ..origin })
}

/// A secret that is staged will be committed and pushed.
pub(crate) fn judge_staging(command: &Command, namer: &Namer, findings: &mut Findings) {
    if let Some(args) = parse(command)
        && matches!(args.operand(0), "add" | "stage")
        && !args.has("-n --dry-run")
        && let Some(origin) = namer.any(command, &args.operands[1..], Reach::File)
    {
        findings.add(Rule::Copy, &command.source, &origin);
    }
}
