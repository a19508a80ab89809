//! Tells Tenter's own entries in an agent's settings from everybody else's.

use serde_json::Value;

/// The name of the slim program that does what `tenter hook` does.
pub const HOOK_PROGRAM: &str = "tenter-hook";

/// The path at which `tenter serve` takes hook events.
pub const HOOK_ROUTE: &str = "/tenter/hook";

/// The path at which `tenter serve` speaks MCP.
pub const MCP_ROUTE: &str = "/tenter/mcp";

/// Whether a hook handler or an MCP server, as any agent's settings give it, is Tenter itself:
/// `tenter hook`, `tenter-hook`, `tenter mcp`, or an address of `tenter serve`.
///
/// A command line that does more, such as a pipeline with Tenter in it, is somebody else's.
pub fn is_own_entry(entry: &Value) -> bool {
    if let Some(url) = entry["url"].as_str() {
        let local = ["http://127.0.0.1:", "http://localhost:", "http://[::1]:"];
        let route = local.iter().find_map(|start| url.strip_prefix(start));
        let route = route.map(|rest| rest.trim_start_matches(|c: char| c.is_ascii_digit()));
        return matches!(route, Some(HOOK_ROUTE | MCP_ROUTE));
    }
    let words = command_words(entry).unwrap_or_default();
    let Some((program, arguments)) = words.split_first() else {
        return false;
    };
    let name = program.rsplit(['/', '\\']).next().unwrap_or_default();
    let plain = |word: &String| !word.contains([';', '|', '&', '<', '>', '`']);
    arguments.iter().all(plain)
        && match name.strip_suffix(".exe").unwrap_or(name) {
            "tenter" => matches!(arguments.first().map(String::as_str), Some("hook" | "mcp")),
            name => name == HOOK_PROGRAM,
        }
}

/// The program and arguments of an entry, whether it has `args` or one line for a shell.
pub fn command_words(entry: &Value) -> Option<Vec<String>> {
    let command = entry["command"].as_str()?;
    match entry["args"].as_array() {
        Some(arguments) => std::iter::once(Some(command))
            .chain(arguments.iter().map(Value::as_str))
            .map(|word| word.map(str::to_owned))
            .collect(),
        None if command.trim().contains('\n') => None,
        None => shlex::split(command),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn tenter_is_recognised_however_it_is_wired() {
        for entry in [
            json!({ "command": "tenter hook" }),
            json!({ "command": "'/opt/my tools/tenter-hook' --agent codex" }),
            json!({ "command": "C:\\my tools\\tenter.exe", "args": ["mcp"] }),
            json!({ "type": "http", "url": "http://127.0.0.1:7878/tenter/hook" }),
        ] {
            assert!(is_own_entry(&entry), "{entry}");
        }
    }

    #[test]
    fn what_only_mentions_tenter_is_somebody_elses() {
        for entry in [
            json!({ "command": "echo tenter hook" }),
            json!({ "command": "/opt/tenter/audit hook" }),
            json!({ "command": "tenter hook && ./audit" }),
            json!({ "command": "tenter hook\n./audit" }),
            json!({ "command": "tenter log" }),
            json!({ "url": "http://127.0.0.1:1@example.com/tenter/hook" }),
            json!("tenter hook"),
        ] {
            assert!(!is_own_entry(&entry), "{entry}");
        }
    }
}
