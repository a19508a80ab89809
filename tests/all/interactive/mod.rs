//! A bare `tenter`, in a real terminal.

mod approvals;
mod colour;
mod conversation;
mod manual;
mod pane;

use std::fs;

use serde_json::{Value, json};

use self::pane::Pane;
use crate::harness::{Scratch, puppet};

fn bash(command: &str) -> Value {
    json!({"tool": "Bash", "input": {"command": command}})
}

fn says(text: &str) -> Value {
    json!({"text": text})
}

/// A command that runs until the test writes the file `go`.
const UNTIL_GO: &str = "sh wait.sh";
const ALLOW_WAITING: &str = "--allowedTools=Bash(sh wait.sh)";

fn with_waiting_script() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("wait.sh", "until [ -e go ]; do sleep 0.1; done");
    scratch
}

/// The transcript of the machine's one session.
fn transcript(scratch: &Scratch) -> String {
    let inside = |folder| fs::read_dir(folder).unwrap().map(|it| it.unwrap().path());
    let files = inside(scratch.home.join(".claude/projects")).flat_map(inside);
    String::from_iter(files.filter_map(|file| fs::read_to_string(file).ok()))
}
