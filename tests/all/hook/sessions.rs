//! What hook processes remember between them: continuations, the project and notices.

use serde_json::json;

use super::*;

fn nagging() -> Scratch {
    with_puppet("stop = [['', 'more', 'go on']]\nsubagent-stop = [['', 'more', 'go on']]")
}

fn sent_back(scratch: &Scratch, stop: &Value) -> bool {
    let ran = send(scratch, stop).ok();
    !ran.stdout.is_empty()
        && (ran.json()["decision"] == "block" || ran.json()["followup_message"].is_string())
}

/// How often in ten tries the stop is sent back, with these events between the tries.
fn continuations(scratch: &Scratch, stop: &Value, between: &[Value]) -> usize {
    let try_once = |_: &u32| {
        between
            .iter()
            .for_each(|event| drop(send(scratch, event).ok()));
        sent_back(scratch, stop)
    };
    (0..10).filter(try_once).count()
}

#[test]
fn every_agent_is_sent_back_eight_times_at_most() {
    let scratch = nagging();
    for name in [
        "claude-code/Stop",
        "claude-code/SubagentStop",
        "codex/Stop",
        "gemini/AfterAgent",
        "cursor/stop",
        "copilot/agentStop",
    ] {
        assert_eq!(
            continuations(&scratch, &payload(&scratch, name), &[]),
            8,
            "{name}"
        );
    }
    hook(&scratch, "codex/Stop")
        .ok()
        .says(&["systemMessage", "sent back 8 times"]);
}

#[test]
fn a_persons_prompt_resets_the_count_and_a_tool_call_or_an_echoed_reason_does_not() {
    let scratch = nagging();
    let (stop, prompt) = (
        payload(&scratch, "gemini/AfterAgent"),
        payload(&scratch, "gemini/BeforeAgent"),
    );
    let mut echo = prompt.clone();
    echo["prompt"] = json!("puppet-001 (more): go on");
    assert_eq!(
        continuations(&scratch, &stop, &[echo, payload(&scratch, GEMINI_CALL)]),
        8
    );
    assert_silent(&send(&scratch, &prompt));
    assert!(sent_back(&scratch, &stop));
}

#[test]
fn another_session_or_a_new_turn_has_a_count_of_its_own() {
    let scratch = nagging();
    let stop = payload(&scratch, "codex/Stop");
    assert_eq!(continuations(&scratch, &stop, &[]), 8);
    let with = |key: &str, active: bool| {
        let mut stop = stop.clone();
        (stop[key], stop["stop_hook_active"]) = (json!("another"), json!(active));
        sent_back(&scratch, &stop)
    };
    assert!(!with("turn_id", true));
    assert!(with("session_id", true) && with("turn_id", false));
}

#[test]
fn a_turn_ends_if_its_continuations_cannot_be_counted() {
    let scratch = nagging();
    scratch.check(&["true"]);
    scratch.write(
        scratch.home.join(".local/state/tenter/sessions"),
        "in the way",
    );
    let reply = hook(&scratch, "codex/Stop").ok().json();
    assert_eq!(reply.get("decision"), None);
    assert!(reply["systemMessage"].as_str().unwrap().contains("go on"));
}

fn guarded_project() -> Scratch {
    let scratch = Scratch::new();
    scratch.write(
        ".tenter/plugins/no-sudo.wasm",
        crate::harness::plugin("no-sudo-rust"),
    );
    scratch
}

#[test]
fn leaving_the_project_loses_none_of_its_guards() {
    let scratch = guarded_project();
    let mut call = payload(&scratch, CODEX_CALL);
    send(&scratch, &call).ok();
    call["cwd"] = json!(scratch.root.join("elsewhere"));
    call["tool_input"]["command"] = json!("sudo true");
    assert_denied(&send(&scratch, &call), "no-sudo");
    call["session_id"] = json!("began elsewhere");
    assert!(!send(&scratch, &call).stderr.contains("no-sudo"));
}

#[test]
fn only_the_agents_own_variable_names_the_project() {
    let scratch = guarded_project();
    let from_elsewhere = |name| {
        let mut call = payload(&scratch, name);
        call["cwd"] = json!(scratch.root.join("elsewhere"));
        call["tool_input"]["command"] = json!("sudo true");
        let mut command = scratch.tenter(&["hook"]);
        Ran::from(
            command.env("CLAUDE_PROJECT_DIR", scratch.project.join("src")),
            call.to_string(),
        )
    };
    assert_denied(&from_elsewhere(CLAUDE_CALL), "no-sudo");
    assert!(!from_elsewhere(CODEX_CALL).stderr.contains("no-sudo"));
}

#[test]
fn a_plugin_serves_from_the_next_call_and_is_announced_once_where_it_will_be_seen() {
    let scratch = Scratch::new();
    assert_silent(&hook(&scratch, CLAUDE_CALL));
    let file = scratch.install("puppet-001", puppet(1));
    scratch.configure("[plugin.puppet-001.settings]\npre = [['hello', 'deny', 'no']]");
    assert_denied(&hook(&scratch, CLAUDE_CALL), "puppet-001");
    assert_silent(&hook(&scratch, "claude-code/SessionEnd"));
    let message = |ran: Ran| {
        ran.ok().json()["systemMessage"]
            .as_str()
            .unwrap()
            .to_owned()
    };
    assert!(message(hook(&scratch, "codex/Stop")).contains("plugin puppet-001 loaded"));
    assert_silent(&hook(&scratch, "claude-code/Stop"));

    fs::remove_file(file).unwrap();
    assert!(message(hook(&scratch, CLAUDE_CALL)).contains("plugin puppet-001 unloaded"));
    assert_silent(&hook(&scratch, CLAUDE_CALL));
}
