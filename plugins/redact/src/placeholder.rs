//! Keeps placeholders out of files, where they would take a secret's place.

use tenter_sdk::shell::Command;
use tenter_sdk::{Call, Kind, Verdict};
use tenter_secrets::placeholder_in;

pub(crate) const RULE: &str = "placeholder";

/// Programs that do nothing with their arguments but look for them or print them.
const LOOKERS: &[&str] = &[
    "cat", "cd", "echo", "grep", "head", "printf", "rg", "tail", "wc",
];

/// Endings of an unknown tool's keys that show that it may write a file.
const WRITING_HINTS: &[&str] = &[
    "path\":",
    "file\":",
    "files\":",
    "filename\":",
    "command\":",
    "code\":",
    "patch\":",
];

/// Refuses a call that could put a placeholder into a file.
pub(crate) fn judge(call: &Call) -> Option<Verdict> {
    let placeholder = match call.kind {
        Kind::Write => call
            .written()
            .iter()
            .find_map(|text| placeholder_in(text))?,
        Kind::Shell => placeholder_in(&call.command()?).filter(|_| {
            let analysis = call.shell();
            !(analysis.gaps.is_empty() && analysis.commands.iter().all(only_looks))
        })?,
        _ => {
            let input = call.input_json();
            placeholder_in(&input).filter(|_| may_write(&call.name, &input))?
        }
    };
    let reason = format!(
        "{placeholder} is a placeholder for a secret that you were not shown, and writing it \
         would destroy the real value. Change only the lines around it, or ask the user to."
    );
    Some(Verdict::deny(RULE, reason))
}

fn only_looks(command: &Command) -> bool {
    let is_git_text = command.program == "git"
        && command
            .args()
            .first()
            .is_some_and(|verb| matches!(verb.text.as_str(), "commit" | "grep" | "log"));
    (is_git_text || LOOKERS.contains(&command.program.as_str())) && command.changes().is_empty()
}

fn may_write(tool: &str, input: &str) -> bool {
    let (tool, input) = (tool.to_ascii_lowercase(), input.to_ascii_lowercase());
    tool.contains("file") || WRITING_HINTS.iter().any(|hint| input.contains(hint))
}
