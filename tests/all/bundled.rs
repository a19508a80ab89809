//! The bundled plugins together, on real files and configuration. Their rules have case files.

use std::os::unix::fs::symlink;

use serde_json::{Value, json};

use crate::harness::{Ran, Scratch};

const NO_PUBLISH: &str =
    r#"plugin.rules.settings.no-publish = { verdict = "deny", commands = ["npm publish"] }"#;
const ALLOW_MAKE: &str =
    r#"plugin.rules.settings.make = { verdict = "allow", commands = ["make"] }"#;

fn verdict(scratch: &Scratch, command: &str) -> Value {
    scratch.check(&[command])["verdict"].take()
}

/// Sends one of Claude Code's events through `tenter hook`.
fn hook(scratch: &Scratch, name: &str, mut event: Value) -> Ran {
    event["hook_event_name"] = name.into();
    event["session_id"] = "s".into();
    event["cwd"] = scratch.project.to_str().into();
    Ran::from(&mut scratch.tenter(&["hook"]), event.to_string())
}

fn after_output(scratch: &Scratch, output: &str) -> Ran {
    let event = json!({
        "tool_name": "Bash",
        "tool_input": { "command": "make" },
        "tool_response": { "stdout": output, "stderr": "" },
    });
    hook(scratch, "PostToolUse", event)
}

/// Made in parts, so that no scanner takes it for a real one.
fn token() -> String {
    ["gh", "p_", &"Fake0".repeat(8)].concat()
}

#[test]
fn four_plugins_are_on_with_no_configuration_and_redact_is_first() {
    let report = Scratch::new().check(&["grep -r REDACTED: ."]);
    let plugins = report["plugins"].as_array().unwrap();
    let names: Vec<_> = plugins.iter().map(|plugin| &plugin["name"]).collect();
    assert_eq!(
        names,
        ["redact", "shell-guard", "secret-guard", "self-guard"]
    );
}

#[test]
fn a_link_leads_to_no_secret_and_to_no_settings() {
    let scratch = Scratch::new();
    let link =
        |target, name| symlink(scratch.write(target, ""), scratch.project.join(name)).unwrap();
    link(scratch.home.join(".aws/credentials"), "a");
    link(scratch.home.join(".claude/settings.json"), "b");
    link(scratch.home.join("notes"), "c");

    assert_eq!(verdict(&scratch, "cat a"), "deny");
    assert_eq!(
        scratch.check(&["--tool", "mcp__fs__read", r#"{"path": "a"}"#])["verdict"],
        "deny"
    );
    assert_eq!(verdict(&scratch, "echo {} > b"), "ask");
    assert_eq!(verdict(&scratch, "cat b c > c"), "pass");
}

#[test]
fn the_running_binary_and_relocated_folders_are_guarded() {
    let scratch = Scratch::new();
    for path in [
        env!("CARGO_BIN_EXE_tenter").into(),
        scratch.system.join("tenter.toml"),
    ] {
        let report = scratch.check(&[&format!("touch '{}'", path.display())]);
        assert!(
            report["reason"].as_str().unwrap().contains("self-guard"),
            "{report}"
        );
    }
}

#[test]
fn a_token_at_the_end_of_ten_megabytes_is_hidden_and_the_rest_is_kept() {
    // Each part would make a careless scanner read the same bytes again and again.
    let parts = [
        "token=",
        "a://b:",
        "eyJa.",
        "-----BEGIN PRIVATE KEY----- ",
        "-----END PRIVATE KEY-----",
    ];
    let filler = parts
        .map(|part| part.repeat(2_000_000 / part.len()))
        .join("\n");
    let answer = after_output(&Scratch::new(), &format!("{filler}\n{} é", token())).json();
    let shown = &answer["hookSpecificOutput"]["updatedToolOutput"]["stdout"];
    assert!(*shown == format!("{filler}\n[REDACTED:github-token] é"));
}

#[test]
fn a_secret_is_found_at_the_end_of_a_very_long_command() {
    let files: String = (0..20_000)
        .map(|number| format!(" src/file-{number}.rs"))
        .collect();
    let ran = Ran::from(
        &mut Scratch::new().tenter(&["check", "--json", "-"]),
        format!("cat{files} .env"),
    );
    assert!(
        ran.json()["reason"]
            .as_str()
            .unwrap()
            .contains("secret-guard (read)")
    );
}

#[test]
fn settings_switch_a_plugin_on_unless_it_is_disabled() {
    let scratch = Scratch::new();
    scratch.configure(NO_PUBLISH);
    assert_eq!(verdict(&scratch, "npm publish"), "deny");
    scratch.configure(&format!("{NO_PUBLISH}\nplugin.rules.enabled = false"));
    assert_eq!(verdict(&scratch, "npm publish"), "pass");
}

#[test]
fn a_projects_rules_allow_nothing_until_trusted_and_then_join_the_users() {
    let scratch = Scratch::new();
    scratch.configure(NO_PUBLISH);
    scratch.write(".tenter/tenter.toml", ALLOW_MAKE);
    assert_eq!(verdict(&scratch, "make"), "pass");

    scratch.run(&["trust", "--yes"]).ok();
    assert_eq!(verdict(&scratch, "make"), "allow");
    assert_eq!(verdict(&scratch, "npm publish"), "deny");
}

#[test]
fn a_rule_that_allows_does_not_beat_a_guard() {
    let scratch = Scratch::new();
    scratch.configure(r#"plugin.rules.settings.cat = { verdict = "allow", commands = ["cat"] }"#);
    assert_eq!(verdict(&scratch, "cat README.md"), "allow");
    assert_eq!(verdict(&scratch, "cat .env"), "deny");
}

#[test]
fn a_malformed_rule_blocks_and_is_named() {
    let scratch = Scratch::new();
    for (rule, complaint) in [
        (r#"paths = ["src/[a"]"#, "src/[a"),
        (r#"comands = ["ls"]"#, "comands"),
    ] {
        scratch.configure(&format!(
            r#"plugin.rules.settings.mine = {{ verdict = "ask", {rule} }}"#
        ));
        scratch
            .run(&["check", "ls"])
            .says(&["verdict: deny", "mine", complaint]);
    }
}

#[test]
fn a_formatter_runs_on_the_edited_file_only_once_granted() {
    let scratch = Scratch::new();
    let file = scratch.write("my list.txt", "b\na\n");
    let edit =
        json!({ "tool_name": "Write", "tool_input": { "file_path": file }, "tool_response": {} });
    let settings = r#"plugin.format-on-edit.settings.lists = { paths = ["*.txt"], run = ["sort", "-o", "{file}", "{file}"] }"#;

    scratch.configure(settings);
    hook(&scratch, "PostToolUse", edit.clone()).says(&["tenter plugin grant format-on-edit"]);
    assert_eq!(scratch.read(&file), "b\na\n");

    scratch.configure(&format!(
        "{settings}\nplugin.format-on-edit.grants.run = ['sort **']"
    ));
    hook(&scratch, "PostToolUse", edit).ok();
    assert_eq!(scratch.read(&file), "a\nb\n");
}

#[test]
fn a_turn_goes_on_until_its_check_passes() {
    let scratch = Scratch::new();
    scratch.configure(
        "[plugin.stop-check]\ngrants.run = ['ls done']\nsettings.finished.run = ['ls', 'done']",
    );
    let stop = || hook(&scratch, "Stop", json!({ "stop_hook_active": false }));
    assert_eq!(
        stop().says(&["The check finished fails"]).json()["decision"],
        "block"
    );

    scratch.write("done", "");
    assert!(!stop().ok().stdout.contains("block"));
}
