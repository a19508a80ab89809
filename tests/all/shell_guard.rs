//! What `shell-guard` does that its case files cannot show: other layouts of folders, changed
//! rules and huge commands.

use serde_json::json;

use crate::harness::{Ran, Scratch};

/// The reason for which the command is refused; empty if it passes.
fn refusal(scratch: &Scratch, command: &str) -> String {
    let payload = json!({
        "hook_event_name": "PreToolUse",
        "session_id": "s",
        "cwd": scratch.project,
        "tool_name": "Bash",
        "tool_input": { "command": command },
    });
    let ran = Ran::from(&mut scratch.tenter(&["hook"]), payload.to_string());
    ran.stdout + &ran.stderr
}

#[track_caller]
fn assert_rule(scratch: &Scratch, command: &str, rule: &str) {
    let refusal = refusal(scratch, command);
    assert!(refusal.contains(&format!("({rule})")), "{refusal}");
}

#[test]
fn the_project_and_the_home_are_protected_inside_a_temp_folder() {
    let scratch = Scratch::new();
    assert_rule(&scratch, "rm -rf ../proj*", "files.delete-project");
    assert_rule(&scratch, "rm -rf .git", "files.delete-repository");
    assert_rule(&scratch, "rm -rf ..", "files.delete-system");
    assert_rule(&scratch, "rm -rf ~/notes", "files.delete-outside");
    assert_eq!(refusal(&scratch, "rm -rf out $TMPDIR/x"), "");
}

#[test]
fn a_project_that_is_the_home_folder_is_not_disposable() {
    let mut scratch = Scratch::new();
    scratch.project = scratch.home.clone();
    assert_rule(&scratch, "rm -rf Documents", "files.delete-outside");
    assert_rule(&scratch, "rm -rf ./*", "files.delete-system");
    assert_eq!(refusal(&scratch, "rm -rf $TMPDIR/x"), "");
}

#[test]
fn switching_one_rule_off_hides_no_other() {
    let scratch = Scratch::new();
    scratch.configure(r#"plugin.shell-guard.rules."git.reset-hard" = "off""#);
    assert_eq!(refusal(&scratch, "git reset --hard"), "");
    assert_rule(&scratch, "git reset --hard && git clean -fd", "git.clean");
}

#[test]
fn a_huge_command_is_read_to_its_end_and_gets_a_short_answer() {
    let scratch = Scratch::new();
    let many = |line: fn(usize) -> String| (0..5_000).map(line).collect::<String>();

    let paths = many(|n| format!(" out/{n}"));
    assert_eq!(refusal(&scratch, &format!("rm -r{paths}")), "");
    assert_rule(&scratch, &format!("rm -r{paths} ."), "files.delete-project");

    let code = many(|n| format!("a{n} = f(a, '{n}')\n"));
    let script = format!("python3 <<'END'\n{code}shutil.rmtree('/etc')\nEND");
    assert_rule(&scratch, &script, "files.delete-system");

    let refusal = refusal(&scratch, &many(|n| format!("rm /srv/{n}\n")));
    assert!(refusal.contains("(files.delete-outside)") && refusal.len() < 1_000);
}
