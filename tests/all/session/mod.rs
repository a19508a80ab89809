//! `tenter -p`, and the library behind it.

mod api;
mod history;
mod library;
mod limits;
mod output;
mod plugins;
mod subagents;

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::harness::Scratch;

const JSON: &str = "--output-format=json";

fn bash(id: &str, command: &str) -> Value {
    json!({"tool": "Bash", "id": id, "input": {"command": command}})
}

fn read(id: &str, path: &str) -> Value {
    json!({"tool": "Read", "id": id, "input": {"file_path": path}})
}

fn write(id: &str, path: &str) -> Value {
    json!({"tool": "Write", "id": id, "input": {"file_path": path, "content": "written"}})
}

fn mentions(value: &Value, text: &str) -> bool {
    value.to_string().contains(text)
}

fn last_message(request: &Value) -> &Value {
    request["messages"].as_array().unwrap().last().unwrap()
}

fn tool_names(request: &Value) -> Vec<&str> {
    let tools = request["tools"].as_array().into_iter().flatten();
    tools.map(|tool| tool["name"].as_str().unwrap()).collect()
}

fn denied_ids(result: &Value) -> Vec<&str> {
    let denials = result["permission_denials"].as_array().unwrap().iter();
    denials
        .map(|denial| denial["tool_use_id"].as_str().unwrap())
        .collect()
}

fn transcript_of(scratch: &Scratch, id: &str) -> PathBuf {
    let key = scratch
        .project
        .to_str()
        .unwrap()
        .replace(|c: char| !c.is_ascii_alphanumeric(), "-");
    scratch
        .home
        .join(format!(".claude/projects/{key}/{id}.jsonl"))
}

/// The text of every file under a folder.
fn everything_in(folder: &Path) -> String {
    let paths = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    paths
        .map(|path| {
            if path.is_dir() {
                everything_in(&path)
            } else {
                fs::read_to_string(path).unwrap()
            }
        })
        .collect()
}
