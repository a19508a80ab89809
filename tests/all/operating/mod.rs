//! The operator's commands: `trust`, `plugin`, `log`, `allow` and `replay`.

mod allow;
mod log;
mod plugin_add;
mod plugin_edit;
mod replay;
#[cfg(unix)]
mod rollout;
mod trust;

use std::path::Path;

use serde_json::{Value, json};

use crate::harness::{Ran, Scratch, puppet};

/// Shaped like a GitHub token, and made up.
const TOKEN: &str = concat!("ghp_", "Zx81Kq0vLm27Rb4N", "t9Wc3Yd6Hs5Jf0Pa1Qe8");

/// A machine whose user has `puppet-001`, which gives these verdicts before a call.
fn with_puppet(cues: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.install("puppet-001", puppet(1));
    scratch.configure(&format!("[plugin.puppet-001]\nsettings.pre = {cues}\n"));
    scratch
}

/// Sends an event as Claude Code would, and returns the hook's answer.
fn hook(scratch: &Scratch, cwd: &Path, mut event: Value) -> Value {
    event["session_id"] = json!("s1");
    event["cwd"] = json!(cwd);
    event["transcript_path"] = json!(scratch.home.join(".claude/projects/p/s1.jsonl"));
    event["tool_use_id"] = json!("toolu_1");
    let ran = Ran::from(&mut scratch.tenter(&["hook"]), event.to_string());
    assert!(matches!(ran.code, 0 | 2), "{ran:#?}");
    let answer: Value = serde_json::from_str(&ran.stdout).unwrap_or_default();
    answer["hookSpecificOutput"].clone()
}

/// The verdict that an agent is given for a call.
fn call_in(scratch: &Scratch, cwd: &Path, tool: &str, input: Value) -> String {
    let event = json!({ "hook_event_name": "PreToolUse", "tool_name": tool, "tool_input": input });
    let answer = hook(scratch, cwd, event);
    answer["permissionDecision"]
        .as_str()
        .unwrap_or("pass")
        .to_owned()
}

fn bash(scratch: &Scratch, command: &str) -> String {
    call_in(
        scratch,
        &scratch.project,
        "Bash",
        json!({ "command": command }),
    )
}

/// The records that `tenter log --json` prints with these arguments.
fn records(scratch: &Scratch, args: &[&str]) -> Vec<Value> {
    let ran = scratch.run(&[&["log", "--json"], args].concat()).ok();
    ran.stdout
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

/// What `tenter plugin list` says of one plugin.
fn listed(scratch: &Scratch, name: &str) -> Value {
    let list = scratch.run(&["plugin", "list", "--json"]).ok().json();
    let mut plugins = list["plugins"].as_array().unwrap().iter();
    plugins
        .find(|plugin| plugin["name"] == name)
        .cloned()
        .unwrap_or_default()
}

/// Asserts that a command failed, and said these things.
#[track_caller]
fn refused(scratch: &Scratch, args: &[&str], texts: &[&str]) {
    let ran = scratch.run(args);
    assert_eq!(ran.says(texts).code, 1, "{ran:#?}");
}

/// Runs a command on a terminal. When it asks, calls `meanwhile` and types `answer`. Returns the screen.
#[cfg(target_os = "linux")]
fn on_terminal(scratch: &Scratch, args: &str, meanwhile: impl FnOnce(), answer: &str) -> String {
    use std::io::{Read, Write};
    use std::process::Stdio;

    let line = format!("'{}' {args}", env!("CARGO_BIN_EXE_tenter"));
    let mut script = scratch.command("script");
    script
        .args(["-qec", &line, "/dev/null"])
        .env("NO_COLOR", "1");
    let mut child = script
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let (mut keys, mut output) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
    let mut screen = Vec::new();
    while !screen.ends_with(b"[y/N] ") {
        let mut byte = [0];
        assert_eq!(
            output.read(&mut byte).unwrap(),
            1,
            "{}",
            String::from_utf8_lossy(&screen)
        );
        screen.push(byte[0]);
    }
    meanwhile();
    writeln!(keys, "{answer}").unwrap();
    output.read_to_end(&mut screen).unwrap();
    child.wait().unwrap();
    String::from_utf8(screen).unwrap()
}
