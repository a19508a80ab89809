//! The Agent SDKs' protocol, spoken by hand. `make test-sdks` runs the SDKs themselves.

mod callbacks;
#[cfg(unix)]
mod endings;
mod input;
mod messages;

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdin, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use serde_json::{Value, json};

use crate::harness::{MockModel, Scratch};

const PATIENCE: Duration = Duration::from_secs(180);

/// The program's end of a session.
struct Program {
    child: Child,
    stdin: Option<ChildStdin>,
    /// Holds nothing, so that a test that does not read is a reader that stalls.
    lines: Option<Receiver<String>>,
    seen: Vec<Value>,
}

impl Program {
    fn spawn(scratch: &Scratch, model: &MockModel, flags: &[&str]) -> Program {
        let mut program = Program::unread(scratch, model, flags);
        let stdout = BufReader::new(program.child.stdout.take().unwrap());
        let (sender, lines) = mpsc::sync_channel(0);
        std::thread::spawn(move || {
            stdout
                .lines()
                .map_while(Result::ok)
                .try_for_each(|line| sender.send(line))
        });
        program.lines = Some(lines);
        program
    }

    /// Leaves the child's standard output to the test.
    fn unread(scratch: &Scratch, model: &MockModel, flags: &[&str]) -> Program {
        let formats = [
            "--output-format",
            "stream-json",
            "--verbose",
            "--input-format",
            "stream-json",
        ];
        let mut command = model.command(scratch, &[&formats, flags].concat());
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        Program {
            stdin: child.stdin.take(),
            child,
            lines: None,
            seen: Vec::new(),
        }
    }

    /// Spawns, initializes with these fields, and sends a prompt.
    fn start(scratch: &Scratch, model: &MockModel, flags: &[&str], fields: Value) -> Program {
        let mut program = Program::spawn(scratch, model, flags);
        assert_eq!(program.request("initialize", fields)["subtype"], "success");
        program.prompt("go");
        program
    }

    fn send(&mut self, line: impl std::fmt::Display) {
        self.stdin
            .as_mut()
            .unwrap()
            .write_all(format!("{line}\n").as_bytes())
            .unwrap();
    }

    fn prompt(&mut self, text: &str) {
        self.send(json!({"type": "user", "message": {"role": "user", "content": text}}));
    }

    fn post(&mut self, subtype: &str, mut fields: Value) {
        fields["subtype"] = json!(subtype);
        self.send(json!({"type": "control_request", "request_id": subtype, "request": fields}));
    }

    fn request(&mut self, subtype: &str, fields: Value) -> Value {
        self.post(subtype, fields);
        self.until("control_response")["response"].take()
    }

    /// Answers the session's next request, and returns it. An `Err` is a callback that raised.
    fn answer(&mut self, answer: Result<Value, &str>) -> Value {
        let mut asked = self.until("control_request");
        self.reply(&asked, answer);
        asked["request"].take()
    }

    fn reply(&mut self, asked: &Value, answer: Result<Value, &str>) {
        let id = &asked["request_id"];
        let response = match answer {
            Ok(response) => json!({"subtype": "success", "request_id": id, "response": response}),
            Err(error) => json!({"subtype": "error", "request_id": id, "error": error}),
        };
        self.send(json!({"type": "control_response", "response": response}));
    }

    fn next(&mut self) -> Option<Value> {
        let line = match self.lines.as_ref()?.recv_timeout(PATIENCE) {
            Err(RecvTimeoutError::Timeout) => panic!("nothing came after {:#?}", self.seen),
            line => line.ok()?,
        };
        self.seen.push(serde_json::from_str(&line).unwrap());
        self.seen.last().cloned()
    }

    fn until(&mut self, kind: &str) -> Value {
        let found = std::iter::from_fn(|| self.next()).find(|message| message["type"] == kind);
        found.unwrap_or_else(|| panic!("no {kind} in {:#?}", self.seen))
    }

    /// Reads to the end, and gives the exit status.
    fn end(&mut self) -> i32 {
        while self.next().is_some() {}
        eventually("the session ends", || {
            self.child.try_wait().unwrap().is_some()
        });
        self.child.wait().unwrap().code().unwrap()
    }

    /// The same, after closing standard input.
    fn finish(&mut self) -> i32 {
        self.stdin.take();
        self.end()
    }

    /// The messages so far of this type, or of this subtype of `system`.
    fn all(&self, kind: &str) -> Vec<&Value> {
        self.seen
            .iter()
            .filter(|message| message["type"] == kind || message["subtype"] == kind)
            .collect()
    }

    #[track_caller]
    fn assert_failed_with(&mut self, words: &str) {
        assert_eq!(self.end(), 1);
        let last = self.seen.last().unwrap();
        assert_eq!(last["subtype"], "error_during_execution");
        assert_mentions(&last["errors"], words);
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let deadline = std::time::Instant::now() + PATIENCE;
    while !holds() {
        assert!(
            std::time::Instant::now() < deadline,
            "it never happened that {what}"
        );
        std::thread::sleep(Duration::from_millis(20));
    }
}

fn bash(id: &str, command: &str) -> Value {
    json!({"tool": "Bash", "id": id, "input": {"command": command}})
}

#[track_caller]
fn assert_mentions(value: &Value, words: &str) {
    assert!(value.to_string().contains(words), "no {words:?} in {value}");
}

/// The records of the one session that ran on this machine.
fn transcript(scratch: &Scratch) -> Vec<Value> {
    let files = walkdir::WalkDir::new(scratch.home.join(".claude/projects"))
        .min_depth(2)
        .max_depth(2);
    let file = files
        .into_iter()
        .flatten()
        .find(|entry| entry.file_type().is_file())
        .unwrap();
    let text = scratch.read(file.path());
    text.lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}
