//! A whole hook process, as an agent starts it, with the default guards and the log on.

use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::json;

use crate::harness::{Scratch, patch, plugin, repository};
use crate::timing::Samples;

const ROUNDS: usize = 1000;

/// A program, the payload that it is given, and the status that it must exit with.
struct Process<'a> {
    scratch: &'a Scratch,
    line: Vec<&'a Path>,
    payload: &'a str,
    status: i32,
}

impl Process<'_> {
    fn time(&self, samples: &mut Samples) {
        let mut command: Command = self.scratch.command(self.line[0]);
        command
            .args(&self.line[1..])
            .env("CLAUDE_PROJECT_DIR", &self.scratch.project);
        command
            .stdin(File::open(self.scratch.root.join(self.payload)).unwrap())
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        assert_eq!(
            samples.time(|| command.status()).unwrap().code(),
            Some(self.status)
        );
    }
}

fn machine() -> Scratch {
    let scratch = Scratch::cold();
    for (name, command) in [
        ("harmless", "git status --short"),
        ("denied", "git reset --hard"),
    ] {
        let payload = json!({
            "session_id": "bench",
            "cwd": scratch.project,
            "hook_event_name": "PreToolUse",
            "tool_name": "Bash",
            "tool_input": { "command": command },
        });
        fs::write(scratch.root.join(name), payload.to_string()).unwrap();
    }
    scratch
}

/// A machine with this many renamed copies of an example.
fn machine_with(example: &str, name: &str, count: u32) -> Scratch {
    let scratch = machine();
    for number in 0..count {
        let new_name = format!("p{number:0width$}", width = name.len() - 1);
        scratch.install(&new_name, patch(plugin(example), name, &new_name));
    }
    scratch
}

pub fn processes() {
    let (slim, full) = (
        repository().join("dist/tenter-hook"),
        repository().join("dist/tenter"),
    );
    let script = repository().join("tests/bench/peers/hook.sh");
    let (plain, matching, idle) = (
        machine(),
        machine_with("no-sudo-rust", "no-sudo", 20),
        machine_with("no-console-log", "no-console-log", 200),
    );
    let process = |scratch, line, payload, status| Process {
        scratch,
        line,
        payload,
        status,
    };
    let rows = [
        (
            "/bin/true",
            process(&plain, vec![Path::new("/bin/true")], "harmless", 0),
        ),
        (
            "tenter-hook, a harmless call",
            process(&plain, vec![&slim], "harmless", 0),
        ),
        (
            "tenter-hook, a denied call",
            process(&plain, vec![&slim], "denied", 2),
        ),
        (
            "tenter-hook, 20 more Rust guards that match",
            process(&matching, vec![&slim], "harmless", 0),
        ),
        (
            "tenter-hook, 200 more plugins that do not",
            process(&idle, vec![&slim], "harmless", 0),
        ),
        (
            "tenter hook, the full binary",
            process(&plain, vec![&full, Path::new("hook")], "harmless", 0),
        ),
        (
            "a bash and jq hook with one pattern",
            process(&plain, vec![&script], "harmless", 0),
        ),
    ];
    let mut samples = rows.each_ref().map(|_| Samples::default());
    // In short turns, so that the machine's drift touches all alike. Each turn warms up first.
    for _ in 0..ROUNDS / 20 {
        for ((_, process), samples) in rows.iter().zip(&mut samples) {
            (0..2).for_each(|_| process.time(&mut Samples::default()));
            (0..20).for_each(|_| process.time(samples));
        }
    }
    for ((path, _), row) in rows.iter().zip(&samples) {
        row.print(path, &format!("{:.2} × /bin/true", row.over(&samples[0])));
    }

    let mut cold = Samples::default();
    (0..5).for_each(|_| {
        Process {
            scratch: &machine(),
            line: vec![&slim],
            payload: "harmless",
            status: 0,
        }
        .time(&mut cold)
    });
    cold.print("the first hook ever, on a cold cache", "");
}
