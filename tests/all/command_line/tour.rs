//! A run of every command that ends by itself, with the status that the manual gives for it.

use serde_json::json;

use crate::harness::{Scratch, plugin};

/// Shell lines, in order. A later one shows that an earlier one did its work.
pub const TOUR: &[(&str, i32)] = &[
    ("--help", 0),
    ("--version", 0),
    ("completions zsh", 0),
    ("--no-such-flag", 2),
    ("chekc", 2),
    ("check ls", 0),
    ("check 'git reset --hard'", 3),
    ("check 'git reset --hard' --json", 3),
    ("hook < harmful.json", 2),
    ("log", 0),
    ("log --json", 0),
    ("log --summary", 0),
    ("allow 000000", 1),
    ("replay --html report.html", 0),
    ("replay --against lenient/plugins", 3),
    ("replay --against lenient/plugins --json", 3),
    ("test right.toml", 0),
    ("test wrong.toml", 1),
    ("test wrong.toml --json", 1),
    ("doctor", 1),
    ("install claude-code --managed", 0),
    ("install claude-code --dry-run", 0),
    ("install claude-code", 0),
    ("doctor", 0),
    ("install codex", 0),
    ("uninstall codex", 0),
    ("doctor codex --json", 1),
    ("plugin add no-sudo.wasm", 1),
    ("plugin inspect no-sudo", 1),
    ("plugin add no-sudo.wasm --yes", 0),
    ("plugin inspect no-sudo", 0),
    ("plugin list", 0),
    ("check 'sudo ls'", 3),
    ("plugin disable no-sudo --yes", 0),
    ("check 'sudo ls'", 0),
    ("plugin remove no-sudo --yes --json", 0),
    ("plugin inspect no-sudo", 1),
    ("trust --yes", 0),
    ("check 'git clean -fdx'", 0),
    ("hook < harmless.json", 0),
    ("new my-guard --lang c", 0),
    ("new my-guard --lang c", 1),
    ("build", 1),
    ("mcp < initialize.json", 0),
    ("-p go --script finishes.json", 0),
    ("-p go --script fails.json --output-format json", 1),
];

/// A machine with the files that the tour names.
pub fn machine() -> Scratch {
    let scratch = Scratch::new();
    for (file, command) in [("harmless", "ls"), ("harmful", "git reset --hard")] {
        let event = json!({
            "session_id": "s", "cwd": scratch.project, "hook_event_name": "PreToolUse",
            "tool_name": "Bash", "tool_input": { "command": command },
        });
        scratch.write(format!("{file}.json"), event.to_string());
    }
    for (file, verdict) in [("right.toml", "pass"), ("wrong.toml", "deny")] {
        scratch.write(
            file,
            format!("[[case]]\ncommand = 'ls'\nverdict = '{verdict}'"),
        );
    }
    scratch.write("lenient/plugins/.keep", "");
    scratch.write("lenient/tenter.toml", "plugin.shell-guard.enabled = false");
    scratch.write(
        ".tenter/tenter.toml",
        "plugin.shell-guard.rules.'git.clean' = 'off'",
    );
    scratch.write("no-sudo.wasm", plugin("no-sudo-rust"));
    let initialize = json!({
        "jsonrpc": "2.0", "id": 1, "method": "initialize",
        "params": { "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": { "name": "c", "version": "1" } },
    });
    scratch.write("initialize.json", format!("{initialize}\n"));
    let finishes = json!([
        { "tool": "Bash", "input": { "command": "git reset --hard" } },
        { "text": "Finished." },
    ]);
    scratch.write("finishes.json", finishes.to_string());
    scratch.write("fails.json", r#"[{"status": 400, "message": "no"}]"#);
    scratch
}

/// The line that runs the binary with these words. It reads nothing unless they say so.
pub fn shell_line(words: &str) -> String {
    format!(
        "exec < /dev/null '{}' {words}",
        env!("CARGO_BIN_EXE_tenter")
    )
}
