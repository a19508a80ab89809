use super::*;

fn set_hook(scratch: &Scratch, event: &str, matcher: &str, hook: Value) {
    user_settings(
        scratch,
        json!({ "hooks": { event: [{ "matcher": matcher, "hooks": [hook] }] } }),
    );
}

fn command(text: &str) -> Value {
    json!({ "type": "command", "command": text })
}

fn answering(specific: Value) -> Value {
    command(&format!(
        "echo '{}'",
        json!({ "hookSpecificOutput": specific })
    ))
}

#[test]
fn a_hook_that_blocks_or_cannot_answer_stops_the_call() {
    let deny = r#"echo '{"decision": "block", "reason": "said no"}'"#;
    for (hook, failure) in [
        (command("echo fine"), None),
        (command("echo '{}'"), None),
        (command("exit 1"), None),
        (command("echo said no >&2; exit 2"), Some("said no")),
        (
            command(&format!("echo stray; {deny}; echo stray")),
            Some("said no"),
        ),
        (command(&format!("{deny}; exit 1")), Some("said no")),
        (command("echo '{\"decision\": \"blo'"), Some("malformed")),
        (command("./missing"), Some("127")),
        (command("kill -KILL $$"), Some("137")),
        (
            json!({ "type": "command", "command": "exit 1", "onFailure": "block" }),
            Some("code 1"),
        ),
        (
            json!({ "type": "command", "command": "sleep 600", "timeout": 0.05 }),
            Some("no answer"),
        ),
        (
            json!({ "type": "prompt", "prompt": "Is it safe?" }),
            Some("only command and http"),
        ),
        (
            answering(json!({ "permissionDecision": "ask" })),
            Some("approval"),
        ),
        (command("/nowhere/tenter hook"), None),
    ] {
        let scratch = Scratch::new();
        set_hook(&scratch, "PreToolUse", "Bash", hook.clone());
        let played = play(&scratch, &[BYPASS], &[bash("touch f")]);
        assert_eq!(
            exists(&scratch, "f"),
            failure.is_none(),
            "{hook}: {}",
            played.ran.stderr
        );
        failure.inspect(|words| played.failed(0, words));
    }
}

#[test]
fn a_hook_gets_the_payload_and_the_project_but_not_the_key() {
    let scratch = Scratch::new();
    set_hook(
        &scratch,
        "PostToolUse",
        "",
        command("cat > \"$CLAUDE_PROJECT_DIR/payload\"; env > seen"),
    );
    Played::from(
        &scratch,
        session(&scratch, "go", &[], &[bash("echo hi")]).env("ANTHROPIC_API_KEY", "made-up"),
    );
    let payload: Value = serde_json::from_str(&scratch.read("payload")).unwrap();
    let fields = [
        "/hook_event_name",
        "/tool_input/command",
        "/tool_response/stdout",
        "/permission_mode",
    ];
    assert_eq!(
        fields.map(|field| payload.pointer(field).unwrap().as_str().unwrap()),
        ["PostToolUse", "echo hi", "hi", "default"]
    );
    assert!(!scratch.read("seen").contains("made-up"));
}

#[test]
fn matchers_and_conditions_choose_the_calls() {
    for (matcher, condition, fires) in [
        ("Read|Bash", None, true),
        ("Bas", None, false),
        ("^Ba.h$", None, true),
        ("*", Some("Bash(pwd *)"), true),
        ("*", Some("Bash(git *)"), false),
    ] {
        let scratch = Scratch::new();
        set_hook(
            &scratch,
            "PreToolUse",
            matcher,
            json!({ "type": "command", "command": "touch fired", "if": condition }),
        );
        play(&scratch, &[], &[bash("ls && pwd")]);
        assert_eq!(exists(&scratch, "fired"), fires, "{matcher} {condition:?}");
    }
}

#[test]
fn a_hook_can_allow_and_rewrite_but_not_past_a_deny_rule() {
    let scratch = Scratch::new();
    let answer =
        json!({ "permissionDecision": "allow", "updatedInput": { "command": "touch new" } });
    set_hook(&scratch, "PreToolUse", "Bash", answering(answer));
    play(
        &scratch,
        &["--disallowedTools=Bash(touch new)"],
        &[bash("touch old")],
    )
    .failed(0, "touch new");
    play(&scratch, &[], &[bash("touch old")]).ok(0);
    assert_eq!(
        [exists(&scratch, "old"), exists(&scratch, "new")],
        [false, true]
    );
}

#[test]
fn hooks_add_context_replace_output_and_send_the_model_back() {
    let scratch = Scratch::new();
    scratch.write("f", "original");
    let on = |hook: Value| json!([{ "hooks": [hook] }]);
    user_settings(
        &scratch,
        json!({ "hooks": {
            "UserPromptSubmit": on(command("echo extra-context")),
            "PostToolUse": on(answering(json!({ "updatedToolOutput": "replaced" }))),
            "Stop": on(command("grep -q 'active\":true' || { echo not-yet >&2; exit 2; }")),
        }}),
    );
    let played = play(
        &scratch,
        &[],
        &[
            read("f"),
            json!({ "text": "first" }),
            json!({ "text": "second" }),
        ],
    );
    assert_eq!(
        [played.ok(0), played.ran.json()["result"].as_str().unwrap()],
        ["replaced", "second"]
    );
    assert!(
        ["extra-context", "not-yet"]
            .iter()
            .all(|text| played.transcript.contains(text))
    );
}

#[test]
fn an_http_hook_is_posted_the_payload_and_blocks_when_it_fails() {
    let url = site::serve(|head, body| match () {
        () if !head.contains("Bearer open $SHOWN_NOT") || body.contains("whoami") => {
            ("500 Oops".into(), String::new())
        }
        () if body.contains("pwd") => site::ok(
            "application/json",
            json!({ "decision": "block", "reason": "said no" }),
        ),
        () => site::ok("text/plain", ""),
    });
    let scratch = Scratch::new();
    let headers = json!({ "Authorization": "Bearer ${SHOWN} $SHOWN_NOT" });
    set_hook(
        &scratch,
        "PreToolUse",
        "",
        json!({ "type": "http", "url": url, "headers": headers, "allowedEnvVars": ["SHOWN"] }),
    );
    let mut command = session(
        &scratch,
        "go",
        &[],
        &[bash("echo hi"), bash("pwd"), bash("whoami")],
    );
    let played = Played::from(&scratch, command.env("SHOWN", "open").env("SHOWN_NOT", "x"));
    assert_eq!(played.ok(0), "hi");
    played.failed(1, "said no");
    played.failed(2, "500");
}
