//! The built-in tools, and the permissions, settings, hooks, servers and sandbox around them.

mod bash;
mod context;
mod files;
mod hooks;
mod mcp;
mod permissions;
mod restrictions;
#[cfg(target_os = "linux")]
mod sandbox;
mod search;
mod settings;
mod site;
mod web;

use std::fs;
use std::process::Command;

use serde_json::{Value, json};

use crate::harness::{Ran, Scratch};

const BYPASS: &str = "--permission-mode=bypassPermissions";

/// A finished session with a scripted model.
struct Played {
    ran: Ran,
    /// The `tool_result` blocks, in order.
    results: Vec<Value>,
    transcript: String,
}

fn call(tool: &str, input: Value) -> Value {
    json!({ "tool": tool, "input": input })
}

fn bash(command: &str) -> Value {
    call("Bash", json!({ "command": command }))
}

fn read(path: &str) -> Value {
    call("Read", json!({ "file_path": path }))
}

fn write(path: &str, content: &str) -> Value {
    call("Write", json!({ "file_path": path, "content": content }))
}

fn session(scratch: &Scratch, prompt: &str, flags: &[&str], turns: &[Value]) -> Command {
    let script = scratch.write(scratch.root.join("script.json"), json!(turns).to_string());
    let mut command = scratch.tenter(&["-p", prompt, "--output-format=json", "--script"]);
    command.arg(script).args(flags);
    command
}

fn play(scratch: &Scratch, flags: &[&str], turns: &[Value]) -> Played {
    Played::from(scratch, &mut session(scratch, "go", flags, turns))
}

fn user_settings(scratch: &Scratch, settings: Value) {
    scratch.write(
        scratch.home.join(".claude/settings.json"),
        settings.to_string(),
    );
}

fn trust(scratch: &Scratch) {
    scratch.run(&["trust", "--yes"]).ok();
}

fn exists(scratch: &Scratch, path: &str) -> bool {
    scratch.project.join(path).exists()
}

impl Played {
    #[track_caller]
    fn from(scratch: &Scratch, command: &mut Command) -> Played {
        let ran = Ran::from(command, "").ok();
        let name = format!("{}.jsonl", ran.json()["session_id"].as_str().unwrap());
        let mut projects = fs::read_dir(scratch.home.join(".claude/projects")).unwrap();
        let transcript =
            fs::read_to_string(projects.next().unwrap().unwrap().path().join(name)).unwrap();
        let records = transcript
            .lines()
            .map(|line| serde_json::from_str::<Value>(line).unwrap());
        let blocks = records.filter_map(|record| record["message"]["content"].as_array().cloned());
        let results = blocks
            .flatten()
            .filter(|block| block["type"] == "tool_result")
            .collect();
        Played {
            ran,
            results,
            transcript,
        }
    }

    /// The text of a call that must have succeeded.
    #[track_caller]
    fn ok(&self, index: usize) -> &str {
        let result = &self.results[index];
        assert_ne!(result["is_error"], true, "{result}\n{}", self.ran.stderr);
        result["content"].as_str().unwrap()
    }

    /// Asserts that a call failed with these words.
    #[track_caller]
    fn failed(&self, index: usize, words: &str) {
        let result = &self.results[index];
        let says = result["content"]
            .as_str()
            .is_some_and(|text| text.contains(words));
        assert!(
            result["is_error"] == true && says,
            "no failure with {words:?}: {result}"
        );
    }
}
