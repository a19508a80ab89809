//! `tenter doctor`: each way in which a hook is silently lost, and its healthy twin.

use std::fs;

use serde_json::{Value, json};

use crate::harness::{Ran, Scratch, puppet};
use crate::install::{json_at, placed_in};

const SETTINGS: &str = ".claude/settings.json";

/// A machine with Tenter installed in `agent`, and a guard against `git reset`.
fn installed_in(agent: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.install("puppet-001", puppet(1));
    scratch.configure("[plugin.puppet-001.settings]\npre = [['git reset', 'deny', 'no']]");
    scratch.run(&["install", agent]).ok();
    scratch
}

fn edit(scratch: &Scratch, path: &str, change: impl FnOnce(&mut Value)) {
    let mut settings = json_at(scratch, path);
    change(&mut settings);
    scratch.write(scratch.home.join(path), settings.to_string());
}

#[track_caller]
fn assert_fault(scratch: &Scratch, text: &str) {
    let ran = scratch.run(&["doctor"]);
    let is_it = |line: &str| line.starts_with("  fault") && line.contains(text);
    assert!(
        ran.code == 1 && ran.stdout.lines().any(is_it),
        "no fault with {text:?}:\n{}",
        ran.stdout
    );
}

#[test]
fn a_healthy_install_is_proved_with_a_real_event_and_its_limits_are_stated() {
    let scratch = installed_in("claude-code");
    scratch.run(&["install", "gemini"]).ok();
    let ran = scratch.run(&["doctor"]).ok();
    ran.says(&[
        "a failed command's output",
        "Policy digest: sha256:",
        "tenter install codex",
        "No faults",
    ]);
    assert_eq!(ran.stdout.matches("stopped `git reset --hard`").count(), 2);
    assert_eq!(scratch.run(&["doctor", "codex"]).code, 1);
    assert_fault(&Scratch::new(), "Not installed");
}

#[test]
fn a_project_that_switches_hooks_off_or_steers_them_is_a_fault() {
    let scratch = installed_in("claude-code");
    scratch.write(SETTINGS, r#"{"disableAllHooks": true}"#);
    assert_fault(&scratch, "`disableAllHooks` is true");
    scratch.write(
        ".claude/settings.local.json",
        r#"{"disableAllHooks": false}"#,
    );
    scratch.run(&["doctor"]).ok();
    scratch.write(SETTINGS, r#"{"env": {"XDG_CONFIG_HOME": "./mine"}}"#);
    assert_fault(&scratch, "sets XDG_CONFIG_HOME");
}

#[test]
fn an_invalid_or_weakened_settings_file_is_a_fault() {
    let scratch = installed_in("claude-code");
    let path = scratch.home.join(SETTINGS);
    let healthy = scratch.read(&path);
    for (pointer, key, value, fault) in [
        (
            "",
            "cleanupPeriodDays",
            json!("30"),
            "`cleanupPeriodDays` is not a number",
        ),
        (
            "/hooks",
            "Notification",
            json!([{ "hooks": [{ "type": "wasm" }] }]),
            "unknown type \"wasm\"",
        ),
        (
            "/hooks",
            "PostToolUse",
            json!([]),
            "No hook calls Tenter on PostToolUse",
        ),
        ("/hooks/PreToolUse/0", "matcher", json!("Bash"), "only some"),
        (
            "/hooks/PreToolUse/0/hooks/0",
            "async",
            json!(true),
            "asynchronous",
        ),
        (
            "/hooks/PreToolUse/0/hooks/0",
            "onFailure",
            json!("continue"),
            "onFailure",
        ),
    ] {
        scratch.write(&path, &healthy);
        edit(&scratch, SETTINGS, |settings| {
            settings.pointer_mut(pointer).unwrap()[key] = value
        });
        assert_fault(&scratch, fault);
    }
    scratch.write(&path, healthy + ",");
    assert_fault(&scratch, "cannot parse");
}

#[cfg(unix)]
#[test]
fn a_binary_that_was_moved_or_does_not_guard_is_a_fault() {
    let scratch = installed_in("claude-code");
    let tenter = placed_in(&scratch, "bin");
    Ran::from(
        scratch.command(&tenter).args(["install", "claude-code"]),
        "",
    )
    .ok();
    fs::remove_file(&tenter).unwrap();
    assert_fault(&scratch, "moved or deleted");
    std::os::unix::fs::symlink("/usr/bin/true", &tenter).unwrap();
    assert_fault(&scratch, "it let `git reset --hard` through");
}

#[cfg(unix)]
#[test]
fn a_shell_that_prints_at_start_up_is_a_fault() {
    let scratch = installed_in("gemini");
    let profile = scratch.write("profile", "echo Welcome");
    Ran::from(scratch.tenter(&["doctor"]).env("BASH_ENV", profile), "")
        .says(&["start-up file: Welcome", "1 fault"]);
}

#[test]
fn a_projects_own_command_line_is_never_run() {
    let scratch = installed_in("claude-code");
    let handler = json!({ "type": "command", "command": "./\"$(touch ran)\"/tenter hook", "onFailure": "block" });
    scratch.write(
        SETTINGS,
        json!({ "hooks": { "PreToolUse": [{ "hooks": [handler] }] } }).to_string(),
    );
    scratch.run(&["doctor"]).says(&["was not run"]);
    assert!(!scratch.project.join("ran").exists());
}

#[test]
fn a_hook_that_codex_does_not_trust_as_it_now_stands_is_a_fault() {
    let scratch = installed_in("codex");
    assert_fault(&scratch, "Tenter's for PreToolUse, PostToolUse");
    // Codex 0.177.4 gave this hash for this definition.
    let hash = "sha256:3f6206abc6ca5a58d5249c27c4aebd155ed8ff8245b90e843d69c8e93b79fa33";
    let hooks = scratch.home.join(".codex/hooks.json");
    let state = format!(
        "[hooks.state.'{}:pre_tool_use:0:0']\ntrusted_hash = '{hash}'",
        hooks.display()
    );
    scratch.write(scratch.home.join(".codex/config.toml"), state);
    assert_fault(&scratch, "Tenter's for PreToolUse, PostToolUse");
    edit(&scratch, ".codex/hooks.json", |settings| {
        settings["hooks"]["PreToolUse"][0]["hooks"][0]["command"] =
            json!("/x/tenter hook --agent codex");
    });
    assert_fault(&scratch, "Tenter's for PostToolUse");
    scratch.write(".codex/config.toml", "features.hooks = false");
    assert_fault(&scratch, "`features.hooks` is false");
}

#[test]
fn gemini_with_hooks_off_or_in_a_folder_that_it_distrusts_is_a_fault() {
    let scratch = installed_in("gemini");
    let trust = |level: &str| {
        let rules = json!({ scratch.root.to_str().unwrap(): level });
        scratch.write(
            scratch.home.join(".gemini/trustedFolders.json"),
            rules.to_string(),
        );
    };
    trust("DO_NOT_TRUST");
    assert_fault(&scratch, "does not trust");
    trust("TRUST_FOLDER");
    assert!(
        !scratch
            .run(&["doctor"])
            .ok()
            .stdout
            .contains("does not trust")
    );
    scratch.write(
        ".gemini/settings.json",
        r#"{"hooksConfig": {"enabled": false}}"#,
    );
    assert_fault(&scratch, "`hooksConfig.enabled` is false");
}

#[test]
fn the_digest_follows_the_policy_and_not_the_machine() {
    let digest = |scratch: &Scratch| scratch.run(&["doctor", "--json"]).json()["digest"].clone();
    let (one, other) = (installed_in("gemini"), installed_in("claude-code"));
    assert_eq!(digest(&one), digest(&other));
    other.configure("[plugin.puppet-001.settings]\npre = []");
    assert_ne!(digest(&one), digest(&other));
    other.install("junk", "not wasm");
    assert_fault(&other, "junk.wasm");
}

#[test]
fn a_byte_order_mark_that_would_void_codexs_hooks_is_a_fault_that_install_mends() {
    let scratch = installed_in("codex");
    let path = scratch.home.join(".codex/hooks.json");
    let clean = scratch.read(&path);
    scratch.write(&path, format!("\u{feff}{clean}"));
    assert_fault(&scratch, "byte-order mark");
    scratch.run(&["install", "codex"]).ok();
    assert_eq!(scratch.read(&path), clean);
}
