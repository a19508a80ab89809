//! The decision log, and `tenter log`.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::Stdio;

use serde_json::{Value, json};

use super::{TOKEN, bash, call_in, hook, listed, records, with_puppet};
use crate::harness::Scratch;

const CUES: &str =
    r#"[["deploy", "deny", "saw {seen}"], ["push", "ask", "sure?"], ["crash", "panic", "oops"]]"#;

fn current(scratch: &Scratch) -> PathBuf {
    scratch.home.join(".local/state/tenter/log/decisions.jsonl")
}

fn commands(scratch: &Scratch, args: &[&str]) -> Vec<Value> {
    let records = records(scratch, args).into_iter();
    records
        .map(|record| record["input"]["command"].clone())
        .collect()
}

#[test]
fn a_record_has_the_event_the_verdicts_the_rule_the_build_and_the_time() {
    let scratch = with_puppet(CUES);
    scratch.check(&["make deploy"]);
    assert!(records(&scratch, &[]).is_empty());

    bash(&scratch, "make deploy");
    let record = records(&scratch, &[]).remove(0);
    let head = ["tenter_log", "agent", "event", "tool", "verdict", "cwd"].map(|key| &record[key]);
    assert_eq!(
        json!(head),
        json!([
            1,
            "claude-code",
            "pre-tool-use",
            "Bash",
            "deny",
            scratch.project
        ])
    );
    let part = record["plugins"].as_array().unwrap().last().unwrap();
    assert_eq!(
        part["findings"],
        json!([{ "verdict": "deny", "rule": "deny", "reason": "saw make deploy" }])
    );
    assert_eq!(
        part["digest"],
        listed(&scratch, "puppet-001")["sha256"].as_str().unwrap()[..16]
    );
    assert!(record["micros"].as_u64() >= part["micros"].as_u64());
}

#[test]
fn no_secret_content_output_or_prompt_is_written_down() {
    let scratch = Scratch::new();
    scratch.install("a", crate::harness::puppet(1));
    scratch.configure(
        "[plugin.puppet-001.settings]\npre = [['', 'deny', '{seen}']]\n\
         post = [['', 'feedback', '{seen}']]\nprompt = [['', 'deny', '{seen}']]",
    );
    let (here, private) = (&scratch.project, "the merger closes on Monday");
    bash(
        &scratch,
        &format!("DB_PASSWORD=hunter2 deploy {TOKEN} https://me:hunter2@host.example"),
    );
    bash(&scratch, &format!("cat > notes <<E\n{private}\nE"));
    call_in(
        &scratch,
        here,
        "Write",
        json!({ "file_path": format!("keys/{TOKEN}"), "content": private }),
    );
    call_in(
        &scratch,
        here,
        "mcp__db__open",
        json!({ "password": "hunter2", "body": private }),
    );
    let post = json!({ "hook_event_name": "PostToolUse", "tool_name": "Bash", "tool_input": { "command": "cat notes" }, "tool_response": { "stdout": private, "stderr": "" } });
    hook(&scratch, here, post);
    hook(
        &scratch,
        here,
        json!({ "hook_event_name": "UserPromptSubmit", "prompt": private }),
    );

    let log = scratch.read(current(&scratch));
    assert_eq!(log.lines().count(), 6);
    assert!(
        log.contains("DB_PASSWORD=REDACTED deploy REDACTED https://me:REDACTED@host.example"),
        "{log}"
    );
    for secret in [TOKEN, "hunter2", "merger"] {
        assert!(!log.contains(secret), "{secret} in {log}");
    }
    #[cfg(unix)]
    assert_eq!(
        std::os::unix::fs::MetadataExt::mode(&current(&scratch).metadata().unwrap()) & 0o077,
        0
    );
}

#[test]
fn filters_choose_records_and_a_summary_counts_them() {
    let scratch = with_puppet(CUES);
    for command in ["ls", "make deploy", "push", "crash"] {
        bash(&scratch, command);
    }
    scratch
        .run(&["plugin", "observe", "puppet-001", "--yes"])
        .ok();
    assert_eq!(bash(&scratch, "deploy again"), "pass");

    let cases: [(&[&str], &[&str]); 8] = [
        (
            &["--verdict", "deny"],
            &["make deploy", "crash", "deploy again"],
        ),
        (&["--rule", "ask", "--plugin", "puppet-001"], &["push"]),
        (&["--observed"], &["deploy again"]),
        (&["--failed", "--since", "1d", "--project", "."], &["crash"]),
        (&["-n", "2", "--tool", "Bash"], &["crash", "deploy again"]),
        (&["--plugin", "redact"], &[]),
        (&["--since", "2999-01-01"], &[]),
        (&["--session", "other"], &[]),
    ];
    for (args, expected) in cases {
        assert_eq!(commands(&scratch, args), expected, "{args:?}");
    }
    let summary = records(&scratch, &["--summary"]).remove(0);
    assert_eq!(
        summary["verdicts"],
        json!({ "pass": 2, "ask": 1, "deny": 2 })
    );
    let observed = json!({ "plugin": "puppet-001", "rule": "deny", "verdict": "deny", "observed": true, "events": 1 });
    assert!(
        summary["rules"].as_array().unwrap().contains(&observed),
        "{summary}"
    );
}

#[test]
fn a_torn_line_is_counted_and_logged_text_stays_text() {
    let scratch = with_puppet(CUES);
    bash(&scratch, "deploy \x1b[2J\nfake line");
    let mut file = File::options()
        .append(true)
        .open(current(&scratch))
        .unwrap();
    write!(file, "junk\n{{\"tenter_log\":1,\"ti").unwrap();
    bash(&scratch, "ls");
    assert_eq!(commands(&scratch, &[]).len(), 2);
    scratch
        .run(&["log"])
        .ok()
        .says(&[r"deploy \u{1b}[2J\nfake line", "Skipped 1 line"]);
}

#[test]
fn a_log_that_cannot_be_written_changes_no_verdict() {
    let scratch = with_puppet(CUES);
    bash(&scratch, "ls");
    fs::remove_file(current(&scratch)).unwrap();
    fs::create_dir(current(&scratch)).unwrap();
    assert_eq!(
        [bash(&scratch, "ls"), bash(&scratch, "deploy")],
        ["pass", "deny"]
    );
}

#[test]
fn following_shows_each_record_once_as_files_are_set_aside() {
    let scratch = Scratch::new();
    bash(&scratch, "echo 0");
    let mut follower = scratch
        .tenter(&["log", "--follow", "--json"])
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut lines = BufReader::new(follower.stdout.take().unwrap()).lines();
    let mut seen = vec![lines.next().unwrap().unwrap()];
    for n in 1..5 {
        if n % 2 == 0 {
            let mut file = File::options()
                .append(true)
                .open(current(&scratch))
                .unwrap();
            writeln!(file, "{}", " ".repeat(8 << 20)).unwrap();
        }
        bash(&scratch, &format!("echo {n}"));
        seen.push(lines.next().unwrap().unwrap());
    }
    follower.kill().unwrap();
    follower.wait().unwrap();
    assert!(
        seen.iter()
            .enumerate()
            .all(|(n, line)| line.contains(&format!("echo {n}"))),
        "{seen:#?}"
    );
    assert_eq!(commands(&scratch, &[]).len(), 5);
    assert!(current(&scratch).metadata().unwrap().len() < 10_000);
}

#[test]
fn a_rule_is_found_by_the_name_that_is_shown_and_an_empty_result_blames_the_filters() {
    let scratch = Scratch::new();
    bash(&scratch, "git reset --hard");
    let shown = ["--rule", "shell-guard/git.reset-hard"];
    assert_eq!(commands(&scratch, &shown), ["git reset --hard"]);
    let ran = scratch.run(&["log", "--rule", "redact/git.reset-hard"]);
    ran.ok().says(&["The filters leave none of 1 record."]);
}

#[test]
fn a_folder_of_collected_logs_is_read_whatever_the_order_of_their_keys() {
    let scratch = Scratch::new();
    bash(&scratch, "ls");
    let mut record = records(&scratch, &[]).remove(0);
    record.sort_all_objects();
    scratch.write("fleet/ada/week 1.jsonl", format!("{record}\r\n"));
    scratch.write("fleet/README", "no log");
    #[cfg(unix)]
    for (target, link) in [("ada", "alias"), (".", "loop"), ("gone", "gone.jsonl")] {
        std::os::unix::fs::symlink(target, scratch.project.join("fleet").join(link)).unwrap();
    }
    assert_eq!(commands(&scratch, &["fleet"]), ["ls"]);
}
