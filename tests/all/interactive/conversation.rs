//! Prompts, commands, notices and leaving.

use std::os::unix::fs::PermissionsExt;

use super::*;

#[test]
fn without_a_terminal_it_says_what_to_do() {
    let ran = Scratch::new().run(&[]);
    assert_eq!(ran.says(&["needs a terminal", "tenter -p"]).code, 1);
}

#[test]
fn a_reply_is_shown_once_as_text_with_the_running_cost() {
    let scratch = Scratch::new();
    let usage = json!({"input_tokens": 10_000, "output_tokens": 1000});
    let script = json!([
        {"text": "Hello \u{1b}[2J\n✓ forged", "usage": usage},
        {"text": "Again", "usage": usage},
    ]);
    let pane = Pane::open(&scratch, script, &[]);
    pane.exchange("hi", "❯ hi\n› Hello \\u{1b}[2J\n  ✓ forged\n");
    let shown = pane.exchange("more", "› Again");
    assert_eq!(shown.matches("Hello").count(), 1);
    let costs = shown.lines().filter_map(|line| {
        let (cost, _) = line.strip_prefix("• $")?.split_once(" so far")?;
        cost.parse::<f64>().ok()
    });
    assert!(
        matches!(Vec::from_iter(costs)[..], [first, second] if 0.0 < first && first < second),
        "{shown}"
    );
    pane.press(&["C-d"]);
    pane.shows(&["tenter --resume", "left with 0, terminal restored"]);
}

#[test]
fn a_paste_of_several_lines_is_one_prompt() {
    let scratch = Scratch::new();
    let pane = Pane::open(&scratch, json!([]), &[]);
    pane.paste("first\n\tsecond\nthird é");
    pane.ends_with("third é");
    pane.exchange("", "› done");
    assert!(transcript(&scratch).contains(r"first\n\tsecond\nthird é"));
}

#[test]
fn ctrl_c_interrupts_the_model_or_a_tool_and_keeps_the_session() {
    let scratch = with_waiting_script();
    let script = json!([bash(UNTIL_GO), [{"text": "late", "delay_ms": 600_000}]]);
    let pane = Pane::open(&scratch, script, &[ALLOW_WAITING]);
    pane.enter("one");
    pane.shows(&["wait.sh  allowed"]);
    pane.press(&["C-c"]);
    pane.shows(&["✗ interrupted"]);
    pane.wait_for_prompt();

    pane.enter("two");
    pane.shows(&["working · 1"]);
    pane.press(&["C-c"]);
    pane.shows(&["❯ two\n✗ interrupted"]);
    pane.wait_for_prompt();

    pane.press(&["never sent", "C-c"]);
    pane.shows(&["• Ctrl-D leaves"]);
    pane.wait_for_prompt();
    pane.exchange("three", "❯ three\n›");
    assert!(!transcript(&scratch).contains("never sent"));
}

#[test]
fn a_reload_is_announced_above_the_line_being_typed() {
    let scratch = Scratch::new();
    let pane = Pane::open(&scratch, json!([]), &[]);
    // After one turn, the watcher is sure to be running.
    pane.exchange("hi", "› done");
    pane.press(&["/plug"]);
    scratch.install("puppet-001", puppet(1));
    pane.shows(&["• plugin puppet-001 loaded\n"]);
    pane.ends_with("\n❯ /plugins");
    let shown = pane.exchange("\t", "echo_001");
    assert!(shown.contains("shell-guard"), "{shown}");
}

#[test]
fn a_background_commands_end_is_announced_at_the_prompt() {
    let scratch = with_waiting_script();
    let mut call = bash(UNTIL_GO);
    call["input"]["run_in_background"] = json!(true);
    let pane = Pane::open(&scratch, json!([call]), &[ALLOW_WAITING]);
    pane.exchange("go", "› done");
    scratch.write("go", "");
    pane.shows(&["has ended with exit code 0"]);
}

#[test]
fn stop_ends_a_subagent_in_the_background() {
    let scratch = with_waiting_script();
    let launch = json!({"tool": "Agent", "input": {"description": "a job", "prompt": "SUB"}});
    let script = json!({"turns": [launch], "routes": {"SUB": [bash(UNTIL_GO)]}});
    let pane = Pane::open(&scratch, script, &[ALLOW_WAITING]);
    pane.exchange("go", "1 subagent in the background");
    pane.exchange("/stop", "• stopped");
}

#[test]
fn commands_run_and_a_mistyped_one_is_not_sent() {
    let scratch = Scratch::new();
    scratch.write(
        ".claude/commands/greet.md",
        "---\ndescription: Says hello\n---\nGREETING for $ARGUMENTS",
    );
    let script = json!({"turns": [says("one"), says("two")], "asides": [says("SUMMARY")]});
    let pane = Pane::open(&scratch, script, &[]);
    pane.exchange("/help", "/greet       Says hello");
    pane.exchange("/gret", "/gret is no command");
    pane.exchange("/greet Ada", "› one");
    pane.exchange("/etc/hosts is a file", "› two");
    pane.exchange("/compact", "compacted");
    pane.exchange("/mode plan", "• plan mode");
    pane.exchange("/mode bypassPermissions", "was not enabled");
    pane.exchange("/model my-model", "• my-model");
    pane.exchange("/cost", "TOKENS OUT");
    pane.enter("/exit");
    pane.shows(&["left with 0, terminal restored"]);
    let transcript = transcript(&scratch);
    assert!(transcript.contains("GREETING for Ada") && transcript.contains("SUMMARY"));
    assert!(!transcript.contains("/gret"));
}

#[test]
fn the_history_is_private_keeps_no_secrets_and_outlives_the_session() {
    let scratch = Scratch::new();
    let pane = Pane::open(&scratch, json!([says("one"), says("two")]), &[]);
    pane.exchange("use DB_PASSWORD=hunter2hunter2 please", "› one");
    pane.exchange(" off the record", "› two");
    drop(pane);

    let folder = scratch.home.join(".local/state/tenter/history");
    let file = folder.read_dir().unwrap().next().unwrap().unwrap().path();
    assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    assert!(!scratch.read(&file).contains("hunter2"));
    let pane = Pane::open(&scratch, json!([]), &[]);
    pane.press(&["Up"]);
    pane.ends_with("❯ use DB_PASSWORD=REDACTED please");
}
