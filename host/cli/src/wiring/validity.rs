//! Finds a setting for which an agent would drop its whole file, Tenter's hooks included.

use serde_json::Value;

use super::document::Document;
use super::{Target, entries};

type Check = fn(&Value) -> bool;

/// The settings of Claude Code's that people most often write by hand, with their types.
const CLAUDE_TYPES: &[(&str, Check, &[&str])] = &[
    (
        "text",
        Value::is_string,
        &[
            "/model",
            "/apiKeyHelper",
            "/outputStyle",
            "/language",
            "/permissions/defaultMode",
        ],
    ),
    ("a number", Value::is_number, &["/cleanupPeriodDays"]),
    (
        "true or false",
        Value::is_boolean,
        &[
            "/disableAllHooks",
            "/includeCoAuthoredBy",
            "/enableAllProjectMcpServers",
            "/alwaysThinkingEnabled",
            "/spinnerTipsEnabled",
            "/respectGitignore",
            "/sandbox/enabled",
        ],
    ),
    (
        "an object",
        Value::is_object,
        &[
            "/env",
            "/permissions",
            "/hooks",
            "/statusLine",
            "/enabledPlugins",
            "/sandbox",
            "/attribution",
        ],
    ),
    (
        "a list",
        Value::is_array,
        &[
            "/permissions/allow",
            "/permissions/ask",
            "/permissions/deny",
            "/permissions/additionalDirectories",
            "/enabledMcpjsonServers",
            "/disabledMcpjsonServers",
        ],
    ),
];

pub fn invalid_setting(target: Target, file: &Document) -> Option<String> {
    if file.has_fatal_bom {
        return Some("there is a byte-order mark".to_owned());
    }
    let kinds: &[&str] = match target {
        Target::ClaudeCode => &["command", "http", "mcp_tool", "prompt", "agent"],
        Target::Codex => &["command", "mcp_tool", "prompt", "agent"],
        // It skips just the entry that it does not understand.
        Target::Gemini => return None,
    };
    let events = file.value["hooks"].as_object().into_iter().flatten();
    for (event, groups) in events.filter(|(event, _)| event.starts_with(char::is_uppercase)) {
        let well_formed = |group: &Value| {
            group["hooks"].is_array()
                && !group["matcher"].is_object()
                && !group["matcher"].is_array()
        };
        let Some(groups) = groups
            .as_array()
            .filter(|groups| groups.iter().all(well_formed))
        else {
            return Some(format!(
                "`hooks.{event}` is not a list of groups, each with its list of `hooks`"
            ));
        };
        for handler in groups.iter().flat_map(entries::handlers) {
            if !kinds.iter().any(|kind| handler["type"] == *kind) {
                return Some(format!(
                    "a {event} hook has the unknown type {}",
                    handler["type"]
                ));
            }
            if handler["type"] == "command" && !handler["command"].is_string()
                || handler
                    .get("timeout")
                    .is_some_and(|timeout| !timeout.is_number())
            {
                return Some(format!(
                    "a {event} hook has no valid `command` or `timeout`"
                ));
            }
        }
    }
    let is_settings = file
        .path
        .file_name()
        .is_some_and(|name| name.to_string_lossy().contains("settings"));
    let mut types = CLAUDE_TYPES
        .iter()
        .filter(|_| target == Target::ClaudeCode && is_settings);
    types.find_map(|(kind, fits, pointers)| {
        let wrong = pointers.iter().find(|pointer| {
            file.value
                .pointer(pointer)
                .is_some_and(|value| !fits(value))
        })?;
        Some(format!("`{}` is not {kind}", wrong[1..].replace('/', ".")))
    })
}
