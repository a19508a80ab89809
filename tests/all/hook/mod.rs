//! `tenter hook`: other agents' payloads in, their dialects out.

mod dialects;
mod failures;
mod outputs;
mod sessions;

use std::fs;

use serde_json::Value;

use crate::harness::{Ran, Scratch, puppet, repository};

pub const CLAUDE_CALL: &str = "claude-code/PreToolUse-Bash";
const CODEX_CALL: &str = "codex/PreToolUse-Bash";
const GEMINI_CALL: &str = "gemini/BeforeTool-run_shell_command";

/// A machine with one puppet, which has every power and these settings.
pub fn with_puppet(settings: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.install("puppet-001", puppet(1));
    scratch.configure(&format!(
        "[plugin.puppet-001]\ngrants.verdicts = ['allow', 'rewrite-input', 'rewrite-output']\n[plugin.puppet-001.settings]\n{settings}"
    ));
    scratch
}

/// A payload of `tests/fixtures/hooks`, moved into the scratch project.
pub fn payload(scratch: &Scratch, name: &str) -> Value {
    let json =
        fs::read_to_string(repository().join(format!("tests/fixtures/hooks/{name}.json"))).unwrap();
    serde_json::from_str(&json.replace("/home/dev/project", scratch.project.to_str().unwrap()))
        .unwrap()
}

pub fn send(scratch: &Scratch, payload: &Value) -> Ran {
    Ran::from(&mut scratch.tenter(&["hook"]), payload.to_string())
}

/// Runs the `tenter allow` command that a refusal names.
pub fn allow(scratch: &Scratch, refusal: &str) {
    let (_, rest) = refusal.split_once("`tenter allow ").unwrap();
    scratch
        .run(&["allow", "--yes", rest.split_once('`').unwrap().0])
        .ok();
}

fn hook(scratch: &Scratch, name: &str) -> Ran {
    send(scratch, &payload(scratch, name))
}

#[track_caller]
fn assert_silent(ran: &Ran) {
    assert_eq!((ran.code, &*ran.stdout, &*ran.stderr), (0, "", ""));
}

/// Asserts a denial that the agent would obey even if it could not read standard output.
#[track_caller]
fn assert_denied(ran: &Ran, reason: &str) {
    assert_eq!(ran.code, 2, "{ran:#?}");
    assert!(ran.stderr.contains(reason), "{ran:#?}");
    assert!(ran.json().is_object());
}
