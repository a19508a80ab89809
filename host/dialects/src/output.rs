//! A tool's response as the one text that plugins see, and a replacement back in the response's shape.
//!
//! Claude Code checks a replacement against the tool's schema, and sends the model the original if
//! it does not fit. So a response keeps its every field, and only the text in them changes.

use serde_json::{Map, Value, json};
use tenter_policy::ToolKind;

use crate::Agent;

/// Fields whose value a schema may limit to a few words, by how their names end.
const LABELS: &[&str] = &[
    "type",
    "Type",
    "mode",
    "status",
    "kind",
    "action",
    "outcome",
    "level",
    "severity",
    "method",
    "scope",
    "role",
    "rel",
    "rail",
    "from",
    "to",
    "notText",
    "unanswered",
    "audience",
];
/// The fields that the model is most surely shown.
const MAIN_FIELDS: &[&str] = &["stdout", "content", "text", "result", "output"];

/// The fields of one of Claude Code's tools that hold its bookkeeping, and nothing that the tool gave.
fn bookkeeping(tool: &str) -> &'static [&'static str] {
    match tool {
        "Bash" => &["backgroundTaskId", "persistedOutputPath", "rawOutputPath"],
        "Read" | "Edit" | "Write" => &["filePath"],
        "Agent" | "Task" => &[
            "agentId",
            "agentType",
            "harnessSectionHash",
            "modelsUsed",
            "resolvedModel",
            "toolsUsed",
            "usage",
        ],
        _ => &[],
    }
}

/// All the text in a response, a field after another.
pub(crate) fn text(agent: Agent, tool: &str, response: &Value) -> String {
    let parts = match agent {
        Agent::Gemini if response.get("llmContent").is_some() => {
            vec![&response["llmContent"], &response["error"]["message"]]
        }
        // The model sees a bare object as JSON, in which a key says what its value is.
        _ if is_mcp(tool) && is_bare_object(response) => return format!("{response:#}"),
        _ => vec![response],
    };
    let mut texts = Vec::new();
    for part in parts {
        visit(part, "", bookkeeping(tool), &mut |_, text| texts.push(text));
    }
    texts.retain(|text| !text.is_empty());
    texts.join("\n")
}

/// Whether the response itself reports an error.
pub(crate) fn failed(tool: &str, response: &Value) -> bool {
    // Gemini CLI gives a command's status only in the text, and only if it is not zero.
    let status_in_text = |text: &str| text.contains("\nExit Code: ");
    response["isError"] == true
        || response["error"].is_object()
        || (tool == "run_shell_command"
            && response["llmContent"].as_str().is_some_and(status_in_text))
}

/// `response` with `replacement` in place of all its text.
pub(crate) fn replace(tool: &str, response: &Value, replacement: &str) -> Value {
    match response {
        Value::Array(_) if is_mcp(tool) => mcp_result(replacement)["content"].take(),
        _ if is_mcp(tool) && is_bare_object(response) => {
            serde_json::from_str(replacement).map_or_else(|_| replacement.into(), Value::Object)
        }
        Value::Object(_) if is_mcp(tool) => mcp_result(replacement),
        Value::Object(_) if tool == "Read" && response["file"].is_object() => {
            read_response(&response["file"], replacement)
        }
        Value::Object(_) | Value::Array(_) => {
            let skipped = bookkeeping(tool);
            let mut texts = distribute(response, skipped, replacement).into_iter();
            let mut replaced = rebuild(response, "", skipped, &mut texts);
            if let Some(is_image) = replaced.get_mut("isImage") {
                *is_image = false.into();
            }
            replaced
        }
        _ => replacement.into(),
    }
}

/// A response of one of Claude Code's tools that says only `text`, for when its own is unreadable.
pub(crate) fn invent(tool: &str, text: &str) -> Option<Value> {
    match tool {
        "Bash" => Some(json!({ "stdout": text, "stderr": "", "interrupted": false })),
        "Read" => Some(read_response(&Value::Null, text)),
        _ => is_mcp(tool).then(|| text.into()),
    }
}

/// The result of an MCP tool that says only `text`.
pub(crate) fn mcp_result(text: &str) -> Value {
    json!({ "content": [{ "type": "text", "text": text }] })
}

pub(crate) fn is_mcp(tool: &str) -> bool {
    ToolKind::of(tool) == ToolKind::Mcp
}

fn is_bare_object(response: &Value) -> bool {
    response.is_object() && !response["content"].is_array()
}

/// A text file, whatever kind of file was read.
fn read_response(file: &Value, text: &str) -> Value {
    let lines = text.split('\n').count();
    let number = |key: &str, default: usize| file.get(key).cloned().unwrap_or(default.into());
    json!({ "type": "text", "file": {
        "filePath": file["filePath"].as_str().unwrap_or_default(),
        "content": text,
        "numLines": lines,
        "startLine": number("startLine", 1),
        "totalLines": number("totalLines", lines),
    }})
}

/// The new text for each place that [`visit`] finds. All of it comes from `replacement`.
fn distribute(response: &Value, skipped: &[&str], replacement: &str) -> Vec<String> {
    let mut places = Vec::new();
    visit(response, "", skipped, &mut |key, text| {
        places.push((key, text))
    });
    let old_lines = || places.iter().flat_map(|(_, text)| lines(text));
    if old_lines().count() == lines(replacement).count()
        && old_lines()
            .zip(lines(replacement))
            .any(|(old, new)| old == new)
    {
        // Some lines were edited where they stood, so each goes back to the field that it came from.
        let mut new_lines = lines(replacement);
        let mut take = |count| {
            new_lines
                .by_ref()
                .take(count)
                .collect::<Vec<_>>()
                .join("\n")
        };
        return places
            .iter()
            .map(|(_, text)| take(lines(text).count()))
            .collect();
    }
    let mut texts = vec![String::new(); places.len()];
    let prominence = |index: &usize| {
        let (key, text) = places[*index];
        (MAIN_FIELDS.contains(&key), text.len())
    };
    if let Some(main) = (0..places.len()).rev().max_by_key(prominence) {
        replacement.clone_into(&mut texts[main]);
    }
    texts
}

fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.split('\n').filter(|_| !text.is_empty())
}

/// Calls `found` with each text in `value` and the key that it is under. A key that is no plain
/// name is a text too.
fn visit<'a>(
    value: &'a Value,
    key: &'a str,
    skipped: &[&str],
    found: &mut impl FnMut(&'a str, &'a str),
) {
    match value {
        Value::String(text) if !is_label(key, text) => found(key, text),
        Value::Array(items) => items
            .iter()
            .for_each(|item| visit(item, key, skipped, found)),
        Value::Object(fields) => {
            for (key, value) in fields {
                if !is_name(key) {
                    found("", key);
                }
                if !skipped.contains(&key.as_str()) && !is_picture(fields, key) {
                    visit(value, key, skipped, found);
                }
            }
        }
        _ => {}
    }
}

/// `value` with the next of `texts` in each place that [`visit`] finds, and with no pictures.
fn rebuild(
    value: &Value,
    key: &str,
    skipped: &[&str],
    texts: &mut impl Iterator<Item = String>,
) -> Value {
    match value {
        Value::String(text) if !is_label(key, text) => texts.next().unwrap_or_default().into(),
        Value::Array(items) => items
            .iter()
            .map(|item| rebuild(item, key, skipped, texts))
            .collect(),
        Value::Object(fields) => {
            let field = |(key, value): (&String, &Value)| {
                let name = if is_name(key) {
                    Some(key.clone())
                } else {
                    texts.next()
                };
                let value = if skipped.contains(&key.as_str()) {
                    value.clone()
                } else if is_picture(fields, key) {
                    "".into()
                } else {
                    rebuild(value, key, skipped, texts)
                };
                (name.unwrap_or_default(), value)
            };
            Value::Object(fields.iter().map(field).collect())
        }
        _ => value.clone(),
    }
}

/// Whether this is a word from a schema, such as `"type": "text"`, rather than something the tool gave.
fn is_label(key: &str, text: &str) -> bool {
    LABELS.iter().any(|label| key.ends_with(label))
        && is_name(text)
        && !text.bytes().any(|byte| byte.is_ascii_uppercase())
}

/// Whether a programmer could have chosen this word. It is too short and too plain to be a token.
fn is_name(word: &str) -> bool {
    let count = |class: fn(&u8) -> bool| word.bytes().filter(class).count();
    (1..=32).contains(&word.len())
        && count(u8::is_ascii_digit) <= 2
        && count(u8::is_ascii_uppercase) <= 5
        && count(|byte| !byte.is_ascii_alphanumeric() && !b"_-/".contains(byte)) == 0
}

/// Whether this field is the base64 of an image, a sound or a PDF, which reaches no model as text.
fn is_picture(fields: &Map<String, Value>, key: &str) -> bool {
    let is_media = |kind: &str| {
        ["image/", "audio/", "video/", "application/pdf"]
            .iter()
            .any(|media| kind.starts_with(media))
    };
    let beside = |key: &&str| {
        fields
            .get(*key)
            .and_then(Value::as_str)
            .is_some_and(is_media)
    };
    ["base64", "blob", "data", "image_data"].contains(&key)
        && fields[key].is_string()
        && (["type", "mimeType", "mediaType", "media_type"]
            .iter()
            .any(beside)
            || fields.contains_key("originalSize"))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const SECRET: &str = "S3CR3T-T0K3N";

    fn claude_text(tool: &str, response: &Value) -> String {
        text(Agent::ClaudeCode, tool, response)
    }

    #[test]
    fn an_edit_within_lines_leaves_each_line_in_its_field() {
        let response = json!({ "stdout": "a\nb", "stderr": "c", "interrupted": false });
        assert_eq!(claude_text("Bash", &response), "a\nb\nc");
        assert_eq!(
            replace("Bash", &response, "a\nB\nC"),
            json!({ "stdout": "a\nB", "stderr": "C", "interrupted": false })
        );
    }

    #[test]
    fn any_other_replacement_goes_where_the_model_looks() {
        let response = json!({ "status": "completed", "agentId": "a1", "prompt": "a long prompt", "content": [{ "type": "text", "text": "x" }] });
        assert_eq!(
            replace("Agent", &response, "one\ntwo"),
            json!({ "status": "completed", "agentId": "a1", "prompt": "", "content": [{ "type": "text", "text": "one\ntwo" }] })
        );
    }

    #[test]
    fn a_picture_is_no_text_and_does_not_outlive_a_replacement() {
        let response = json!({ "type": "image", "file": { "base64": "AAAA", "type": "image/png", "originalSize": 3 } });
        assert_eq!(claude_text("Read", &response), "");
        assert_eq!(
            replace("Read", &response, "withheld"),
            invent("Read", "withheld").unwrap()
        );
    }

    fn responses() -> impl Strategy<Value = Value> {
        let word = prop::sample::select(vec![
            "", "text", "type", "status", "data", "content", "a\nb\n", SECRET,
        ]);
        let leaf = prop_oneof![
            word.clone().prop_map(Value::from),
            any::<u8>().prop_map(Value::from)
        ];
        leaf.prop_recursive(4, 32, 4, move |inner| {
            prop_oneof![
                prop::collection::vec(inner.clone(), 0..4).prop_map(Value::from),
                prop::collection::vec((word.clone(), inner), 0..4).prop_map(Value::from_iter),
            ]
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(5), ..ProptestConfig::default() })]

        #[test]
        fn a_secret_anywhere_is_shown_to_plugins_and_gone_once_they_replace_it(
            response in responses(),
            tool in prop::sample::select(vec!["Bash", "Read", "Novel", "mcp__a__b"]),
        ) {
            let text = claude_text(tool, &response);
            prop_assert_eq!(text.contains(SECRET), response.to_string().contains(SECRET));
            for replacement in [&text.replace(SECRET, "[gone]"), "withheld"] {
                prop_assert!(!replace(tool, &response, replacement).to_string().contains(SECRET));
            }
        }

        #[test]
        fn an_unchanged_text_gives_back_the_response(response in responses()) {
            let text = claude_text("Novel", &response);
            prop_assume!(!text.is_empty());
            prop_assert_eq!(replace("Novel", &response, &text), response);
        }
    }
}
