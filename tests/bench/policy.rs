//! `tenter test` and `tenter replay`, whole, with the default guards.

use std::process::Stdio;

use serde_json::json;

use crate::harness::Scratch;
use crate::memory;
use crate::timing::{Samples, at_least};

const EVENTS: usize = 20_000;

/// No two are alike, and one in ten is denied.
fn command(number: usize) -> (String, &'static str) {
    match number % 10 {
        0 => (format!("git reset --hard HEAD~{number}"), "deny"),
        1..4 => (
            format!("cd crate{number} && cargo test 2>&1 | tail -20"),
            "pass",
        ),
        _ => (format!("grep -rn item{number} src"), "pass"),
    }
}

pub fn tests_and_replays() {
    let scratch = Scratch::new();
    let case =
        |(command, verdict)| format!("[[case]]\ncommand = '{command}'\nverdict = '{verdict}'\n");
    scratch.write(
        "cases/a.toml",
        (0..EVENTS).map(command).map(case).collect::<String>(),
    );
    let record = |number| {
        let call = json!({ "type": "tool_use", "id": format!("call{number}"), "name": "Bash", "input": { "command": command(number).0 } });
        let message = json!({ "role": "assistant", "content": [call] });
        format!(
            "{}\n",
            json!({ "type": "assistant", "sessionId": "s", "cwd": scratch.project, "timestamp": "2030-01-01T00:00:00Z", "message": message })
        )
    };
    scratch.write("history.jsonl", (0..EVENTS).map(record).collect::<String>());

    for (path, arguments, proof) in [
        ("tenter test", ["test", "cases"], "20000 passed"),
        (
            "tenter replay",
            ["replay", "history.jsonl"],
            "git.reset-hard",
        ),
    ] {
        scratch.run(&["check", "ls"]).ok();
        let samples = Samples::of(3, || {
            scratch.run(&arguments).says(&[proof]);
        });
        let rate = EVENTS as f64 / samples.median().as_secs_f64();
        samples
            .with_memory(memory::of_run(&scratch.tenter(&arguments), Stdio::null()))
            .print(
                &format!("{path}, {EVENTS} events"),
                &at_least(rate, "a second", 10_000.0),
            );
    }
}
