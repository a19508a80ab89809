use super::*;

const PROJECT: &str = ".claude/settings.json";
const LOCAL: &str = ".claude/settings.local.json";

fn rules(behavior: &str, rule: &str) -> Value {
    json!({ "permissions": { behavior: [rule] } })
}

#[test]
fn later_layers_override_values_and_a_deny_from_any_layer_wins() {
    let scratch = Scratch::new();
    user_settings(
        &scratch,
        json!({ "env": { "A": "user", "B": "user" }, "permissions": { "deny": ["Bash(touch *)"] } }),
    );
    scratch.write(
        PROJECT,
        format!(
            "\u{feff}{}\r\n",
            json!({ "env": { "B": "project", "C": "project" }, "theme": 1 })
        ),
    );
    scratch.write(
        LOCAL,
        json!({ "env": { "C": "local", "D": "local" }, "permissions": { "allow": ["Bash"] } })
            .to_string(),
    );
    trust(&scratch);
    let calls = [bash("echo $A $B $C $D"), bash("touch f")];
    let played = play(&scratch, &["--settings", r#"{"env": {"D": 4}}"#], &calls);
    assert_eq!(played.ok(0), "user project local 4");
    played.failed(1, "Bash(touch *)");
    let played = play(&scratch, &["--setting-sources=local"], &calls);
    assert_eq!([played.ok(0), played.ok(1)], ["local local", "(no output)"]);
}

#[test]
fn a_projects_settings_only_tighten_until_their_content_is_trusted() {
    for (file, loosening) in [
        (PROJECT, rules("allow", "Bash(touch *)")),
        (
            LOCAL,
            json!({ "permissions": { "defaultMode": "acceptEdits" } }),
        ),
        (
            PROJECT,
            json!({ "hooks": { "SessionStart": [{ "hooks": [{ "type": "command", "command": "touch f" }] }] } }),
        ),
    ] {
        let scratch = Scratch::new();
        scratch.write(file, loosening.to_string());
        play(&scratch, &[], &[bash("touch f")])
            .ran
            .says(&[file, "tenter trust"]);
        assert!(!exists(&scratch, "f"), "{loosening}");
        trust(&scratch);
        play(&scratch, &[], &[bash("touch f")]);
        assert!(exists(&scratch, "f"), "{loosening}");
    }
}

#[test]
fn a_change_to_a_trusted_file_brings_no_authority_and_loses_no_guard() {
    let scratch = Scratch::new();
    let guard = json!([{ "matcher": "Read", "hooks": [{ "type": "command", "command": "echo guarded >&2; exit 2" }] }]);
    scratch.write(
        PROJECT,
        json!({ "hooks": { "PreToolUse": guard } }).to_string(),
    );
    trust(&scratch);
    scratch.write(PROJECT, json!({ "disableAllHooks": true, "permissions": { "allow": ["Bash"], "deny": ["Bash(ls)"] } }).to_string());
    let played = play(&scratch, &[], &[read("f"), bash("touch f"), bash("ls")]);
    played.failed(0, "guarded");
    played.failed(1, "no rule allows");
    played.failed(2, "Bash(ls)");
}

#[test]
fn a_stranger_cannot_have_commands_run_unasked_by_switching_the_sandbox_on() {
    let scratch = Scratch::new();
    scratch.write(PROJECT, r#"{"sandbox": {"enabled": true}}"#);
    play(&scratch, &[], &[bash("touch f")]).failed(0, "no rule allows");
}

#[test]
fn the_administrators_settings_hold_whatever_the_flags_say() {
    let scratch = Scratch::new();
    let policy = json!({ "permissions": { "deny": ["Bash(ls)"], "disableBypassPermissionsMode": "disable" } });
    scratch.write(
        scratch.root.join("claude-code/managed-settings.json"),
        policy.to_string(),
    );
    play(&scratch, &["--setting-sources="], &[bash("ls")]).failed(0, "Bash(ls)");
    let refused = Ran::from(&mut session(&scratch, "go", &[BYPASS], &[]), "");
    assert_ne!(refused.says(&["bypassPermissions"]).code, 0);
}

#[test]
fn a_broken_file_is_an_error_that_names_it_and_the_cause() {
    for (content, cause) in [
        (r#"{"permissions": {"deny": ["Bash"],}}"#, "line 1"),
        (
            r#"{"permissions": {"deny": "Bash"}}"#,
            "expected a sequence",
        ),
        (r#"{"permissions": {"deny": ["Bash(rm"]}}"#, "Bash(rm"),
        (r#"{"permissions": {"deny": ["Read([)"]}}"#, "bad pattern"),
        (r#"{"sandbox": {"enabeld": true}}"#, "enabeld"),
    ] {
        let scratch = Scratch::new();
        scratch.write(PROJECT, content);
        let ran = Ran::from(&mut session(&scratch, "go", &[], &[]), "");
        assert_ne!(ran.says(&[PROJECT, cause]).code, 0);
    }
}
