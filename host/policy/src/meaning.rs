//! What a tool call means, whichever agent made it.
//!
//! This lives beside the merging of verdicts because a rewritten input must be read afresh.

use std::borrow::Cow;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// What a tool does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum ToolKind {
    /// Runs a shell command.
    Shell,
    /// Shows a file's content.
    Read,
    /// Creates, edits, moves or deletes files.
    Write,
    /// Searches files by name or content.
    Search,
    /// Fetches from the web.
    Fetch,
    /// A tool of an MCP server.
    Mcp,
    /// Starts another agent.
    Subagent,
    /// Anything else.
    Other,
}

impl ToolKind {
    /// The kind of the tool that some agent calls `name`.
    pub fn of(name: &str) -> ToolKind {
        match name {
            "Bash" | "Monitor" | "Shell" | "bash" | "shell" | "exec_command"
            | "run_shell_command" => ToolKind::Shell,
            "Read" | "view" | "read_file" | "read_many_files" => ToolKind::Read,
            "Write" | "Edit" | "MultiEdit" | "NotebookEdit" | "Delete" | "apply_patch"
            | "create" | "edit" | "replace" | "write_file" => ToolKind::Write,
            "Glob" | "Grep" | "glob" | "grep" | "grep_search" | "list_directory" => {
                ToolKind::Search
            }
            "WebFetch" | "web_fetch" => ToolKind::Fetch,
            "Agent" | "Task" | "task" => ToolKind::Subagent,
            _ if name.starts_with("mcp_") || name.starts_with("MCP:") => ToolKind::Mcp,
            _ => ToolKind::Other,
        }
    }
}

/// The parts of a call's input that guards care about, under one set of names.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Meaning<'a> {
    /// The text of a shell call.
    pub command: Option<&'a str>,
    /// The folder in which a shell call asks to run, if it names one.
    pub workdir: Option<&'a str>,
    /// What a read, write or search touches, as the call spells it. For an MCP tool or an unknown
    /// one, the arguments that are named like paths.
    pub paths: Vec<&'a str>,
    /// The text that a write would put into files.
    pub written: Vec<Cow<'a, str>>,
    /// What a fetch would fetch.
    pub url: Option<&'a str>,
}

const PATH_KEYS: &[&str] = &["file_path", "notebook_path", "path", "dir_path", "paths"];
const PATH_KEY_ENDINGS: &[&str] = &[
    "path",
    "file",
    "filename",
    "file_name",
    "dir",
    "directory",
    "folder",
    "source",
    "destination",
    "attachment",
];
const WRITTEN_KEYS: &[&str] = &[
    "content",
    "contents",
    "file_text",
    "new_string",
    "new_str",
    "new_source",
];
const PATCH_PATH_MARKS: &[&str] = &[
    "*** Add File:",
    "*** Update File:",
    "*** Delete File:",
    "*** Move to:",
];

impl<'a> Meaning<'a> {
    /// Reads the input of the tool that some agent calls `name`.
    pub fn of(name: &str, input: &'a Value) -> Meaning<'a> {
        let mut meaning = Meaning::default();
        match ToolKind::of(name) {
            ToolKind::Shell => {
                meaning.command = strings(input, &["command", "cmd"]).next();
                meaning.workdir =
                    strings(input, &["workdir", "dir_path", "working_directory"]).next();
            }
            ToolKind::Write if name == "apply_patch" => {
                strings(input, &["command", "input", "patch"])
                    .for_each(|patch| meaning.read_patch(patch));
            }
            ToolKind::Write => {
                meaning.paths.extend(strings(input, PATH_KEYS));
                let edits = input["edits"].as_array().into_iter().flatten();
                for edit in std::iter::once(input).chain(edits) {
                    meaning
                        .written
                        .extend(strings(edit, WRITTEN_KEYS).map(Cow::Borrowed));
                }
            }
            ToolKind::Read => meaning
                .paths
                .extend(strings(input, PATH_KEYS).chain(strings(input, &["include"]))),
            ToolKind::Search => {
                meaning.paths.extend(strings(input, PATH_KEYS));
                if meaning.paths.is_empty() {
                    meaning.paths.push(".");
                }
            }
            ToolKind::Fetch => meaning.url = strings(input, &["url"]).next(),
            ToolKind::Mcp | ToolKind::Other => meaning.read_named_paths(input, false),
            ToolKind::Subagent => {}
        }
        meaning
    }

    /// Takes the strings under keys that are named like paths, at any depth of an unknown tool's input.
    fn read_named_paths(&mut self, value: &'a Value, is_path: bool) {
        match value {
            Value::String(text) if is_path => self
                .paths
                .push(text.strip_prefix("file://").unwrap_or(text)),
            Value::String(text) => self.paths.extend(text.strip_prefix("file://")),
            Value::Array(items) => items
                .iter()
                .for_each(|item| self.read_named_paths(item, is_path)),
            Value::Object(fields) => {
                for (key, field) in fields {
                    let key = key.to_ascii_lowercase();
                    let key = key.trim_end_matches('s');
                    self.read_named_paths(
                        field,
                        PATH_KEY_ENDINGS.iter().any(|end| key.ends_with(end)),
                    );
                }
            }
            _ => {}
        }
    }

    fn read_patch(&mut self, patch: &'a str) {
        let mut added = String::new();
        for line in patch.lines() {
            if let Some(text) = line.strip_prefix('+') {
                added.extend([text, "\n"]);
            } else if let Some(path) = PATCH_PATH_MARKS
                .iter()
                .find_map(|mark| line.trim().strip_prefix(mark))
            {
                self.paths.push(path.trim());
            }
        }
        self.written.push(Cow::Owned(added));
    }
}

/// The strings under any of `keys`, be they alone or in a list.
fn strings<'a>(input: &'a Value, keys: &'static [&str]) -> impl Iterator<Item = &'a str> {
    keys.iter()
        .filter_map(|key| input.get(key))
        .flat_map(|value| {
            value
                .as_array()
                .map_or(std::slice::from_ref(value), Vec::as_slice)
        })
        .filter_map(Value::as_str)
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn a_patch_is_a_write_to_every_file_that_it_names() {
        let patch = "*** Begin Patch\r\n*** Update File: a b.txt\r\n*** Move to: .env\r\n-old\r\n+new\r\n  *** Delete File: c\r\n*** End Patch";
        let input = json!({ "command": patch });
        let expected = Meaning {
            paths: vec!["a b.txt", ".env", "c"],
            written: vec!["new\n".into()],
            ..Meaning::default()
        };
        assert_eq!(Meaning::of("apply_patch", &input), expected);
    }

    #[test]
    fn a_search_with_no_path_searches_the_working_directory() {
        assert_eq!(Meaning::of("Grep", &json!({ "pattern": "x" })).paths, ["."]);
    }

    #[test]
    fn an_mcp_tools_paths_are_known_by_their_keys_at_any_depth() {
        let input = json!({ "body": "b", "filePaths": ["a"], "job": { "source": "c", "uri": "file:///d" } });
        assert_eq!(Meaning::of("mcp__x__y", &input).paths, ["a", "c", "/d"]);
    }

    #[test]
    fn each_edit_of_many_counts_as_written() {
        let input =
            json!({ "file_path": "a", "edits": [{ "new_string": "1" }, { "new_string": "2" }] });
        assert_eq!(Meaning::of("MultiEdit", &input).written, ["1", "2"]);
    }
}
