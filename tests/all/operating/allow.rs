//! `tenter allow`.

use std::fs::{self, File};
use std::time::{Duration, SystemTime};

use serde_json::json;

use super::{bash, call_in, hook, records, refused, with_puppet};
use crate::harness::{Scratch, puppet};

const DENY: &str = r#"[["deploy", "deny", "not on Fridays"]]"#;

fn last_id(scratch: &Scratch) -> Option<String> {
    let record = records(scratch, &["-n", "1"]).remove(0);
    Some(record["refusal"]["fingerprint"].as_str()?[..8].to_owned())
}

fn allow_last(scratch: &Scratch) {
    scratch
        .run(&["allow", &last_id(scratch).unwrap(), "--yes"])
        .ok();
}

#[test]
fn a_person_sees_the_call_and_it_passes_once() {
    let scratch = with_puppet(DENY);
    assert_eq!(bash(&scratch, "make deploy"), "deny");
    let id = last_id(&scratch).unwrap();
    refused(
        &scratch,
        &["allow", &id],
        &["make deploy", "not on Fridays", "add --yes"],
    );
    refused(
        &scratch,
        &["allow", "0badc0de", "--yes"],
        &["no refused call"],
    );
    assert_eq!(bash(&scratch, "make deploy"), "deny");

    allow_last(&scratch);
    allow_last(&scratch);
    assert_eq!(scratch.check(&["make deploy"])["verdict"], "deny");
    assert_eq!(bash(&scratch, "make deploy"), "pass");
    assert_eq!(bash(&scratch, "make deploy"), "deny");
    scratch
        .run(&["log"])
        .says(&[&format!("let through by the one-time pass {id}")]);
}

#[test]
fn a_pass_is_bound_to_the_tool_the_input_and_the_folder_but_not_the_wording() {
    let scratch = with_puppet(DENY);
    let (here, sub) = (&scratch.project, &scratch.project.join("sub"));
    fs::create_dir(sub).unwrap();
    let input = json!({ "command": "make deploy", "timeout": 5, "description": "Ship" });
    call_in(&scratch, here, "Bash", input.clone());
    allow_last(&scratch);

    assert_eq!(call_in(&scratch, sub, "Bash", input.clone()), "deny");
    assert_eq!(call_in(&scratch, here, "Shell", input), "deny");
    assert_eq!(bash(&scratch, "make deploy"), "deny");
    let longer = json!({ "command": "make deploy; ls", "timeout": 5 });
    assert_eq!(call_in(&scratch, here, "Bash", longer), "deny");
    let reworded = json!({ "description": "Try again", "timeout": 5, "command": "make deploy" });
    assert_eq!(call_in(&scratch, here, "Bash", reworded), "pass");
}

#[test]
fn a_pass_is_bound_to_what_the_log_leaves_out() {
    let scratch = with_puppet(DENY);
    let write = |content| {
        let input = json!({ "file_path": "deploy.txt", "content": content });
        call_in(&scratch, &scratch.project, "Write", input)
    };
    write("one");
    allow_last(&scratch);
    assert_eq!([write("two"), write("one")], ["deny", "pass"]);
}

#[test]
fn of_many_processes_only_one_spends_a_pass() {
    let scratch = with_puppet(DENY);
    bash(&scratch, "make deploy");
    allow_last(&scratch);
    let verdicts: Vec<String> = std::thread::scope(|scope| {
        let calls = Vec::from_iter((0..12).map(|_| scope.spawn(|| bash(&scratch, "make deploy"))));
        calls.into_iter().map(|call| call.join().unwrap()).collect()
    });
    assert_eq!(verdicts.iter().filter(|it| *it == "pass").count(), 1);
    assert_eq!(records(&scratch, &[]).len(), 13);
}

#[test]
fn an_old_pass_is_void() {
    let scratch = with_puppet(DENY);
    bash(&scratch, "make deploy");
    for (minutes, verdict) in [(11, "deny"), (5, "pass")] {
        allow_last(&scratch);
        for pass in fs::read_dir(scratch.home.join(".local/state/tenter/passes")).unwrap() {
            let pass = File::options()
                .write(true)
                .open(pass.unwrap().path())
                .unwrap();
            pass.set_modified(SystemTime::now() - Duration::from_mins(minutes))
                .unwrap();
        }
        assert_eq!(bash(&scratch, "make deploy"), verdict);
    }
}

#[test]
fn no_pass_holds_against_the_administrator() {
    let administered: [(&str, &[u8]); 3] = [
        (
            "tenter.toml",
            b"[plugin.puppet-001]\nsettings.pre = [['deploy', 'deny', 'no']]",
        ),
        ("tenter.toml", b"not toml"),
        ("plugins/broken.wasm", b"junk"),
    ];
    for (file, content) in administered {
        let scratch = with_puppet(DENY);
        bash(&scratch, "make deploy");
        allow_last(&scratch);
        let file = scratch.write(scratch.system.join(file), content);
        assert_eq!(bash(&scratch, "make deploy"), "deny");
        assert_eq!(last_id(&scratch), None);

        fs::remove_file(file).unwrap();
        assert_eq!(bash(&scratch, "make deploy"), "pass");
    }
}

#[test]
fn a_pass_lifts_no_objection_that_the_person_did_not_see() {
    let scratch = with_puppet(DENY);
    bash(&scratch, "make deploy");
    allow_last(&scratch);
    scratch.install("second", puppet(2));
    scratch.configure(&format!(
        "plugin.puppet-001.settings.pre = {DENY}\nplugin.puppet-002.settings.pre = {DENY}"
    ));
    assert_eq!(bash(&scratch, "make deploy"), "deny");
}

#[test]
fn the_administrators_rewrite_and_question_outlast_a_pass() {
    let scratch = with_puppet(DENY);
    scratch.write(scratch.system.join("plugins/a.wasm"), puppet(2));
    let config = "[plugin.puppet-002]\ngrants.verdicts = ['rewrite-input']\n\
                  settings.pre = [['make', 'rewrite', 'jail deploy'], ['make', 'ask', 'sure?']]";
    scratch.write(scratch.system.join("tenter.toml"), config);
    assert_eq!(bash(&scratch, "make deploy"), "deny");
    allow_last(&scratch);
    let event = json!({ "hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": { "command": "make deploy" } });
    let answer = hook(&scratch, &scratch.project, event);
    assert_eq!(answer["permissionDecision"], "ask");
    assert_eq!(answer["updatedInput"]["command"], "jail deploy");
}

#[test]
fn a_refusal_of_long_ago_gets_no_pass() {
    let scratch = with_puppet(DENY);
    bash(&scratch, "make deploy");
    let mut record = records(&scratch, &[]).remove(0);
    record["time"] = json!("2020-01-01T00:00:00Z");
    scratch.write(
        scratch.home.join(".local/state/tenter/log/decisions.jsonl"),
        format!("{record}\n"),
    );
    refused(
        &scratch,
        &["allow", &last_id(&scratch).unwrap(), "--yes"],
        &["over an hour ago"],
    );
}
