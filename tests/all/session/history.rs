//! Transcripts, resuming, and compaction.

use std::process::{Child, Stdio};

use serde_json::json;

use super::*;
use crate::harness::{MockModel, Ran};

const ID: &str = "11111111-1111-4111-8111-111111111111";

fn records(scratch: &Scratch, id: &str) -> Vec<Value> {
    scratch
        .read(transcript_of(scratch, id))
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

fn spawn(mock: &MockModel, scratch: &Scratch, flags: &[&str]) -> Child {
    let mut command = mock.command(scratch, &["-p", "go", "--session-id", ID]);
    command
        .args(flags)
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap()
}

#[test]
fn a_transcript_is_one_private_chain_in_claude_codes_place() {
    let scratch = Scratch::new();
    let mock =
        MockModel::start(json!([[{"text": "Looking."}, bash("b", "echo hi")], {"text": "LAST"}]));
    mock.run(&scratch, &["--session-id", ID]).ok();

    let chain: Vec<_> = records(&scratch, ID)
        .into_iter()
        .filter(|record| record["uuid"].is_string())
        .collect();
    assert_eq!(chain[0]["parentUuid"], Value::Null);
    assert!(
        chain
            .windows(2)
            .all(|pair| pair[1]["parentUuid"] == pair[0]["uuid"] && pair[1]["sessionId"] == ID)
    );
    let shown: Vec<_> = chain
        .iter()
        .filter(|record| record["isMeta"] != true)
        .collect();
    assert_eq!(
        shown
            .iter()
            .map(|record| &record["type"])
            .collect::<Vec<_>>(),
        ["user", "assistant", "assistant", "user", "assistant"]
    );
    assert_eq!(shown[0]["message"]["content"], "go");
    assert!(mentions(&shown[3]["toolUseResult"]["stdout"], "hi"));
    #[cfg(unix)]
    assert_eq!(
        std::os::unix::fs::MetadataExt::mode(&transcript_of(&scratch, ID).metadata().unwrap())
            & 0o777,
        0o600
    );
}

#[test]
fn a_resume_resends_everything_unchanged_and_appends_what_is_new() {
    let scratch = Scratch::new();
    scratch.write("CLAUDE.md", "OLD_RULES");
    let mock = MockModel::start(
        json!([[{"thinking": "hm"}, bash("b", "echo hi")], [{"thinking": ""}, {"text": "one"}]]),
    );
    mock.run(
        &scratch,
        &["--session-id", ID, "--disallowedTools", "Write"],
    )
    .ok();
    scratch.write("CLAUDE.md", "NEW_RULES");
    let mut elsewhere = mock.command(
        &scratch,
        &[
            "-p",
            "again",
            "--resume",
            ID,
            "--system-prompt",
            "NEW_SYSTEM",
            JSON,
        ],
    );
    assert_eq!(
        Ran::from(elsewhere.current_dir(scratch.root.join("tmp")), "")
            .ok()
            .json()["session_id"],
        ID
    );

    mock.assert_append_only();
    let last = mock.requests().pop().unwrap();
    assert!(mentions(&last, "OLD_RULES") && mentions(&last, "signature_2"));
    assert!(mentions(last_message(&last), "NEW_SYSTEM") && mentions(last_message(&last), "Write"));
}

#[test]
fn continue_takes_the_latest_session_and_a_fork_leaves_it_alone() {
    let scratch = Scratch::new();
    let mock = MockModel::start(json!([{"text": "ONE"}, {"text": "TWO"}, {"text": "FORKED"}]));
    let run = |flags: &[&str]| {
        mock.run(&scratch, &[flags, &[JSON]].concat()).ok().json()["session_id"]
            .as_str()
            .unwrap()
            .to_owned()
    };
    let id = run(&["--continue"]);
    assert_eq!(run(&["-c"]), id);
    let original = records(&scratch, &id);

    let fork = run(&["--resume", &id, "--fork-session"]);
    assert_ne!(fork, id);
    assert_eq!(records(&scratch, &id), original);
    assert!(
        records(&scratch, &fork)
            .iter()
            .all(|record| record["sessionId"] == fork)
    );
    run(&["--resume", &fork]);
    mock.assert_append_only();

    let first_answer = original
        .iter()
        .find(|record| mentions(&record["message"], "ONE"))
        .unwrap();
    run(&[
        "--resume",
        &id,
        "--resume-session-at",
        first_answer["uuid"].as_str().unwrap(),
    ]);
    let last = mock.requests().pop().unwrap();
    assert!(mentions(&last, "ONE") && !mentions(&last, "TWO"));
}

#[test]
fn an_unknown_session_or_a_taken_id_is_an_error() {
    let (scratch, mock) = (Scratch::new(), MockModel::start(json!([])));
    assert_eq!(
        mock.run(&scratch, &["--resume", ID])
            .says(&["no session", ID])
            .code,
        1
    );
    mock.run(&scratch, &["--session-id", ID, "--no-session-persistence"])
        .ok();
    mock.run(&scratch, &["--session-id", ID]).ok();
    assert_eq!(
        mock.run(&scratch, &["--session-id", ID])
            .says(&["exists already"])
            .code,
        1
    );
}

#[test]
fn a_transcript_cut_at_any_byte_resumes_and_resumes_again() {
    let scratch = Scratch::new();
    let busy = json!([[{"thinking": "hm"}, {"text": "Two calls."}, bash("a", "echo a"), bash("b", "echo b")], bash("c", "echo c")]);
    MockModel::start(busy)
        .run(&scratch, &["--session-id", ID])
        .ok();
    let path = transcript_of(&scratch, ID);
    let whole = fs::read(&path).unwrap();

    // A cut inside a line loses that line wherever it falls, so one for each line covers them all.
    let ends: Vec<usize> = memchr::memchr_iter(b'\n', &whole).collect();
    for cut in ends.iter().map(|end| end - 9).chain([ends[4]]) {
        fs::write(&path, &whole[..cut]).unwrap();
        // The mock refuses a history with an open call.
        let mock = MockModel::start(json!([]));
        mock.run(&scratch, &["--resume", ID]).ok();
        mock.run(&scratch, &["--resume", ID]).ok();
        mock.assert_append_only();
    }
}

#[test]
fn a_second_process_cannot_write_a_session_in_use_until_the_first_is_killed() {
    let scratch = Scratch::new();
    let mock = MockModel::start(json!([bash("b", "echo BEFORE_THE_KILL"), {"fault": "hang"}]));
    let mut first = spawn(&mock, &scratch, &[]);
    mock.wait_for_requests(2);
    let second = mock.run(&scratch, &["--resume", ID]);
    let fork = mock.run(&scratch, &["--resume", ID, "--fork-session"]);
    first.kill().unwrap();
    first.wait().unwrap();

    assert_eq!(second.says(&["in use", "--fork-session"]).code, 1);
    fork.ok();
    mock.run(&scratch, &["--resume", ID]).ok();
    assert!(mentions(&mock.requests().pop().unwrap(), "BEFORE_THE_KILL"));
}

#[cfg(unix)]
#[test]
fn a_signal_ends_the_running_command_and_answers_its_call() {
    let scratch = Scratch::new();
    scratch.fifo("began");
    let mock = MockModel::start(json!([[
        bash("slow", "echo $$ > began; exec sleep 100"),
        bash("next", "touch next")
    ]]));
    let child = spawn(&mock, &scratch, &["--allowedTools", "Bash", JSON]);
    let sleeper = scratch.read("began");
    let kill = |arguments: String| {
        Ran::from(
            scratch
                .command("sh")
                .arg("-c")
                .arg(format!("kill {arguments}")),
            "",
        )
        .code
    };
    assert_eq!(kill(format!("-TERM {}", child.id())), 0);

    let output = child.wait_with_output().unwrap();
    let result: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(
        (output.status.code(), &result["terminal_reason"]),
        (Some(143), &json!("aborted_tools"))
    );
    // An ended process answers until somebody has collected it. A live one would for 100 s.
    let is_gone = |_| {
        std::thread::sleep(std::time::Duration::from_millis(50));
        kill(format!("-0 {sleeper}")) != 0
    };
    assert!((0..600).any(is_gone));
    assert!(!scratch.project.join("next").exists());
    mock.run(&scratch, &["--resume", ID]).ok();
    assert!(mentions(&mock.tool_result("slow"), "interrupted"));
}

#[test]
fn claude_codes_own_transcript_resumes_without_its_thinking() {
    let scratch = Scratch::new();
    let uuid = |n: u32| format!("00000000-0000-4000-8000-{n:012}");
    let record = |n, parent: Option<u32>, kind, content: Value| json!({"uuid": uuid(n), "parentUuid": parent.map(uuid), "type": kind, "message": {"id": "msg", "role": kind, "content": content}});
    let call = |id| json!([{"type": "tool_use", "id": id, "name": "Read", "input": {}}]);
    let result =
        |id| json!([{"type": "tool_result", "tool_use_id": id, "content": format!("RESULT_{id}")}]);
    let lines = [
        json!({"type": "queue-operation"}),
        record(1, None, "user", json!("FIRST")),
        json!({"uuid": uuid(2), "parentUuid": uuid(1), "type": "attachment"}),
        record(3, Some(1), "user", json!("ABANDONED")),
        record(
            4,
            Some(2),
            "assistant",
            json!([{"type": "thinking", "thinking": "", "signature": "FOREIGN"}]),
        ),
        record(5, Some(4), "assistant", call("a")),
        record(6, Some(5), "assistant", call("b")),
        // Each result hangs from its own call, so one of them is off the chain.
        record(7, Some(6), "user", result("b")),
        record(8, Some(5), "user", result("a")),
    ];
    scratch.write("CLAUDE.md", "HOUSE_RULES");
    scratch.write(
        transcript_of(&scratch, ID),
        lines.map(|line| format!("{line}\n")).concat(),
    );
    let mock = MockModel::start(json!([]));
    mock.run(&scratch, &["--resume", ID]).ok();
    mock.run(&scratch, &["--resume", ID]).ok();

    mock.assert_append_only();
    let sent = [
        "HOUSE_RULES",
        "FIRST",
        "RESULT_a",
        "RESULT_b",
        "ABANDONED",
        "FOREIGN",
    ]
    .map(|word| mentions(&mock.requests()[0], word));
    assert_eq!(sent, [true, true, true, true, false, false]);
}

#[test]
fn a_nearly_full_window_is_compacted_and_a_resume_starts_from_the_summary() {
    let scratch = Scratch::new();
    scratch.write("CLAUDE.md", "HOUSE_RULES");
    let mut huge = bash("b", "echo OLD_OUTPUT");
    huge["usage"] = json!({"input_tokens": 990_000, "output_tokens": 5});
    let mock = MockModel::start(json!([huge, {"text": "THE_SUMMARY"}, {"text": "finished"}]));
    assert_eq!(
        mock.run(&scratch, &["--session-id", ID])
            .ok()
            .says(&["compacted"])
            .stdout,
        "finished\n"
    );
    mock.run(&scratch, &["--resume", ID]).ok();

    let requests = mock.requests();
    assert!(mentions(&requests[1], "OLD_OUTPUT"));
    for request in &requests[2..] {
        assert_eq!(
            ["THE_SUMMARY", "HOUSE_RULES", "OLD_OUTPUT"].map(|word| mentions(request, word)),
            [true, true, false]
        );
    }
    assert_eq!(requests.len(), 4);
    assert!(
        records(&scratch, ID)
            .iter()
            .any(|record| record["subtype"] == "compact_boundary")
    );
}

#[test]
fn a_conversation_too_long_to_send_is_summarised_from_a_digest() {
    let too_long =
        json!({"status": 400, "message": "prompt is too long: 1000001 tokens > 1000000 maximum"});
    let mock = MockModel::start(
        json!([bash("b", "echo OLD_OUTPUT"), too_long, too_long, {"text": "THE_SUMMARY"}, too_long]),
    );
    // A summary that is still too long is not summarised for ever.
    assert_eq!(
        mock.run(&Scratch::new(), &[])
            .says(&["compacted", "prompt is too long"])
            .code,
        1
    );
    let requests = mock.requests();
    assert!(mentions(&requests[3], "OLD_OUTPUT") && requests[3].get("tools").is_none());
    assert!(mentions(&requests[4], "THE_SUMMARY") && requests.len() == 5);
}

#[test]
fn a_conversation_with_an_image_that_the_api_refuses_goes_on_from_a_summary() {
    let message = "messages.2.content.0.image.source.base64.data: too large among so many";
    let refused = json!({"status": 400, "message": message});
    let mock = MockModel::start(
        json!([bash("b", "echo hi"), refused, refused, {"text": "THE_SUMMARY"}, {"text": "finished"}]),
    );
    assert_eq!(mock.run(&Scratch::new(), &[]).ok().stdout, "finished\n");
    assert!(mentions(&mock.requests()[4], "THE_SUMMARY"));
}

#[test]
fn a_failed_compact_command_loses_nothing() {
    let scratch = Scratch::new();
    let mock = MockModel::start(
        json!([{"text": "ONE"}, {"status": 400, "message": "no"}, {"text": "THE_SUMMARY"}]),
    );
    mock.run(&scratch, &[]).ok();
    let compact = || {
        Ran::from(
            &mut mock.command(&scratch, &["-p", "/compact keep THIS", "-c"]),
            "",
        )
    };
    assert_eq!(compact().code, 1);
    compact().ok().says(&["compacted"]);
    assert!(
        mentions(&mock.requests()[2], "ONE")
            && mentions(last_message(&mock.requests()[2]), "keep THIS")
    );
}
