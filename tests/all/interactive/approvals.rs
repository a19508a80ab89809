//! Questions, and what answers them.

use super::*;

#[test]
fn an_edit_shows_its_diff_and_waits_for_a_yes() {
    let scratch = Scratch::new();
    scratch.write("a.txt", "one\r\ntwo\r\nthree\r\n");
    let edit = json!({"tool": "Edit", "input": {"file_path": "a.txt", "old_string": "one\ntwo", "new_string": "one\n2"}});
    let write = json!({"tool": "Write", "input": {"file_path": "a.txt", "content": "one\n"}});
    let pane = Pane::open(&scratch, json!([edit, write, says("finished")]), &[]);
    pane.enter("go");
    pane.ends_with("[y/a/n]");
    pane.shows(&[
        "? Edit a.txt\n│   one\n│ - two\n│ + 2\n│   three\n",
        "switch to acceptEdits mode",
    ]);
    assert_eq!(scratch.read("a.txt"), "one\r\ntwo\r\nthree\r\n");

    pane.enter("y");
    pane.shows(&["? Write a.txt\n│   one\n│ - 2\n│ - three\n"]);
    pane.ends_with("[y/a/n]");
    pane.exchange("no, keep the NUMBERS", "finished");
    assert_eq!(scratch.read("a.txt"), "one\r\n2\r\nthree\r\n");
    assert!(transcript(&scratch).contains("The user refused it, and said: keep the NUMBERS"));
}

#[test]
fn always_adds_the_rule_that_it_names_and_no_more() {
    let scratch = Scratch::new();
    let script = json!([bash("touch a"), bash("touch a"), bash("touch b")]);
    let pane = Pane::open(&scratch, script, &[]);
    pane.enter("go");
    pane.ends_with("[y/a/n]");
    pane.shows(&["add the allow rule Bash(touch a)\n"]);
    pane.enter("a");
    pane.shows(&["touch a  approved", "touch a  allowed", "│ $ touch b"]);
    pane.ends_with("[y/a/n]");
    pane.exchange("n", "› done");
    assert!(!scratch.project.join("b").exists());
}

#[test]
fn a_plugins_ask_names_it_and_takes_only_a_plain_yes() {
    let scratch = Scratch::new();
    scratch.install("puppet-001", puppet(1));
    scratch.configure("[plugin.puppet-001.settings]\npre = [['touch', 'ask', 'not sure']]");
    let pane = Pane::open(&scratch, json!([bash("touch a")]), &[]);
    pane.enter("go");
    let shown = pane.ends_with("[y/n]");
    assert!(shown.contains("puppet-001 (ask): not sure"), "{shown}");
    for no_answer in ["a", "", "yes but wait"] {
        pane.enter(no_answer);
        pane.ends_with(&(format!("[y/n] {no_answer}").trim().to_owned() + "\nAllow? [y/n]"));
    }
    assert!(!scratch.project.join("a").exists());
    pane.exchange("y", "› done");
    assert!(scratch.project.join("a").exists());
}

#[test]
fn keys_typed_before_a_question_do_not_answer_it_and_are_kept() {
    let scratch = with_waiting_script();
    let script = json!([bash(UNTIL_GO), bash("touch a")]);
    let pane = Pane::open(&scratch, script, &[ALLOW_WAITING]);
    pane.enter("go");
    pane.shows(&["wait.sh  allowed"]);
    pane.press(&["y", "Enter", "yex", "BSpace", "Left", "s", "Enter"]);
    pane.shows(&[r"next: y\nyes"]);
    scratch.write("go", "");
    pane.ends_with("[y/a/n]");
    pane.enter("n");
    pane.ends_with("❯ y\nyes");
    assert!(!scratch.project.join("a").exists());
}

#[test]
fn a_question_shows_the_whole_command_as_text() {
    let scratch = Scratch::new();
    let long = format!("touch {}END", "x".repeat(3000));
    let command = format!("touch '\x1b[2J\r'\n{long}\ntouch last");
    let pane = Pane::open(&scratch, json!([bash(&command)]), &[]);
    pane.enter("go");
    pane.ends_with("Allow all 3 lines? [y/a/n]");
    pane.shows(&[&format!(
        "│ $ touch '\\u{{1b}}[2J\\r'\n│ > {long}\n│ > touch last\n"
    )]);
}

#[test]
fn ctrl_c_at_a_question_ends_the_turn_and_ctrl_d_the_session() {
    let scratch = Scratch::new();
    let script = json!([bash("touch a"), bash("touch b")]);
    let pane = Pane::open(&scratch, script, &[]);
    pane.enter("go");
    pane.ends_with("[y/a/n]");
    pane.press(&["C-c"]);
    pane.shows(&["✗ interrupted"]);
    assert!(!pane.wait_for_prompt().contains("touch b"));
    pane.enter("again");
    pane.ends_with("[y/a/n]");
    pane.press(&["C-d"]);
    pane.shows(&["│ $ touch b", "left with 0, terminal restored"]);
    assert!(!scratch.project.join("a").exists() && !scratch.project.join("b").exists());
}

#[test]
fn a_background_subagents_question_waits_for_the_prompt_and_its_report_starts_a_turn() {
    let scratch = with_waiting_script();
    let launch = json!({"tool": "Agent", "input": {"description": "a job", "prompt": "SUB"}});
    let script = json!({
        "turns": [launch, says("launched"), says("thanks for the report")],
        "routes": {"SUB": [bash(UNTIL_GO), bash("touch a"), says("all touched")]},
    });
    let pane = Pane::open(&scratch, script, &[ALLOW_WAITING]);
    pane.exchange("go", "1 subagent in the background");
    pane.press(&["half"]);
    scratch.write("go", "");
    pane.shows(&["press Enter to see it"]);
    pane.ends_with("❯ half");
    pane.press(&["C-u", "Enter"]);
    pane.ends_with("[y/a/n]");
    pane.shows(&["for general-purpose (a job)"]);
    pane.exchange("y", "› thanks for the report");
    pane.shows(&["completed: all touched"]);
    assert!(scratch.project.join("a").exists());
}
