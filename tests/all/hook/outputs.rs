//! A replaced or withheld output, in the shape that each agent demands.

use serde_json::json;

use super::*;

const SECRET: &str = "T0K3N-4711-0815";

fn replacing() -> Scratch {
    with_puppet(&format!(r#"post = [["{SECRET}", "replace", "[hidden]"]]"#))
}

/// `value` with every text emptied, so that only its shape is left.
fn shape(value: &Value) -> Value {
    match value {
        Value::String(_) => json!(""),
        Value::Number(_) => json!(0),
        Value::Array(items) => items.iter().map(shape).collect(),
        Value::Object(fields) => fields
            .iter()
            .map(|(key, value)| (key.clone(), shape(value)))
            .collect(),
        other => other.clone(),
    }
}

#[test]
fn claude_code_gets_a_replacement_in_the_tools_own_shape_with_nothing_left_behind() {
    let scratch = replacing();
    for (tool, place) in [
        ("Bash", "/stdout"),
        ("Bash", "/stderr"),
        ("Read", "/file/content"),
        ("Edit", "/structuredPatch/0/lines/0"),
        ("Grep", "/content"),
        ("Agent", "/content/0/text"),
        ("mcp__demo__echo", "/0/text"),
    ] {
        let mut event = payload(&scratch, &format!("claude-code/PostToolUse-{tool}"));
        *event["tool_response"].pointer_mut(place).unwrap() = json!(format!("key {SECRET}"));
        let ran = send(&scratch, &event).ok();
        assert!(
            ran.stdout.contains("[hidden]") && !ran.stdout.contains(SECRET),
            "{ran:#?}"
        );
        let replaced = &ran.json()["hookSpecificOutput"]["updatedToolOutput"];
        assert_eq!(shape(replaced), shape(&event["tool_response"]), "{tool}");
    }
}

#[test]
fn an_unknown_tools_response_keeps_its_shape_and_the_words_of_its_schema() {
    let scratch = replacing();
    let mut event = payload(&scratch, "claude-code/PostToolUse-Bash");
    event["tool_name"] = json!("Novel");
    event["tool_response"] =
        json!({ "status": "done", "rows": [{ "n": 1, "cell": SECRET }], "note": "x" });
    assert_eq!(
        send(&scratch, &event).ok().json()["hookSpecificOutput"]["updatedToolOutput"],
        json!({ "status": "done", "rows": [{ "n": 1, "cell": "[hidden]" }], "note": "" })
    );
}

#[test]
fn the_other_agents_get_a_replacement_in_their_own_ways() {
    let scratch = replacing();
    let result = json!({ "content": [{ "type": "text", "text": SECRET }] }).to_string();
    for (name, place, secret, answer) in [
        (
            "codex/PostToolUse-Bash",
            "/tool_response",
            SECRET,
            "/reason",
        ),
        (
            "codex/PostToolUse-mcp__demo__echo",
            "/tool_response/content/0/text",
            SECRET,
            "/reason",
        ),
        (
            "gemini/AfterTool-run_shell_command",
            "/tool_response/llmContent",
            SECRET,
            "/reason",
        ),
        (
            "gemini/AfterTool-mcp_demo_echo",
            "/tool_response/llmContent/0/text",
            SECRET,
            "/reason",
        ),
        (
            "cursor/postToolUse",
            "/tool_output",
            &result,
            "/updated_mcp_tool_output/content/0/text",
        ),
        (
            "copilot/postToolUse",
            "/toolResult/textResultForLlm",
            SECRET,
            "/modifiedResult/textResultForLlm",
        ),
    ] {
        let mut event = payload(&scratch, name);
        *event.pointer_mut(place).unwrap() = json!(secret);
        let reply = send(&scratch, &event).ok().json();
        assert!(
            reply
                .pointer(answer)
                .unwrap()
                .as_str()
                .unwrap()
                .ends_with("[hidden]"),
            "{name}"
        );
        assert_eq!(reply["decision"] == "block", answer == "/reason");
    }
}

#[test]
fn a_blank_replacement_is_not_taken_for_none() {
    let scratch = with_puppet(r#"post = [["hello", "replace", ""]]"#);
    assert_eq!(
        hook(&scratch, "codex/PostToolUse-Bash").json()["reason"],
        "(no output)"
    );
}

#[test]
fn a_guard_that_crashes_after_a_tool_withholds_the_output_and_exits_with_0() {
    let scratch = with_puppet(r#"post = [["alpha", "panic", "boom"]]"#);
    let reply = hook(&scratch, "claude-code/PostToolUse-Read").ok().json();
    let content = reply["hookSpecificOutput"]["updatedToolOutput"]["file"]["content"]
        .as_str()
        .unwrap();
    assert!(content.starts_with("[Output withheld by puppet-001") && !content.contains("alpha"));
}

#[test]
fn feedback_leaves_the_output_in_place() {
    let scratch = with_puppet(r#"post = [["hello", "feedback", "mind this"]]"#);
    for name in [
        "claude-code/PostToolUse-Bash",
        "codex/PostToolUse-Bash",
        "gemini/AfterTool-run_shell_command",
    ] {
        let event = payload(&scratch, name);
        let specific = json!({ "hookEventName": event["hook_event_name"], "additionalContext": "puppet-001 (feedback): mind this" });
        assert_eq!(
            send(&scratch, &event).ok().json(),
            json!({ "hookSpecificOutput": specific })
        );
    }
}

#[test]
fn the_person_is_warned_when_the_agent_will_not_let_an_output_be_hidden() {
    let scratch = with_puppet(r#"post = [["oops", "replace", "[hidden]"]]"#);
    let reply = hook(&scratch, "claude-code/PostToolUseFailure-Bash")
        .ok()
        .json();
    assert!(reply["systemMessage"].as_str().unwrap().contains("exposed"));
    assert_eq!(reply["hookSpecificOutput"].get("updatedToolOutput"), None);
}

#[test]
fn an_output_cut_in_the_middle_of_an_emoji_is_still_judged() {
    let scratch = replacing();
    let mut event = payload(&scratch, "claude-code/PostToolUse-Bash");
    event["tool_response"]["stdout"] = json!(format!("{SECRET} CUT"));
    let ran = Ran::from(
        &mut scratch.tenter(&["hook"]),
        event.to_string().replace("CUT", r"\ud83d"),
    );
    assert_eq!(
        ran.ok().json()["hookSpecificOutput"]["updatedToolOutput"]["stdout"],
        "[hidden]"
    );
}
