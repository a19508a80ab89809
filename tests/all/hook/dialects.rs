//! Each verdict, as each agent must be told it.

use serde_json::json;

use super::*;

#[test]
fn no_objection_is_no_output_for_any_event_of_any_agent() {
    let scratch = with_puppet("");
    let mut sent = 0;
    for agent in ["claude-code", "codex", "gemini", "cursor", "copilot"] {
        for file in repository()
            .join("tests/fixtures/hooks")
            .join(agent)
            .read_dir()
            .unwrap()
        {
            let name = format!(
                "{agent}/{}",
                file.unwrap().path().file_stem().unwrap().display()
            );
            let mut payload = payload(&scratch, &name);
            payload["a_field_from_the_future"] = json!({ "x": [null] });
            assert_silent(&send(&scratch, &payload));
            sent += 1;
        }
    }
    assert!(sent > 30);
}

#[test]
fn a_denial_is_spelt_as_each_agent_reads_it() {
    let scratch = with_puppet(r#"pre = [["hello", "deny", "no"]]"#);
    let reason = "puppet-001 (deny): no";
    let nested = json!({ "hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": reason });
    let claude = json!({ "decision": "block", "reason": reason, "hookSpecificOutput": nested });
    let cursor = json!({ "permission": "deny", "user_message": reason, "agent_message": reason });
    for (name, expected) in [
        (CLAUDE_CALL, claude.clone()),
        (CODEX_CALL, claude),
        (
            GEMINI_CALL,
            json!({ "decision": "block", "reason": reason }),
        ),
        ("cursor/preToolUse", cursor.clone()),
        ("cursor/beforeShellExecution", cursor),
        (
            "copilot/preToolUse",
            json!({ "permissionDecision": "deny", "permissionDecisionReason": reason }),
        ),
        (
            "copilot/claude-settings",
            json!({ "permissionDecision": "deny", "permissionDecisionReason": reason, "hookSpecificOutput": nested }),
        ),
    ] {
        let ran = hook(&scratch, name);
        assert_denied(&ran, reason);
        let hint = &ran.stderr.trim()[reason.len() + 1..];
        assert!(hint.contains("tenter allow"), "{hint}");
        let answer = ran.stdout.replace(&format!("\\n{hint}"), "");
        assert_eq!(
            serde_json::from_str::<Value>(&answer).unwrap(),
            expected,
            "{name}"
        );
    }
}

#[test]
fn an_ask_is_put_to_the_person_where_the_agent_can_and_is_a_denial_elsewhere() {
    let scratch = with_puppet(r#"pre = [["hello", "ask", "sure?"]]"#);
    for (name, pointer) in [
        (CLAUDE_CALL, "/hookSpecificOutput/permissionDecision"),
        ("cursor/beforeShellExecution", "/permission"),
        ("copilot/preToolUse", "/permissionDecision"),
    ] {
        assert_eq!(
            hook(&scratch, name).ok().json().pointer(pointer).unwrap(),
            "ask"
        );
    }
    for name in [CODEX_CALL, GEMINI_CALL, "cursor/preToolUse"] {
        assert_denied(&hook(&scratch, name), "needs a person's approval");
    }
}

#[test]
fn a_call_that_could_not_be_asked_about_runs_once_after_tenter_allow() {
    let scratch = with_puppet(r#"pre = [["hello", "ask", "sure?"]]"#);
    allow(&scratch, &hook(&scratch, CODEX_CALL).stderr);
    assert_eq!(hook(&scratch, CODEX_CALL).ok().json().get("decision"), None);
    assert_denied(&hook(&scratch, CODEX_CALL), "tenter allow");
}

#[test]
fn the_agent_flag_overrides_what_the_payload_suggests() {
    let scratch = with_puppet(r#"pre = [["hello", "ask", "sure?"]]"#);
    let call = payload(&scratch, CLAUDE_CALL).to_string();
    let ran = Ran::from(&mut scratch.tenter(&["hook", "--agent", "codex"]), call);
    assert_denied(&ran, "Codex cannot ask");
}

#[test]
fn an_allow_is_sent_only_where_it_means_allow() {
    let scratch = with_puppet(r#"pre = [["hello", "allow", "fine"]]"#);
    assert_eq!(
        hook(&scratch, CLAUDE_CALL).ok().json()["hookSpecificOutput"]["permissionDecision"],
        "allow"
    );
    assert_silent(&hook(&scratch, CODEX_CALL));
    assert_silent(&hook(&scratch, GEMINI_CALL));
}

#[test]
fn a_rewrite_never_brings_an_allow_or_an_argument_that_was_taken_out() {
    let scratch = with_puppet(r#"pre = [["hello", "rewrite", "echo bye"]]"#);
    let input = json!({ "command": "echo bye" });
    assert_eq!(
        hook(&scratch, CLAUDE_CALL).ok().json(),
        json!({ "hookSpecificOutput": { "hookEventName": "PreToolUse", "updatedInput": input } })
    );
    assert_eq!(
        hook(&scratch, "copilot/preToolUse").ok().json(),
        json!({ "modifiedArgs": input })
    );
    for name in [CODEX_CALL, GEMINI_CALL, "cursor/preToolUse"] {
        assert_denied(
            &hook(&scratch, name),
            r#"again with this input: {"command":"echo bye"}"#,
        );
    }
    let mut bare = payload(&scratch, GEMINI_CALL);
    bare["tool_input"] = json!({ "command": "echo hello" });
    assert_eq!(
        send(&scratch, &bare).ok().json()["hookSpecificOutput"]["tool_input"],
        input
    );
}

#[test]
fn codex_takes_a_rewrite_that_is_also_allowed() {
    let scratch =
        with_puppet(r#"pre = [["hello", "rewrite", "echo bye"], ["hello", "allow", "fine"]]"#);
    let specific = &hook(&scratch, CODEX_CALL).ok().json()["hookSpecificOutput"];
    assert_eq!(specific["permissionDecision"], "allow");
    assert_eq!(specific["updatedInput"], json!({ "command": "echo bye" }));
}

#[test]
fn a_patch_in_codex_is_judged_as_a_write() {
    let scratch = with_puppet(r#"pre = [["notes.txt", "deny", "{seen}"]]"#);
    assert_denied(
        &hook(&scratch, "codex/PreToolUse-apply_patch"),
        "project/notes.txt",
    );
}

#[test]
fn a_refused_prompt_is_blocked() {
    let scratch = with_puppet(r#"prompt = [["demo", "no-demos", "not now"]]"#);
    for name in [
        "claude-code/UserPromptSubmit",
        "codex/UserPromptSubmit",
        "gemini/BeforeAgent",
    ] {
        let ran = hook(&scratch, name);
        assert_denied(&ran, "not now");
        assert_eq!(
            ran.json(),
            json!({ "decision": "block", "reason": "puppet-001 (no-demos): not now" })
        );
    }
    assert_eq!(
        hook(&scratch, "cursor/beforeSubmitPrompt").json()["continue"],
        false
    );
}

#[test]
fn context_goes_to_the_model_under_the_agents_own_name_for_the_event() {
    let scratch =
        with_puppet("prompt = [['', 'context', 'note']]\nstart = [['startup', 'context', 'note']]");
    for (name, event) in [
        ("claude-code/SessionStart", "SessionStart"),
        ("codex/UserPromptSubmit", "UserPromptSubmit"),
        ("gemini/SessionStart", "SessionStart"),
        ("gemini/BeforeAgent", "BeforeAgent"),
    ] {
        let expected = json!({ "hookSpecificOutput": { "hookEventName": event, "additionalContext": "note" } });
        assert_eq!(hook(&scratch, name).ok().json(), expected);
    }
}
