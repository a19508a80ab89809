//! A deny rule holds, or the person is told that it cannot.

use super::*;

#[test]
fn git_does_not_show_a_file_that_may_not_be_read() {
    let scratch = Scratch::new();
    scratch.write("private/n.txt", "MARK-old\n");
    let commit = "git init -q && git add . && git -c user.name=a -c user.email=a@example.com commit -qm first";
    Ran::from(scratch.command("sh").args(["-c", commit]), "").ok();
    scratch.write("private/n.txt", "MARK-new\n");
    let calls = [
        "git show HEAD:private/n.txt",
        "git log -p",
        "git --no-pager log -U1",
        "git diff",
        "git status -vv",
        "git log --oneline -5",
        "git status --short",
    ]
    .map(bash);

    let denied = play(&scratch, &["--disallowedTools=Read(private/**)"], &calls);
    denied.failed(0, "Read(private/**)");
    assert!(!denied.transcript.contains("MARK-"));
    assert!(denied.ok(5).contains("first"));
    denied.ok(6);

    let free = play(&scratch, &[], &calls);
    (0..5).for_each(|index| assert!(free.ok(index).contains("MARK-old")));
}

#[test]
fn a_rule_with_a_tool_in_the_wrong_case_stops_the_start() {
    let scratch = Scratch::new();
    let mut command = session(
        &scratch,
        "go",
        &[BYPASS, "--disallowedTools=bash(rm *)"],
        &[bash("touch ran")],
    );
    let ran = Ran::from(&mut command, "");
    assert!(format!("{}{}", ran.stdout, ran.stderr).contains("write `Bash(rm *)`"));
    assert!(!exists(&scratch, "ran"));
    play(
        &scratch,
        &[BYPASS, "--disallowedTools=Bash(rm *)"],
        &[bash("touch ran")],
    );
    assert!(exists(&scratch, "ran"));
}

#[test]
fn only_a_rule_for_an_unknown_tool_gets_a_notice() {
    let scratch = Scratch::new();
    user_settings(&scratch, json!({ "permissions": { "ask": ["Raed"] } }));
    let rules = "--disallowedTools=Bahs(rm *),Bash(rm *),Web*,WebSearch,NotebookEdit,mcp__db";
    let said = play(&scratch, &[rules], &[bash("pwd")]).ran.stderr;
    assert!(
        said.contains("`Bahs(rm *)`") && said.contains("`Raed`"),
        "{said}"
    );
    assert_eq!(said.matches("names no known tool").count(), 2, "{said}");
}
