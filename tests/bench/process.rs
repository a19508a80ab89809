//! A hook's process, started as an agent starts it.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::harness::Scratch;
use crate::memory;
use crate::timing::Samples;

/// A program and the payload that it is given.
pub struct Process {
    command: Command,
    payload: tempfile::TempPath,
    denies: bool,
}

impl Process {
    /// `line` on this machine, with an event that it should let through. `event` holds the fields
    /// that differ from those before a shell call.
    pub fn new(scratch: &Scratch, line: &[PathBuf], event: Value) -> Process {
        let mut fields = json!({
            "session_id": "bench",
            "cwd": scratch.project,
            "hook_event_name": "PreToolUse",
            "tool_name": "Bash",
        });
        for (name, value) in event.as_object().unwrap() {
            fields[name] = value.clone();
        }
        let payload = tempfile::NamedTempFile::new().unwrap().into_temp_path();
        fs::write(&payload, fields.to_string()).unwrap();
        let mut command = scratch.command(&line[0]);
        command
            .args(&line[1..])
            .env("CLAUDE_PROJECT_DIR", &scratch.project);
        Process {
            command,
            payload,
            denies: false,
        }
    }

    /// The same with a shell call of `command`.
    pub fn shell(scratch: &Scratch, line: &[PathBuf], command: &str) -> Process {
        Process::new(
            scratch,
            line,
            json!({ "tool_input": { "command": command } }),
        )
    }

    /// The same, but it should deny its event.
    pub fn denying(self) -> Process {
        Process {
            denies: true,
            ..self
        }
    }

    /// Runs it once, and checks its verdict. A hook denies by its status or in its JSON.
    pub fn run(&mut self, samples: &mut Samples) {
        self.command.stdin(open(&self.payload));
        self.command.stdout(Stdio::piped()).stderr(Stdio::null());
        let output = samples.time(|| self.command.output()).unwrap();
        let says_deny = String::from_utf8_lossy(&output.stdout).contains(r#":"deny""#);
        let denied = match output.status.code() {
            Some(0) => says_deny,
            Some(2) => true,
            _ => panic!("{:?} failed: {output:?}", self.command),
        };
        assert_eq!(denied, self.denies, "{:?}: {output:?}", self.command);
    }
}

/// Times each process `runs` times in each of `turns`. The turns are short, so that the machine's
/// drift touches all alike, and each begins with runs that are not counted.
pub fn in_turns<const N: usize>(turns: usize, mut rows: [(Process, usize); N]) -> [Samples; N] {
    let mut all = rows.each_ref().map(|_| Samples::default());
    for _ in 0..turns {
        for ((process, runs), samples) in rows.iter_mut().zip(&mut all) {
            (0..runs.div_ceil(10)).for_each(|_| process.run(&mut Samples::default()));
            (0..*runs).for_each(|_| process.run(samples));
        }
    }
    let mut peaks = rows
        .iter()
        .map(|(process, _)| memory::of_run(&process.command, open(&process.payload)));
    all.map(|samples| samples.with_memory(peaks.next().unwrap()))
}

fn open(payload: &Path) -> File {
    File::open(payload).unwrap()
}
