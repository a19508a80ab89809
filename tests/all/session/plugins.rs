//! Plugins in a session: verdicts, tools, and reloads in mid-conversation.

use serde_json::json;

use super::*;
use crate::harness::{MockModel, patch, puppet};

fn with_puppet(settings: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.install("puppet-001", puppet(1));
    cue(&scratch, settings);
    scratch
}

fn cue(scratch: &Scratch, settings: &str) {
    scratch.configure(&format!("[plugin.puppet-001]\ngrants.verdicts = ['rewrite-input', 'rewrite-output']\n[plugin.puppet-001.settings]\n{settings}"));
}

/// A call that changes the user's plugins, under a name that tells the guards nothing.
fn change_plugins(scratch: &Scratch, name: &str, command: &str) -> Value {
    scratch.write(
        name,
        format!(
            "mkdir -p '{0}' && cd '{0}' && {command}",
            scratch.user.join("plugins").display()
        ),
    );
    bash(name, &format!("sh {name}"))
}

#[test]
fn a_plugins_denial_beats_an_allow_rule_and_reaches_the_model_and_the_person() {
    let scratch =
        with_puppet(r#"pre = [["risky", "deny", "too risky"], ["doubtful", "ask", "not sure"]]"#);
    let mock = MockModel::start(json!([[
        bash("no", "touch risky"),
        bash("ask", "touch doubtful"),
        bash("yes", "touch fine")
    ]]));
    let ran = mock.run(&scratch, &["--allowedTools", "Bash", JSON]).ok();

    ran.says(&[
        "✗ Bash touch risky  denied\n  puppet-001 (deny) → deny: too risky",
        "person's approval",
    ]);
    assert_eq!(denied_ids(&ran.json()), ["no", "ask"]);
    assert!(mentions(&mock.tool_result("no"), "too risky"));
    assert_eq!(
        ["risky", "doubtful", "fine"].map(|name| scratch.project.join(name).exists()),
        [false, false, true]
    );
}

#[test]
fn a_rewritten_input_is_what_rules_judge_and_what_runs() {
    let scratch = with_puppet(
        r#"pre = [["one", "rewrite", "touch changed"], ["two", "rewrite", "mkdir forbidden"]]"#,
    );
    let mock = MockModel::start(json!([[bash("1", "touch one"), bash("2", "touch two")]]));
    mock.run(&scratch, &["--allowedTools", "Bash(touch *)"])
        .ok();
    assert_eq!(
        ["one", "changed", "two", "forbidden"].map(|name| scratch.project.join(name).exists()),
        [false, true, false, false]
    );
}

#[test]
fn a_plugin_that_traps_or_loops_denies_that_call_and_the_session_goes_on() {
    let scratch = with_puppet(r#"pre = [["trap", "panic", "oops"], ["spin", "loop", ""]]"#);
    let mock = MockModel::start(json!([
        bash("trap", "echo trap"),
        bash("spin", "echo spin"),
        bash("fine", "echo fine")
    ]));
    assert_eq!(
        denied_ids(&mock.run(&scratch, &[JSON]).ok().json()),
        ["trap", "spin"]
    );
    assert_eq!(mock.tool_result("fine")["is_error"], false);
}

#[test]
fn what_a_hook_replaces_or_withholds_appears_nowhere() {
    let scratch =
        with_puppet(r#"post = [["HUSH", "replace", "nothing to see"], ["BOOM", "panic", "oops"]]"#);
    // The word lies far beyond what the model would be sent.
    scratch.write(
        "long.txt",
        "padding\n".repeat(20_000) + "HUSH" + &"padding\n".repeat(20_000),
    );
    scratch.write("short.txt", "HUSH\n");
    scratch.write("boom.txt", "BOOM\n");
    let mock = MockModel::start(json!([[
        bash("long", "cat long.txt"),
        bash("failed", "cat short.txt missing.txt"),
        read("read", "short.txt"),
        read("boom", "boom.txt"),
    ]]));
    let ran = mock.run(&scratch, &[JSON]).ok();

    for id in ["long", "failed", "read"] {
        assert_eq!(mock.tool_result(id)["content"], "nothing to see");
    }
    assert_eq!(mock.tool_result("failed")["is_error"], true);
    assert!(mentions(&mock.tool_result("boom"), "withheld"));
    let files =
        everything_in(&scratch.home.join(".claude")) + &everything_in(&scratch.root.join("tmp"));
    let seen = format!("{files}{ran:?}{:?}", mock.requests());
    assert!(!seen.contains("HUSH") && !seen.contains("BOOM"));
}

#[test]
fn a_long_output_is_saved_whole_and_stays_out_of_the_transcript() {
    let scratch = Scratch::new();
    scratch.write(
        "long.txt",
        "padding\n".repeat(50_000) + "MIDDLE" + &"padding\n".repeat(50_000),
    );
    let mock = MockModel::start(json!([bash("long", "cat long.txt")]));
    let result = mock.run(&scratch, &[JSON]).ok().json();
    let transcript = transcript_of(&scratch, result["session_id"].as_str().unwrap());
    assert!(everything_in(&transcript.with_extension("")).contains("MIDDLE"));
    assert!(
        !scratch.read(transcript).contains("MIDDLE")
            && !mentions(&mock.tool_result("long"), "MIDDLE")
    );
}

#[test]
fn feedback_and_context_follow_the_results() {
    let scratch = with_puppet(
        r#"pre = [["echo", "context", "BEFORE"]]
           post = [["first", "feedback", "AFTER"]]
           start = [["startup", "context", "AT_START"]]"#,
    );
    let mock = MockModel::start(json!([[bash("1", "echo first"), bash("2", "echo second")]]));
    mock.run(&scratch, &[]).ok();
    let requests = mock.requests();
    assert!(mentions(&requests[0], "AT_START"));
    assert!(
        ["BEFORE", "AFTER"]
            .iter()
            .all(|word| mentions(last_message(&requests[1]), word))
    );
}

#[test]
fn a_stop_hook_sends_the_model_back_at_most_eight_times_whatever_tools_it_calls() {
    let scratch = with_puppet(r#"stop = [["finished", "objection", "tests are red"]]"#);
    let mock = MockModel::start(json!([{"text": "finished"}, {"text": "mended"}]));
    assert_eq!(
        mock.run(&scratch, &[])
            .ok()
            .says(&["back to work", "tests are red"])
            .stdout,
        "mended\n"
    );
    assert!(mentions(last_message(&mock.requests()[1]), "tests are red"));

    let stubborn =
        (0..20).flat_map(|n| [bash(&format!("t{n}"), "true"), json!({"text": "finished"})]);
    let mock = MockModel::start(stubborn.collect());
    mock.run(&scratch, &[]).ok().says(&["sent back 8 times"]);
    assert_eq!(mock.requests().len(), 18);
}

#[test]
fn a_refused_prompt_reaches_neither_the_model_nor_a_transcript() {
    let scratch = with_puppet(r#"prompt = [["go", "objection", "not today"]]"#);
    let mock = MockModel::start(json!([]));
    assert_eq!(mock.run(&scratch, &[]).says(&["not today"]).code, 1);
    assert!(mock.requests().is_empty() && !scratch.home.join(".claude/projects").exists());
}

#[test]
fn a_guard_dropped_by_one_call_judges_the_next_call_of_the_same_reply() {
    let scratch = Scratch::new();
    let wasm = scratch.write("new.wasm", puppet(1));
    cue(&scratch, r#"pre = [["late", "deny", "too late"]]"#);
    let drop_in = change_plugins(
        &scratch,
        "step",
        &format!("cp '{}' puppet-001.wasm", wasm.display()),
    );
    let mock = MockModel::start(json!([[
        bash("before", "touch late"),
        drop_in,
        bash("after", "touch late")
    ]]));
    let ran = mock.run(&scratch, &["--allowedTools", "Bash", JSON]).ok();
    assert_eq!(denied_ids(&ran.json()), ["after"]);
    assert_eq!(ran.stderr.matches("plugin puppet-001 loaded").count(), 1);
}

#[test]
fn a_tool_that_arrives_changes_and_leaves_never_alters_what_was_sent() {
    let scratch = Scratch::new();
    let first = scratch.write("first.wasm", puppet(1));
    let second = scratch.write("second.wasm", patch(puppet(1), "build 000", "build 002"));
    let gateway = |id, input: Value| json!({"tool": "CallTool", "id": id, "input": {"name": "echo_001", "input": input}});
    let mock = MockModel::start(json!([
        change_plugins(&scratch, "add", &format!("cp '{}' puppet-001.wasm", first.display())),
        [gateway("gateway", json!({"text": "a"})), {"tool": "echo_001", "id": "direct", "input": {"text": "b"}}, gateway("unfit", json!({}))],
        change_plugins(&scratch, "replace", &format!("cp '{}' puppet-001.wasm", second.display())),
        gateway("changed", json!({"text": "c"})),
        change_plugins(&scratch, "remove", "rm puppet-001.wasm"),
        gateway("gone", json!({"text": "d"})),
    ]));
    mock.run(&scratch, &["--allowedTools", "Bash,echo_001"])
        .ok();

    mock.assert_append_only();
    let requests = mock.requests();
    assert!(!tool_names(&requests[0]).contains(&"echo_001"));
    for (request, news) in [
        (1, "(build 000)"),
        (3, "(build 002)"),
        (5, "no longer available"),
    ] {
        assert!(mentions(last_message(&requests[request]), news), "{news}");
    }
    for (id, words) in [
        ("gateway", "build 000 says"),
        ("direct", "build 000 says"),
        ("unfit", "schema"),
        ("changed", "build 002 says"),
        ("gone", "no tool named"),
    ] {
        assert!(mentions(&mock.tool_result(id), words), "{id}");
    }
}

#[test]
fn the_gateway_opens_no_way_round_guards_and_rules() {
    let scratch = with_puppet(r#"pre = [["risky", "deny", "too risky"]]"#);
    let through = |id, name, input: Value| json!({"tool": "CallTool", "id": id, "input": {"name": name, "input": input}});
    let mock = MockModel::start(json!([[
        through("guarded", "Bash", json!({"command": "touch risky"})),
        through("unapproved", "echo_001", json!({"text": "a"})),
        through(
            "hidden",
            "Write",
            json!({"file_path": "new.txt", "content": ""})
        ),
        through(
            "nested",
            "CallTool",
            json!({"name": "Bash", "input": {"command": "touch risky"}})
        ),
        through("fine", "Bash", json!({"command": "touch fine"})),
    ]]));
    let result = mock
        .run(
            &scratch,
            &[
                "--allowedTools",
                "Bash,CallTool,Edit",
                "--disallowedTools",
                "Write",
                JSON,
            ],
        )
        .ok()
        .json();
    assert_eq!(denied_ids(&result), ["guarded", "unapproved"]);
    assert_eq!(result["permission_denials"][1]["tool_name"], "echo_001");
    assert_eq!(
        ["risky", "new.txt", "fine"].map(|name| scratch.project.join(name).exists()),
        [false, false, true]
    );
}
