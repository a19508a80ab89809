//! `tenter install` and `uninstall`: the agent's settings gain Tenter, and lose nothing.

use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};

use crate::harness::{Ran, Scratch};
use crate::hook::{CLAUDE_CALL, payload};

const TENTER: &str = env!("CARGO_BIN_EXE_tenter");

pub fn json_at(scratch: &Scratch, path: &str) -> Value {
    serde_json::from_str(&scratch.read(scratch.home.join(path))).unwrap()
}

/// A link to the binary in a folder of its own, which stands for a copy.
pub fn placed_in(scratch: &Scratch, folder: &str) -> PathBuf {
    let path = scratch.root.join(folder).join("tenter");
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    if fs::hard_link(TENTER, &path).is_err() {
        // Copied by another process, since a file that this one had open for writing might not run.
        assert!(
            scratch
                .command("cp")
                .arg(TENTER)
                .arg(&path)
                .status()
                .unwrap()
                .success()
        );
    }
    path
}

#[test]
fn each_agent_gets_its_hooks_with_its_fail_closed_option_and_the_mcp_server() {
    let scratch = Scratch::new();
    scratch.run(&["install", "claude-code"]).ok();
    let hooks = &json_at(&scratch, ".claude/settings.json")["hooks"];
    assert_eq!(hooks["PreToolUse"][0]["hooks"][0]["onFailure"], "block");
    let stop = &hooks["Stop"][0]["hooks"][0];
    assert!(
        stop["command"].as_str().unwrap().ends_with(" --event Stop")
            && stop.get("onFailure").is_none()
    );
    assert_eq!(
        json_at(&scratch, ".claude.json")["mcpServers"]["tenter"]["args"],
        json!(["mcp"])
    );

    scratch
        .run(&["install", "codex"])
        .ok()
        .says(&["/hooks", "trust"]);
    let before = &json_at(&scratch, ".codex/hooks.json")["hooks"]["PreToolUse"][0]["hooks"][0];
    assert_eq!(
        (&before["onFailure"], &before["timeout"]),
        (&json!("block"), &json!(60))
    );
    assert!(
        scratch
            .read(scratch.home.join(".codex/config.toml"))
            .starts_with("[mcp_servers.tenter]\n")
    );

    scratch.run(&["install", "gemini"]).ok();
    let settings = json_at(&scratch, ".gemini/settings.json");
    assert_eq!(
        settings["hooks"]["BeforeTool"][0]["hooks"][0]["timeout"],
        60_000
    );
    assert_eq!(settings["mcpServers"]["tenter"]["args"], json!(["mcp"]));
}

#[test]
fn a_second_install_changes_nothing_and_uninstall_gives_back_every_byte() {
    let theirs = "{\r\n\t\"hooks\": {\r\n\t\t\"PreToolUse\": [\r\n\t\t\t{ \"matcher\": \"Bash\", \"hooks\": [{ \"type\": \"command\", \"command\": \"audit\" }] }\r\n\t\t]\r\n\t},\r\n\t\"z\": 1.10,\r\n\t\"a\": \"\\u00e9\"\r\n}\r\n";
    for (agent, path, text) in [
        (
            "claude-code",
            ".claude/settings.json",
            format!("\u{feff}{theirs}"),
        ),
        (
            "claude-code",
            ".claude.json",
            "{\n  \"numStartups\": 12345678901234567890123,\n  \"cost\": 0.30000000000000004\n}"
                .to_owned(),
        ),
        (
            "codex",
            ".codex/config.toml",
            "# Mine.\r\nmodel = 'x'  # why\r\n\r\n[mcp_servers.other]\r\ncommand = 'o'\r\n"
                .to_owned(),
        ),
        (
            "codex",
            ".codex/config.toml",
            "mcp_servers = { other = { command = 'o' } }\n".to_owned(),
        ),
        (
            "gemini",
            ".gemini/settings.json",
            "{\n  // Mine.\n  \"ui\": { \"theme\": \"dark\" } /* so */\n}\n".to_owned(),
        ),
    ] {
        let scratch = Scratch::new();
        let path = scratch.write(scratch.home.join(path), &text);
        scratch.run(&["install", agent]).ok();
        let installed = scratch.read(&path);
        assert!(installed.contains("tenter"), "{installed}");
        assert_eq!(
            installed.contains("\r\n"),
            !installed.replace("\r\n", "").contains('\n')
        );
        scratch.run(&["install", agent]).ok().says(&["already"]);
        assert_eq!(scratch.read(&path), installed);
        scratch.run(&["uninstall", agent]).ok();
        assert_eq!(scratch.read(&path), text);
    }
}

#[test]
fn a_file_that_cannot_be_parsed_is_refused_and_no_file_is_touched() {
    for (agent, path, text, other) in [
        (
            "claude-code",
            ".claude.json",
            "{\"a\": ",
            ".claude/settings.json",
        ),
        (
            "claude-code",
            ".claude/settings.json",
            "{ /* no */ }",
            ".claude.json",
        ),
        (
            "claude-code",
            ".claude/settings.json",
            "{\"hooks\": []}",
            ".claude.json",
        ),
        (
            "claude-code",
            ".claude.json",
            r#"{"mcpServers": {"tenter": {"command": "other"}}}"#,
            ".claude/settings.json",
        ),
        (
            "codex",
            ".codex/config.toml",
            "model = ",
            ".codex/hooks.json",
        ),
    ] {
        let scratch = Scratch::new();
        let file = scratch.write(scratch.home.join(path), text);
        let ran = scratch.run(&["install", agent]);
        assert_eq!(ran.says(&[path, "Nothing was changed"]).code, 1);
        assert_eq!(scratch.read(file), text);
        assert!(!scratch.home.join(other).exists());
    }
}

#[test]
fn a_dry_run_and_managed_settings_write_nothing() {
    let scratch = Scratch::new();
    scratch
        .run(&["install", "gemini", "--dry-run"])
        .ok()
        .says(&["settings.json", "+ ", "BeforeTool"]);
    let managed = scratch.run(&["install", "claude-code", "--managed"]).ok();
    assert_eq!(
        managed.json()["hooks"]["PreToolUse"][0]["hooks"][0]["onFailure"],
        "block"
    );
    managed.says(&["managed-settings.json"]);
    scratch
        .run(&["install", "codex", "--managed"])
        .ok()
        .says(&["[[hooks.PreToolUse.hooks]]", "requirements.toml"]);
    assert_eq!(scratch.home.read_dir().unwrap().count(), 0);
}

#[test]
fn a_projects_settings_name_no_path_stay_trusted_and_go_again() {
    let scratch = Scratch::new();
    scratch.write(".claude/settings.json", "{\"model\": \"x\"}");
    scratch.run(&["trust", "--yes"]).ok();
    scratch.run(&["install", "claude-code", "--project"]).ok();
    assert!(
        scratch
            .read(".claude/settings.json")
            .contains(r#""command": "tenter hook""#)
    );
    assert!(!scratch.read(".mcp.json").contains('/'));
    scratch
        .run(&["trust", "--show"])
        .says(&["trusted .claude/settings.json"]);
    let ran = scratch.run(&["uninstall", "claude-code"]).ok();
    ran.says(&["hooks are still in", "add --project"]);
    scratch.run(&["uninstall", "claude-code", "--project"]).ok();
    assert!(!scratch.project.join(".mcp.json").exists());
}

#[cfg(unix)]
#[test]
fn the_users_link_is_written_through_and_a_projects_link_to_outside_is_not() {
    let scratch = Scratch::new();
    let dotfile = scratch.write(scratch.home.join("dotfiles/gemini/settings.json"), "{}");
    for base in [&scratch.home, &scratch.project] {
        std::os::unix::fs::symlink(dotfile.parent().unwrap(), base.join(".gemini")).unwrap();
    }
    scratch
        .run(&["install", "gemini", "--project"])
        .says(&["leads out of the project"]);
    assert_eq!(scratch.read(&dotfile), "{}");
    scratch.run(&["install", "gemini"]).ok();
    assert!(scratch.read(&dotfile).contains("BeforeTool"));
}

#[test]
fn installing_again_mends_an_entry_where_it_stands_and_keeps_flags_added_by_hand() {
    let scratch = Scratch::new();
    let handler = |command: &str| json!({ "type": "command", "command": command });
    let groups = json!([
        { "matcher": "Bash", "hooks": [handler("/old/tenter hook --plugins ~/mine"), handler("first")] },
        { "hooks": [handler("/old/tenter-hook"), handler("second")] },
    ]);
    scratch.write(
        scratch.home.join(".claude/settings.json"),
        json!({ "hooks": { "PreToolUse": groups } }).to_string(),
    );
    scratch.run(&["install", "claude-code"]).ok();
    let groups = &json_at(&scratch, ".claude/settings.json")["hooks"]["PreToolUse"];
    assert_eq!(groups[0]["hooks"], json!([handler("first")]));
    let command = groups[1]["hooks"][0]["command"].as_str().unwrap();
    assert!(
        command.ends_with("hook --plugins ~/mine") && !command.contains("/old/"),
        "{command}"
    );
    assert_eq!(
        (&groups[1]["hooks"][1], groups.get(2)),
        (&handler("second"), None)
    );
}

#[cfg(unix)]
#[test]
fn the_installed_line_runs_from_any_folder_name_and_prefers_the_slim_program() {
    let scratch = Scratch::new();
    let tenter = placed_in(&scratch, "my tööls' $bin");
    let install = || {
        Ran::from(
            scratch.command(&tenter).args(["install", "claude-code"]),
            "",
        )
        .ok();
        let settings = json_at(&scratch, ".claude/settings.json");
        settings["hooks"]["PreToolUse"][0]["hooks"][0]["command"]
            .as_str()
            .unwrap()
            .to_owned()
    };
    let call = payload(&scratch, CLAUDE_CALL).to_string();
    Ran::from(scratch.command("sh").args(["-c", &install()]), call).ok();
    scratch.write(tenter.with_file_name("tenter-hook"), "");
    assert!(install().contains("/tenter-hook"));
}
