//! Whatever goes wrong blocks, with its cause, and never keeps a turn from ending.

use std::process::Stdio;

use serde_json::json;

use super::*;

fn feed(scratch: &Scratch, args: &[&str], input: impl AsRef<[u8]>) -> Ran {
    Ran::from(&mut scratch.tenter(&[&["hook"], args].concat()), input)
}

fn torn(scratch: &Scratch, name: &str, before: &str) -> String {
    let json = payload(scratch, name).to_string();
    json[..json.rfind(before).unwrap()].to_owned()
}

#[test]
fn input_that_cannot_be_judged_blocks_with_the_cause() {
    let scratch = Scratch::new();
    let call = r#"{"hook_event_name": "PreToolUse", "tool_name": "Bash""#;
    for (input, cause) in [
        (String::new(), "is empty"),
        ("[]".to_owned(), "not one whole JSON object"),
        ("{}".to_owned(), "`hook_event_name`"),
        (format!("{call}}}"), "`tool_input`"),
        (
            format!(r#"{call}, "tool_input": "rm -rf ~"}}"#),
            "`tool_input`",
        ),
        (
            format!(r#"{call}, "tool_input": {}"#, "[".repeat(100_000)),
            "recursion limit",
        ),
        (
            torn(&scratch, CLAUDE_CALL, "hello"),
            "not one whole JSON object",
        ),
        (
            format!(
                r#"{call}, "tool_input": {{"command": "{}"}}}}"#,
                "x".repeat(65 << 20)
            ),
            "limit of 64 MiB",
        ),
        (
            r#"{"tool_input": {"hook_event_name": "Stop"}, "#.to_owned(),
            "not one whole JSON object",
        ),
    ] {
        let ran = feed(&scratch, &[], input);
        assert_denied(&ran, cause);
        assert_eq!(ran.json()["decision"], "block");
    }
}

#[test]
fn a_byte_order_mark_and_crlf_change_nothing() {
    let scratch = Scratch::new();
    let json = format!("\u{feff}{:#}\n", payload(&scratch, CLAUDE_CALL)).replace('\n', "\r\n");
    assert_silent(&feed(&scratch, &[], json));
}

#[test]
fn a_torn_output_is_withheld() {
    let scratch = Scratch::new();
    let reply = |name, before| {
        feed(&scratch, &[], torn(&scratch, name, before))
            .ok()
            .json()
    };
    let bash = reply("claude-code/PostToolUse-Bash", "hello");
    assert!(
        bash["hookSpecificOutput"]["updatedToolOutput"]["stdout"]
            .as_str()
            .unwrap()
            .contains("withheld")
    );
    assert_eq!(
        reply("claude-code/PostToolUse-Grep", "alpha")["continue"],
        false
    );
    assert_eq!(
        reply("codex/PostToolUse-Bash", "hello")["decision"],
        "block"
    );
}

#[test]
fn nothing_that_goes_wrong_at_a_stop_sends_the_agent_back() {
    let scratch = with_puppet(r#"stop = [["crash", "panic", "boom"], ["hang", "sleep", "4000"]]"#);
    let stop = |message: &str| {
        let mut stop = payload(&scratch, "codex/Stop");
        stop["last_assistant_message"] = json!(message);
        stop.to_string()
    };
    for (ran, cause) in [
        (
            feed(&scratch, &[], torn(&scratch, "codex/Stop", "done")),
            "not one whole",
        ),
        (feed(&scratch, &["--event", "Stop"], ""), "is empty"),
        (feed(&scratch, &[], stop("crash")), "puppet-001"),
        (
            feed(
                &scratch,
                &["--deadline", "1", "--event", "Stop"],
                stop("hang"),
            ),
            "deadline",
        ),
        (
            feed(&scratch, &["--plugins", "mistyped"], stop("")),
            "mistyped",
        ),
    ] {
        let reply = ran.ok().json();
        assert_eq!(reply.as_object().unwrap().len(), 1, "{reply}");
        assert!(
            reply["systemMessage"].as_str().unwrap().contains(cause),
            "{reply}"
        );
    }
}

#[test]
fn a_plugin_that_crashes_or_never_loaded_denies_the_call() {
    let scratch = with_puppet(r#"pre = [["hello", "panic", "boom"]]"#);
    assert_denied(
        &hook(&scratch, GEMINI_CALL),
        "tenter plugin disable puppet-001",
    );
    let scratch = Scratch::new();
    scratch.install("junk", "not wasm");
    assert_denied(&hook(&scratch, CODEX_CALL), "junk.wasm");
}

#[test]
fn a_host_that_cannot_start_denies_the_call() {
    let scratch = Scratch::new();
    scratch.write(
        scratch.home.join(".local"),
        "a file where the state folder belongs",
    );
    assert_denied(&hook(&scratch, CLAUDE_CALL), ".local/state/tenter");
}

#[test]
fn the_deadline_denies_a_slow_call_and_an_input_that_never_ends() {
    let scratch = with_puppet(r#"pre = [["hello", "sleep", "4000"]]"#);
    let call = payload(&scratch, CLAUDE_CALL).to_string();
    assert_denied(
        &feed(&scratch, &["--deadline", "1"], call),
        "deadline of 1 s",
    );

    let mut command = scratch.tenter(&["hook", "--deadline", "1"]);
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let _open = child.stdin.take();
    assert_eq!(child.wait().unwrap().code(), Some(2));
}

#[test]
fn sixty_four_processes_at_once_on_a_cold_cache_all_answer_rightly() {
    let scratch = Scratch::cold();
    scratch.install("puppet-001", puppet(1));
    scratch.configure("[plugin.puppet-001.settings]\npre = [['odd', 'deny', '{seen}']]");
    let judge = |number: usize| {
        let command = format!("echo {} {number}", ["even", "odd"][number % 2]);
        let mut call = payload(&scratch, CLAUDE_CALL);
        call["tool_input"]["command"] = json!(command);
        // The other tests may leave this one little of the machine.
        (
            command,
            feed(&scratch, &["--deadline", "600"], call.to_string()),
        )
    };
    let runs: Vec<(String, Ran)> = std::thread::scope(|scope| {
        let threads: Vec<_> = (0..64)
            .map(|number| scope.spawn(move || judge(number)))
            .collect();
        threads
            .into_iter()
            .map(|thread| thread.join().unwrap())
            .collect()
    });
    let mut notices = 0;
    for (command, ran) in runs {
        if command.contains("odd") {
            assert_denied(&ran, &command);
        } else if ran
            .stdout
            .starts_with(r#"{"systemMessage":"tenter: puppet-001 wants more"#)
        {
            notices += 1;
        } else {
            assert_silent(&ran);
        }
    }
    assert_eq!(notices, 1, "the missing grant is announced by one of them");
}
