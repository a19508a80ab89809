//! Bad input, and options that Tenter lacks.

use super::*;

#[test]
fn a_malformed_line_ends_the_session_with_an_error_that_names_it() {
    let tool_result = r#"{"type":"user","message":{"content":[{"type":"tool_result"}]}}"#;
    for line in ["{not json", "[]", r#"{"type":"novelty"}"#, tool_result] {
        let (scratch, model) = (
            Scratch::new(),
            MockModel::start(json!([{"text": "ANSWER"}])),
        );
        let mut program = Program::start(&scratch, &model, &[], json!({}));
        program.until("result");
        program.send(line);
        program.assert_failed_with("line 3 of standard input");
        assert_mentions(&json!(transcript(&scratch)), "ANSWER");
    }
}

#[test]
fn a_bom_crlf_blank_lines_and_half_an_emoji_are_not_malformed() {
    let (scratch, model) = (Scratch::new(), MockModel::start(json!([])));
    let mut program = Program::spawn(&scratch, &model, &[]);
    program.send("\u{feff}{\"type\":\"keep_alive\"}\r\n\r");
    program.send(r#"{"type":"user","message":{"content":"cut \ud83d"}}"#);
    assert_eq!(program.finish(), 0);
    assert_mentions(&model.requests()[0], "cut \u{fffd}");
}

#[test]
fn a_request_that_cannot_be_served_gets_an_error_and_the_session_goes_on() {
    let (scratch, model) = (Scratch::new(), MockModel::start(json!([])));
    let mut program = Program::spawn(&scratch, &model, &[]);
    program.request("initialize", json!({}));
    for (subtype, fields, words) in [
        ("rewind_files", json!({}), "rewind_files"),
        ("stop_task", json!({}), "task_id"),
        ("initialize", json!({}), "already"),
        (
            "set_permission_mode",
            json!({"mode": "bypassPermissions"}),
            "was not enabled",
        ),
    ] {
        assert_mentions(&program.request(subtype, fields)["error"], words);
    }
    program.prompt("go");
    assert_eq!(program.until("result")["is_error"], false);
    let usage = program.request("get_context_usage", json!({}));
    assert!(
        usage["response"]["totalTokens"].as_u64() > Some(0),
        "{usage}"
    );
    assert_eq!(program.finish(), 0);
}

#[test]
fn a_restriction_that_cannot_be_kept_stops_the_session_before_any_request() {
    let policy = json!({"sdkMcpServerConfigs": {"db": {"tools": [{"name": "drop", "permission_policy": "always_deny"}]}}});
    for (fields, words) in [
        (
            json!({"hooks": {"PermissionRequest": [{"hookCallbackIds": ["a"]}]}}),
            "no PermissionRequest hook",
        ),
        (
            json!({"hooks": {"PreToolUse": [{"matcher": "(", "hookCallbackIds": ["a"]}]}}),
            "matcher",
        ),
        (
            json!({"managedSettings": {"permissions": {"deny": ["Bash"]}}}),
            "managedSettings",
        ),
        (policy, "per-tool policy"),
    ] {
        let (scratch, model) = (Scratch::new(), MockModel::start(json!([])));
        let mut program = Program::spawn(&scratch, &model, &[]);
        program.post("initialize", fields);
        program.assert_failed_with(words);
        assert!(model.requests().is_empty());
    }
}

#[test]
fn restrictions_in_initialize_apply() {
    let (scratch, model) = (Scratch::new(), MockModel::start(json!([])));
    for name in ["wanted", "other"] {
        scratch.write(
            scratch.home.join(format!(".claude/skills/{name}/SKILL.md")),
            "Steps.",
        );
    }
    let fields = json!({"skills": ["wanted"], "disallowedTools": ["Bash"], "settings": {"permissions": {"deny": ["Write"]}}});
    let mut program = Program::start(&scratch, &model, &["--await-initialize"], fields);
    assert_eq!(program.finish(), 0);
    let init = program.all("init")[0];
    assert_eq!(init["skills"], json!(["wanted"]));
    let has = |tool| init["tools"].as_array().unwrap().contains(&json!(tool));
    assert_eq!(["Read", "Bash", "Write"].map(has), [true, false, false]);
}

#[test]
fn an_initialize_that_comes_after_a_prompt_ends_the_session() {
    let (scratch, model) = (Scratch::new(), MockModel::start(json!([])));
    let mut program = Program::spawn(&scratch, &model, &[]);
    program.prompt("go");
    program.post("initialize", json!({}));
    program.assert_failed_with("must be the first message");
}

#[test]
fn a_verbatim_prompt_runs_no_command() {
    for (verbatim, sent) in [(true, "/ship"), (false, "EXPANDED")] {
        let (scratch, model) = (Scratch::new(), MockModel::start(json!([])));
        scratch.write(scratch.home.join(".claude/commands/ship.md"), "EXPANDED");
        let mut program = Program::spawn(&scratch, &model, &[]);
        program.send(
            json!({"type": "user", "message": {"content": "/ship"}, "client_composed": verbatim}),
        );
        assert_eq!(program.finish(), 0);
        assert_mentions(&model.requests()[0]["messages"], sent);
    }
}

#[test]
fn a_flag_that_would_have_no_effect_is_refused_with_its_reason() {
    let scratch = Scratch::new();
    for (flag, words) in [
        ("--plugin-dir=x", "--plugins takes"),
        ("--managed-settings={}", "administrator's file"),
        ("--include-hook-events", "no hook events"),
        ("--permission-prompt-tool=mcp__a__b", "stdio"),
        (
            "--input-format=stream-json",
            "need --output-format stream-json",
        ),
    ] {
        let ran = scratch.run(&["-p", "go", flag]);
        assert_eq!(ran.says(&[words]).code, 2);
    }
}

#[test]
fn a_program_is_told_in_a_message_why_its_flag_is_refused() {
    let flags = ["--output-format=stream-json", "--task-budget=5"];
    let ran = Scratch::new().run(&[&["-p", "go"], &flags[..]].concat());
    assert_mentions(&ran.json()["errors"], "Tenter has no token budget");
    assert_eq!(ran.code, 2);
}
