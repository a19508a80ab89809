//! `tenter replay`.

use std::fs;

use serde_json::{Value, json};

use super::{TOKEN, bash, records, refused, with_puppet};
use crate::harness::{Scratch, guest, plugin, puppet, repository};

const PROJECT: &str = "/Users/ada/shop";

/// A line of a transcript from another machine.
fn called(tool: &str, input: Value) -> String {
    let block = json!({ "type": "tool_use", "id": "t", "name": tool, "input": input });
    let record = json!({
        "type": "assistant", "sessionId": "s", "cwd": PROJECT, "timestamp": "2026-03-01T10:00:00Z",
        "message": { "role": "assistant", "content": [block] },
    });
    format!("{record}\n")
}

fn ran(commands: &[&str]) -> String {
    let lines = commands.iter();
    lines
        .map(|command| called("Bash", json!({ "command": command })))
        .collect()
}

fn replay(scratch: &Scratch, args: &[&str]) -> Value {
    scratch.run(&[&["replay", "--json"], args].concat()).json()
}

fn column<'a>(report: &'a Value, pointer: &str) -> Vec<&'a Value> {
    let findings = report["findings"].as_array().unwrap().iter();
    findings
        .map(|finding| finding.pointer(pointer).unwrap())
        .collect()
}

#[test]
fn it_lists_what_would_be_stopped_and_runs_and_logs_nothing() {
    let scratch = Scratch::new();
    let touch = format!("touch {}/made", scratch.project.display());
    scratch.write("past/é/a b.jsonl", ran(&[&touch, "git reset --hard"]));
    scratch.write(
        "past/é/subagents/b.jsonl",
        ran(&["git reset --hard HEAD~1"]),
    );
    scratch.write("past/notes.txt", "not history");
    scratch.run(&["replay", "past"]).ok().says(&[
        "deny  Bash git reset --hard",
        "a b.jsonl:2",
        "2 of 3 events in 2 files would be stopped",
    ]);
    let rules = json!([{ "rule": "shell-guard/git.reset-hard", "verdict": "deny", "observed": false, "events": 2 }]);
    assert_eq!(
        replay(&scratch, &["past", "--summary"])["summary"]["rules"],
        rules
    );
    assert!(!scratch.project.join("made").exists());
    assert_eq!(
        fs::read_dir(scratch.home.join(".local/state/tenter"))
            .unwrap()
            .count(),
        0
    );
    refused(
        &scratch,
        &["replay", "past", "--since", "2026-03-02"],
        &["found no tool calls"],
    );
    refused(&scratch, &["replay", "typo"], &["typo"]);
}

#[test]
fn a_real_transcript_gives_each_call_and_on_request_each_output() {
    let scratch = Scratch::new();
    scratch.install("a", puppet(1));
    scratch.configure("[plugin.puppet-001.settings]\npre = [['', 'ask', '{seen}']]\npost = [['NEEDLE', 'feedback', '{seen}']]");
    let file = repository().join("tests/fixtures/transcripts/claude-code.jsonl");
    let report = replay(&scratch, &[file.to_str().unwrap()]);
    assert_eq!(column(&report, "/tool"), ["Read", "Edit", "Bash"]);
    assert_eq!(report["summary"]["read"]["first_skipped"], json!([]));

    let report = replay(&scratch, &[file.to_str().unwrap(), "--outputs"]);
    assert_eq!(
        column(&report, "/verdict"),
        ["ask", "feedback", "ask", "ask"]
    );
    assert!(!report.to_string().contains("NEEDLE"));
}

#[test]
fn torn_and_unknown_lines_are_counted_and_the_rest_is_judged() {
    let scratch = Scratch::new();
    let good = ran(&["git reset --hard"]);
    let odd = format!(
        "{}\n[1]\n{{\"tenter_log\":2}}\n{}\n",
        &good[..60],
        "[".repeat(100_000)
    );
    let text =
        format!("\u{feff}{good}{odd}{{\"type\":\"new-kind\"}}\n{good}").replace('\n', "\r\n");
    scratch.write(
        "a.jsonl",
        [text.as_bytes(), b"\xff\n", &good.as_bytes()[..90]].concat(),
    );
    let report = replay(&scratch, &["a.jsonl"]);
    assert_eq!(column(&report, "/line"), [1, 7]);
    let read = &report["summary"]["read"];
    assert_eq!((&read["torn"], &read["unknown"]), (&json!(3), &json!(3)));
    scratch
        .run(&["replay", "a.jsonl"])
        .ok()
        .says(&["Skipped 3 torn and 3 unknown lines, first at a.jsonl:2"]);
}

#[test]
fn a_call_is_judged_in_the_project_and_home_that_it_was_made_in() {
    let scratch = with_puppet(r#"[["", "ask", "{seen}"]]"#);
    let reads = ["src/a", "~/b"].map(|path| called("Read", json!({ "file_path": path })));
    scratch.write("a.jsonl", reads.concat());
    let report = replay(&scratch, &["a.jsonl"]);
    assert_eq!(
        column(&report, "/causes/0/reason"),
        ["/Users/ada/shop/src/a", "/Users/ada/b"]
    );
}

#[test]
fn the_decision_log_replays_with_the_verdicts_that_it_records() {
    let scratch = with_puppet(r#"[["deploy", "deny", "no"]]"#);
    scratch
        .run(&["plugin", "observe", "puppet-001", "--yes"])
        .ok();
    for command in [
        "ls",
        &format!("KEY={TOKEN} git reset --hard"),
        &format!("echo {TOKEN} > a"),
        "deploy",
    ] {
        bash(&scratch, command);
    }
    let report = replay(&scratch, &[]);
    assert_eq!(column(&report, "/line"), [2, 4]);
    assert_eq!(column(&report, "/observed"), [false, true]);
    assert_eq!(records(&scratch, &[]).len(), 4);
}

#[test]
fn against_shows_only_what_a_candidate_changes_and_fails_if_anything_does() {
    let scratch = Scratch::new();
    scratch.write(
        "a.jsonl",
        ran(&["ls", "sudo ls", "git reset --hard", "rm -rf ~"]),
    );
    fs::create_dir_all(scratch.project.join("new/plugins")).unwrap();
    scratch
        .run(&["replay", "a.jsonl", "--against", "new/plugins"])
        .ok()
        .says(&["0 of 4 events"]);

    scratch.write("new/plugins/no-sudo.wasm", plugin("no-sudo-rust"));
    scratch.write(
        "new/tenter.toml",
        "plugin.shell-guard.rules.'git.reset-hard' = 'off'",
    );
    let changed = scratch.run(&["replay", "a.jsonl", "--against", "new/plugins"]);
    changed.says(&[
        "→ deny  Bash sudo ls",
        "deny → pass  Bash git reset --hard",
        "2 of 4 events",
    ]);
    assert_eq!(changed.code, 3);
    scratch
        .run(&[
            "replay",
            "a.jsonl",
            "--plugins",
            "new/plugins",
            "--against",
            "new/plugins",
        ])
        .ok();

    scratch.write("new/plugins/broken.wasm", "junk");
    refused(
        &scratch,
        &["replay", "a.jsonl", "--against", "new/plugins"],
        &["broken.wasm did not load"],
    );
}

#[test]
fn saved_cases_pass_hold_no_secrets_and_replace_no_file() {
    let scratch = with_puppet(r#"[["deploy", "deny", "no"], ["ghp_", "ask", "a token"]]"#);
    scratch
        .run(&["plugin", "observe", "puppet-001", "--yes"])
        .ok();
    let history = [
        ran(&[
            "git reset --hard",
            "git reset --hard",
            "rm -rf /Users/ada",
            &format!("deploy \"'''\" {TOKEN}\nls"),
        ]),
        ran(&[&format!("echo {TOKEN}")]),
        called(
            "Read",
            json!({ "file_path": format!("{PROJECT}/.env"), "limit": null }),
        ),
    ];
    scratch.write("a.jsonl", history.concat());
    let args = ["replay", "a.jsonl", "--save-cases", "cases/past.toml"];
    scratch
        .run(&args)
        .ok()
        .says(&["Saved 4 cases", "Left out 1 finding"]);
    let cases = scratch.read("cases/past.toml");
    assert!(!cases.contains("ghp_") && !cases.contains("ada"), "{cases}");
    scratch.run(&["test", "cases"]).ok().says(&["4 passed"]);
    refused(&scratch, &args, &["exists already"]);
}

#[test]
fn a_saved_write_keeps_only_the_line_that_was_objected_to() {
    let scratch = Scratch::new();
    let input =
        json!({ "file_path": "a.js", "content": "confidential();\nkey = [REDACTED:secret]\n" });
    scratch.write("a.jsonl", called("Write", input));
    scratch
        .run(&["replay", "a.jsonl", "--save-cases", "c.toml"])
        .ok()
        .says(&["Saved 1 case"]);
    assert!(!scratch.read("c.toml").contains("confidential"));
    scratch.run(&["test", "c.toml"]).ok();
}

#[test]
fn the_report_is_one_file_in_which_all_text_stays_text() {
    let scratch = with_puppet(r#"[["", "deny", "<b>{seen}"]]"#);
    scratch.write(
        "a&.jsonl",
        ran(&[&format!("echo '</pre><script src=//x.example>' {TOKEN}")]),
    );
    for _ in 0..2 {
        scratch
            .run(&["replay", "a&.jsonl", "--html", "r.html"])
            .ok();
    }
    let page = scratch.read("r.html");
    assert!(
        page.contains("&lt;b&gt;echo '&lt;/pre&gt;&lt;script") && page.contains("a&amp;.jsonl"),
        "{page}"
    );
    assert!(
        !["<script", "<link", "url(", TOKEN]
            .iter()
            .any(|text| page.contains(text)),
        "{page}"
    );
    refused(
        &scratch,
        &["replay", "a&.jsonl", "--html", "a&.jsonl"],
        &["exists already"],
    );
}

#[test]
fn tenters_own_transcript_and_log_replay_alike() {
    let scratch = with_puppet(r#"[["deploy", "deny", "no"]]"#);
    let turns =
        json!([[{ "tool": "Bash", "input": { "command": "echo deploy" } }], [{ "text": "Done." }]]);
    scratch.write("script.json", turns.to_string());
    scratch.run(&["-p", "go", "--script", "script.json"]).ok();
    let transcripts = scratch.home.join(".claude/projects");
    for report in [
        replay(&scratch, &[transcripts.to_str().unwrap()]),
        replay(&scratch, &[]),
    ] {
        assert_eq!(column(&report, "/input/command"), ["echo deploy"]);
    }
}

#[test]
fn state_builds_up_in_order_and_nothing_real_is_touched() {
    let scratch = Scratch::new();
    scratch.install("probe", guest("probe"));
    scratch.configure("[plugin.probe.grants]\nwrite = ['/']\nrun = ['touch *']");
    let real = scratch.write("real.txt", "as it was");
    let probe = |words: Value| called("Probe", json!({ "do": words }));
    let history = [
        probe(json!(["count", "project", "1"])).repeat(20),
        probe(json!(["now"])),
        probe(json!(["write", real, "changed"])),
        probe(json!(["run", "", "touch", scratch.project.join("made")])),
    ];
    scratch.write("a.jsonl", history.concat());
    let report = replay(&scratch, &["a.jsonl"]);
    let reasons = column(&report, "/causes/0/reason");
    assert_eq!(
        json!(reasons[..20]),
        Value::from_iter((1..=20).map(|n| n.to_string()))
    );
    assert_eq!(reasons[20], "1772359200");
    assert_eq!(report["summary"]["failures"], 2);
    assert_eq!(scratch.read(real), "as it was");
    assert!(!scratch.project.join("made").exists());
    assert_eq!(
        scratch.check(&["--tool", "Probe", r#"{"do": ["count", "project", "1"]}"#])["reason"],
        "probe (result): 1"
    );

    scratch.write(
        "given.toml",
        format!("given.files.'{PROJECT}/owners' = 'ada'"),
    );
    scratch.write(
        "b.jsonl",
        probe(json!(["read", format!("{PROJECT}/owners")])),
    );
    let report = replay(&scratch, &["b.jsonl", "--given", "given.toml"]);
    assert_eq!(column(&report, "/causes/0/reason"), ["ada"]);
}

#[test]
fn a_history_that_is_all_too_old_says_so() {
    let scratch = Scratch::new();
    scratch.write("old.jsonl", ran(&["ls"]));
    let ran = scratch.run(&["replay", "old.jsonl", "--since", "2026-04-01"]);
    assert_eq!(ran.says(&["try an earlier --since"]).code, 1);
}
