//! What is sent to the Messages API, and what is made of its answers.

use serde_json::json;

use super::*;
use crate::harness::{MockModel, Ran};

fn at_once(status: u16) -> Value {
    json!({"status": status, "message": "scripted fault", "headers": {"retry-after-ms": "1"}})
}

#[test]
fn a_session_runs_several_calls_of_one_reply_and_sends_thinking_back_unchanged() {
    let scratch = Scratch::new();
    scratch.write("a.txt", "안녕\n");
    let hidden = json!({"type": "redacted_thinking", "data": "opaque"});
    let mock = MockModel::start(json!([
        [{"thinking": ""}, {"block": hidden}, {"text": "Looking."}, read("r", "a.txt"), bash("b", "touch made")],
        {"text": "All done."},
    ]));
    let ran = mock
        .run(
            &scratch,
            &[
                "--allowedTools",
                "Bash(touch *)",
                "--model",
                "sonnet",
                "--effort",
                "low",
            ],
        )
        .ok();

    assert_eq!(ran.stdout, "All done.\n");
    assert!(scratch.project.join("made").exists());
    assert!(mentions(&mock.tool_result("r"), "안녕"));
    let last = mock.received().pop().unwrap();
    let thought = json!({"type": "thinking", "thinking": "", "signature": "signature_1"});
    assert_eq!(
        last.body["messages"][1]["content"].as_array().unwrap()[..2],
        [thought, hidden]
    );
    assert_eq!(
        (&last.body["model"], &last.body["output_config"]),
        (&json!("claude-sonnet-5-6"), &json!({"effort": "low"}))
    );
    assert_eq!(
        (
            &*last.headers["x-api-key"],
            &*last.headers["anthropic-version"]
        ),
        ("made-up-key", "2023-06-01")
    );
    mock.assert_append_only();
}

#[test]
fn the_cache_is_marked_at_the_system_prompt_and_at_the_last_block_only() {
    let mock = MockModel::start(json!([bash("a", "true"), bash("b", "true")]));
    mock.run(&Scratch::new(), &[]).ok();
    for request in mock.requests() {
        assert_eq!(request.to_string().matches("cache_control").count(), 2);
        assert_eq!(request["system"][0]["cache_control"]["type"], "ephemeral");
        assert_eq!(
            last_message(&request)["content"]
                .as_array()
                .unwrap()
                .last()
                .unwrap()["cache_control"]["type"],
            "ephemeral"
        );
    }
}

#[test]
fn passing_faults_are_retried_and_a_broken_reply_runs_nothing() {
    let scratch = Scratch::new();
    let broken = |fault| json!({"tool": "Bash", "input": {"command": "touch early"}, "fault": fault, "message": "busy"});
    let mock = MockModel::start(
        json!([broken("error"), broken("cut"), at_once(529), at_once(429), {"text": "recovered"}]),
    );
    let ran = mock.run(&scratch, &["--allowedTools", "Bash"]).ok();

    ran.says(&["retry 1 of 10", "retry 4 of 10", "recovered"]);
    assert!(!scratch.project.join("early").exists());
    assert!(
        mock.requests()
            .iter()
            .all(|request| *request == mock.requests()[0])
    );
}

#[test]
fn lasting_faults_are_not_retried() {
    let scratch = Scratch::new();
    let elsewhere = MockModel::start(json!([]));
    for (status, headers, mend) in [
        (400, json!({"request-id": "req_7"}), "req_7"),
        (401, json!({}), "check ANTHROPIC_API_KEY"),
        (404, json!({}), "check --model"),
        (500, json!({"x-should-retry": "false"}), "500"),
        (429, json!({"retry-after": "86400"}), "429"),
        (
            307,
            json!({"location": format!("{}/v1/messages", elsewhere.url())}),
            "redirects are not followed",
        ),
    ] {
        let mock =
            MockModel::start(json!([{"status": status, "message": "no", "headers": headers}]));
        let ran = mock.run(&scratch, &[JSON]);
        let result = ran.says(&[mend]).json();
        assert_eq!(
            (ran.code, &result["is_error"], &result["api_error_status"]),
            (1, &json!(true), &json!(status))
        );
        assert_eq!(mock.requests().len(), 1);
    }
    assert!(elsewhere.requests().is_empty());
}

#[test]
fn retries_run_out() {
    let mock = MockModel::start(vec![at_once(500); 20].into());
    assert_eq!(mock.run(&Scratch::new(), &[]).code, 1);
    assert_eq!(mock.requests().len(), 11);
}

#[test]
fn the_fallback_model_takes_a_request_that_stays_overloaded() {
    let mock = MockModel::start(vec![at_once(529); 3].into());
    let result = mock
        .run(&Scratch::new(), &["--fallback-model", "sonnet", JSON])
        .ok()
        .json();
    assert_eq!(mock.requests()[2]["model"], "claude-opus-5-6");
    assert_eq!(
        result["modelUsage"]
            .as_object()
            .unwrap()
            .keys()
            .collect::<Vec<_>>(),
        ["claude-sonnet-5-6"]
    );
}

#[test]
fn a_reply_that_is_cut_off_is_continued_and_its_last_call_never_runs() {
    let scratch = Scratch::new();
    let mock = MockModel::start(json!([
        {"tool": "Bash", "id": "cut", "input": {"command": "touch half"}, "stop_reason": "max_tokens"},
        {"text": "first half, ", "stop_reason": "max_tokens"},
        {"text": "second half"},
    ]));
    assert_eq!(
        mock.run(&scratch, &["--allowedTools", "Bash"]).ok().stdout,
        "first half, second half\n"
    );
    assert!(!scratch.project.join("half").exists());
    assert_eq!(mock.tool_result("cut")["is_error"], true);

    let endless =
        MockModel::start(vec![json!({"text": "and", "stop_reason": "max_tokens"}); 9].into());
    assert_eq!(
        endless.run(&scratch, &[JSON]).json()["subtype"],
        "error_during_execution"
    );
    assert_eq!(endless.requests().len(), 4);
}

#[test]
fn each_other_stop_reason_is_obeyed() {
    let scratch = Scratch::new();
    let call =
        |reason| json!({"tool": "Bash", "input": {"command": "touch made"}, "stop_reason": reason});
    for (first, code, requests) in [
        (call("refusal"), 1, 1),
        (call("schema_enforcement_failed"), 0, 2),
        (json!({"text": "wait", "stop_reason": "pause_turn"}), 0, 2),
        (json!({"text": "end", "stop_reason": "stop_sequence"}), 0, 1),
        (
            json!({"text": "end", "stop_reason": "not_invented_yet"}),
            0,
            1,
        ),
        (json!({"text": ""}), 0, 2),
        // A summary comes between the two.
        (
            json!({"text": "full", "stop_reason": "model_context_window_exceeded"}),
            0,
            3,
        ),
    ] {
        let mock = MockModel::start(json!([first]));
        let ran = mock.run(&scratch, &["--allowedTools", "Bash"]);
        assert_eq!(
            (ran.code, mock.requests().len()),
            (code, requests),
            "{first}: {ran:?}"
        );
    }
    assert!(!scratch.project.join("made").exists());
}

#[test]
fn a_missing_key_says_what_works_without_one() {
    let ran = Scratch::new().run(&["-p", "go"]);
    assert_eq!(
        ran.says(&["ANTHROPIC_API_KEY is not set", "--script", "tenter check"])
            .code,
        1
    );
}

#[test]
fn another_provider_is_refused_before_any_request() {
    let (scratch, mock) = (Scratch::new(), MockModel::start(json!([])));
    let run = |name, value| Ran::from(mock.command(&scratch, &["-p", "go"]).env(name, value), "");
    for name in [
        "CLAUDE_CODE_USE_BEDROCK",
        "CLAUDE_CODE_USE_VERTEX",
        "CLAUDE_CODE_USE_FOUNDRY",
    ] {
        assert_eq!(run(name, "1").says(&[name, "no request was sent"]).code, 1);
    }
    scratch.write(
        scratch.home.join(".claude/settings.json"),
        r#"{"env": {"CLAUDE_CODE_USE_VERTEX": "true"}}"#,
    );
    assert_eq!(
        mock.run(&scratch, &[])
            .says(&["CLAUDE_CODE_USE_VERTEX"])
            .code,
        1
    );
    assert!(mock.requests().is_empty());

    scratch.write(scratch.home.join(".claude/settings.json"), "{}");
    run("CLAUDE_CODE_USE_BEDROCK", "0").ok();
}

#[test]
fn a_token_and_custom_headers_are_sent() {
    let mock = MockModel::start(json!([]));
    let scratch = Scratch::new();
    let mut command = mock.command(&scratch, &["-p", "go", "--betas", "one,two"]);
    command
        .env("ANTHROPIC_AUTH_TOKEN", "made-up-token\r\n")
        .env("ANTHROPIC_CUSTOM_HEADERS", "X-Team: red\nX-Desk: 4");
    Ran::from(&mut command, "").ok();
    let headers = &mock.received()[0].headers;
    let sent =
        ["authorization", "x-team", "x-desk", "anthropic-beta"].map(|name| headers[name].as_str());
    assert_eq!(sent, ["Bearer made-up-token", "red", "4", "one,two"]);
    assert!(!headers.contains_key("x-api-key"));
}
