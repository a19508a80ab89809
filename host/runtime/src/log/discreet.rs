//! Decides what of an event may be written down: what a call does, but not the data that it carries.

use std::borrow::Cow;

use serde_json::{Map, Value};
use tenter_policy::{Event, Meaning, ToolKind, text};

use super::mask;

/// The most text that is kept of one call.
const CALL_BYTES: usize = 32 << 10;
/// The longest argument that is kept of a tool whose meaning is unknown.
const ARGUMENT_BYTES: usize = 300;
const REASON_BYTES: usize = 600;
/// Past this much hidden text, looking for quotations costs more than a reason is worth.
const SEARCHED_BYTES: usize = 256 << 10;
/// How much is read past a cut, so that a secret which straddles it is still seen whole.
const OVERHANG_BYTES: usize = 8 << 10;

/// Parts of the names under which unknown tools take content.
const CONTENT_KEYS: &[&str] = &[
    "content", "text", "body", "data", "value", "message", "prompt", "source", "code", "patch",
    "diff", "old", "new", "plan",
];

/// `text` with its secrets masked, cut to `most` bytes.
pub(super) fn brief(text: &str, most: usize) -> String {
    let read = &text[..text.floor_char_boundary(most + OVERHANG_BYTES)];
    let mut kept = mask(read).into_owned();
    text::shorten(&mut kept, most);
    kept
}

/// What may be written down of an event.
pub struct Excerpt<'a> {
    /// The call's input in its own shape, with secrets masked and content emptied; null if the
    /// event is about no call.
    pub input: Value,
    /// Whether content was left out of `input`.
    pub partial: bool,
    hidden: Vec<&'a str>,
    room: usize,
}

impl<'a> Excerpt<'a> {
    /// Takes the excerpt.
    pub fn of_event(event: &'a Event) -> Excerpt<'a> {
        let mut excerpt = Excerpt {
            input: Value::Null,
            partial: false,
            hidden: vec![event.text()],
            room: CALL_BYTES,
        };
        if let Some(call) = event.call() {
            excerpt.input = excerpt.copy(&(call.kind(), call.meaning()), "", &call.input);
        }
        excerpt
    }

    /// A handler's words with their secrets masked, or nothing if they quote what was left out.
    pub fn remark(&self, words: &str) -> String {
        let said = &words[..words.floor_char_boundary(REASON_BYTES)];
        let hidden: usize = self.hidden.iter().map(|text| text.len()).sum();
        if hidden > SEARCHED_BYTES || self.hidden.iter().any(|text| quotes(said, text)) {
            return String::new();
        }
        brief(words, REASON_BYTES)
    }

    fn copy(&mut self, tool: &(ToolKind, Meaning<'a>), key: &str, value: &'a Value) -> Value {
        self.room = self.room.saturating_sub(key.len() + 4);
        match value {
            Value::Object(fields) => {
                let mut kept = Map::new();
                for (key, value) in fields {
                    if self.has_room(value) && !is_wording(tool.0, key) {
                        kept.insert(brief(key, 100), self.copy(tool, key, value));
                    }
                }
                Value::Object(kept)
            }
            Value::Array(items) => {
                let mut kept = Vec::new();
                for item in items {
                    if self.has_room(item) {
                        kept.push(self.copy(tool, key, item));
                    }
                }
                Value::Array(kept)
            }
            Value::String(text) => {
                let kept = self.keep(tool, key, text);
                self.room = self.room.saturating_sub(kept.len());
                Value::String(kept)
            }
            Value::Number(_) if is_secret_name(key) => Value::Null,
            other => other.clone(),
        }
    }

    fn has_room(&mut self, value: &'a Value) -> bool {
        if self.room == 0 {
            self.hide(value.as_str().unwrap_or(""));
        }
        self.room > 0
    }

    fn keep(
        &mut self,
        (kind, meaning): &(ToolKind, Meaning<'a>),
        key: &str,
        text: &'a str,
    ) -> String {
        let is_text = |part: &str| std::ptr::eq(part, text);
        let named = [meaning.workdir, meaning.url].into_iter().flatten();
        let kept: Cow<'_, str> = match kind {
            _ if text.is_empty() => return String::new(),
            _ if meaning.command.is_some_and(is_text) => self.without_written_files(text),
            _ if named.chain(meaning.paths.iter().copied()).any(is_text) => text.into(),
            ToolKind::Write if text.trim_start().starts_with("*** Begin Patch") => {
                let (marks, lines): (Vec<_>, Vec<_>) = text
                    .lines()
                    .partition(|line| line.trim_start().starts_with("*** "));
                lines.into_iter().for_each(|line| self.hide(line));
                marks.join("\n").into()
            }
            ToolKind::Read | ToolKind::Search | ToolKind::Shell => text.into(),
            ToolKind::Mcp | ToolKind::Subagent | ToolKind::Other if is_argument(key, text) => {
                text.into()
            }
            _ => {
                self.hide(text);
                return String::new();
            }
        };
        self.partial |= kept.len() > self.room;
        brief(&kept, self.room)
    }

    /// A command without the here-documents that it writes to files.
    fn without_written_files(&mut self, command: &'a str) -> Cow<'a, str> {
        if !command.contains("<<") {
            return command.into();
        }
        let mut kept = String::new();
        let mut delimiter = None;
        for line in command.split_inclusive('\n') {
            if delimiter.is_some_and(|delimiter| line.trim() != delimiter) {
                self.hide(line);
            } else {
                kept += line;
                delimiter = delimiter_of_written_file(line);
            }
        }
        kept.into()
    }

    fn hide(&mut self, text: &'a str) {
        self.partial = true;
        self.hidden.push(text);
    }
}

/// Whether this field only words a call for people, so that a retry may well reword it.
pub(crate) fn is_wording(kind: ToolKind, key: &str) -> bool {
    match kind {
        ToolKind::Shell | ToolKind::Subagent => matches!(key, "description" | "justification"),
        ToolKind::Write => key == "instruction",
        _ => false,
    }
}

/// Whether a string given to an unknown tool looks like a name or a query, and not like content.
fn is_argument(key: &str, text: &str) -> bool {
    let key = key.to_ascii_lowercase();
    text.len() <= ARGUMENT_BYTES
        && !text.contains('\n')
        && (key.ends_with("path") || !CONTENT_KEYS.iter().any(|part| key.contains(part)))
        && !is_secret_name(&key)
}

/// Whether any value under this name is a secret, as under `password`.
fn is_secret_name(key: &str) -> bool {
    matches!(mask(&format!("{key}=hunter2")), Cow::Owned(_))
}

/// The word that ends the here-document which this line starts, if `cat` or `tee` writes it to a file.
fn delimiter_of_written_file(line: &str) -> Option<&str> {
    let (_, rest) = line.split_once("<<")?;
    let has = |program| {
        let mut words = line.split(|c: char| !c.is_alphanumeric());
        words.any(|word| word == program)
    };
    let rest = rest.trim_start_matches(['-', ' ', '\t', '\'', '"', '\\']);
    let word = rest.split(|c: char| c.is_whitespace() || "'\"<>|;&)".contains(c));
    let word = word.into_iter().next().filter(|word| !word.is_empty());
    word.filter(|_| has("tee") || (has("cat") && line.contains('>')))
}

/// Whether `words` repeat all of `text`, or 15 bytes of it in a row.
fn quotes(words: &str, text: &str) -> bool {
    let text = text.trim();
    let mut samples = words.as_bytes().windows(12).step_by(4);
    (text.len() >= 4 && words.contains(text))
        || (text.len() >= 12
            && samples.any(|sample| memchr::memmem::find(text.as_bytes(), sample).is_some()))
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use serde_json::json;
    use tenter_policy::{Moment, ToolCall};

    use super::*;

    fn event(name: &str, input: Value) -> Event {
        let (id, name) = (String::new(), name.to_owned());
        Event {
            session: Arc::default(),
            moment: Moment::PreToolUse(Arc::new(ToolCall { id, name, input })),
        }
    }

    fn kept(name: &str, input: Value) -> (Value, bool) {
        let event = event(name, input);
        let excerpt = Excerpt::of_event(&event);
        (excerpt.input, excerpt.partial)
    }

    #[test]
    fn a_command_is_kept_whole_without_its_description() {
        let input = json!({ "command": "bash <<E\nls\nE", "description": "List", "timeout": 5 });
        let expected = json!({ "command": "bash <<E\nls\nE", "timeout": 5 });
        assert_eq!(kept("Bash", input), (expected, false));
    }

    #[test]
    fn what_is_written_to_a_file_is_left_out_however_it_is_written() {
        let cases = [
            (
                "Edit",
                json!({ "file_path": "a", "old_string": "x", "new_string": "y" }),
                json!({ "file_path": "a", "old_string": "", "new_string": "" }),
            ),
            (
                "apply_patch",
                json!({ "command": "*** Begin Patch\n*** Add File: a\n+x\n*** End Patch" }),
                json!({ "command": "*** Begin Patch\n*** Add File: a\n*** End Patch" }),
            ),
            (
                "Bash",
                json!({ "command": "cat <<-'E' > a\nx\n\tE\nsudo tee b <<F\ny\nF\nls" }),
                json!({ "command": "cat <<-'E' > a\n\tE\nsudo tee b <<F\nF\nls" }),
            ),
            (
                "mcp__fs__put",
                json!({ "path": "a", "fileContent": "x", "login": { "password": "Tr0ub4dor-3x" } }),
                json!({ "path": "a", "fileContent": "", "login": { "password": "" } }),
            ),
        ];
        for (name, input, expected) in cases {
            assert_eq!(kept(name, input), (expected, true));
        }
    }

    #[test]
    fn a_huge_call_leaves_a_small_excerpt() {
        let long = json!({ "command": "é".repeat(1 << 20) });
        let wide = json!({ "paths": vec!["a"; 1 << 18] });
        for (name, input) in [("Bash", long), ("read_many_files", wide)] {
            let (input, partial) = kept(name, input);
            assert!(partial && input.to_string().len() < CALL_BYTES + 100);
        }
    }

    #[test]
    fn a_reason_is_kept_unless_it_quotes_what_was_left_out() {
        let content = "one\nthe quarterly figures are bad\nthree";
        let event = event("Write", json!({ "file_path": "a", "content": content }));
        let excerpt = Excerpt::of_event(&event);
        assert_eq!(excerpt.remark("Line 2 says: quarterly figures."), "");
        assert_eq!(excerpt.remark("Line 2 is gloomy."), "Line 2 is gloomy.");
    }
}
