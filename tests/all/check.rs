//! `tenter check`.

use crate::harness::{Ran, Scratch, plugin, puppet};

#[test]
fn it_shows_the_analysis_each_verdict_and_the_final_one_and_runs_nothing() {
    let scratch = Scratch::new();
    scratch.install("no-sudo", plugin("no-sudo-rust"));
    let ran = scratch.run(&["check", "touch made && cd /opt && sudo ls $DIR"]);
    ran.says(&[
        "runs touch made",
        "ls ‹$DIR› (in /opt)",
        "shell-guard",
        "deny  sudo: ",
        "verdict: deny",
    ]);
    assert_eq!(ran.code, 3);
    assert!(!scratch.project.join("made").exists());

    scratch
        .run(&["check", "echo sudo"])
        .ok()
        .says(&["verdict: pass"]);
}

#[test]
fn a_tool_call_is_given_as_json() {
    let scratch = Scratch::new();
    scratch.install("a", puppet(1));
    scratch.configure(r#"plugin.puppet-001.settings.pre = [["notes", "ask", "{seen}"]]"#);
    let report = scratch.check(&["--tool", "read_file", r#"{"file_path": "sub/../notes"}"#]);
    assert_eq!(
        report["reason"],
        format!("puppet-001 (ask): {}/notes", scratch.project.display())
    );

    let ran = scratch.run(&["check", "--tool", "Read", "notes"]);
    assert_eq!(ran.says(&["give the input as a JSON object"]).code, 1);
}

#[test]
fn a_command_can_come_on_standard_input() {
    let scratch = Scratch::new();
    let ran = Ran::from(&mut scratch.tenter(&["check", "-"]), "git reset --hard\n");
    assert_eq!(ran.code, 3, "{ran:#?}");
}

#[test]
fn a_plugins_panic_comes_back_to_its_author_as_plain_text() {
    let scratch = Scratch::new();
    let file = scratch.write("build/guard.wasm", puppet(1));
    scratch.write(
        "build/tenter.toml",
        r#"plugin.puppet-001.settings.pre = [["", "panic", "oh\u001b[2Jno"]]"#,
    );
    let ran = scratch.run(&["check", "--plugin", file.to_str().unwrap(), "ls"]);
    ran.says(&[
        "panicked at",
        "puppet.rs",
        r"oh\u{1b}[2Jno",
        "verdict: deny",
    ]);
    assert!(!ran.stdout.contains('\x1b'));
    assert!(!ran.stdout.contains("at std::panicking"), "{}", ran.stdout);
}

#[test]
fn a_call_that_is_given_wrongly_does_not_simply_pass() {
    let scratch = Scratch::new();
    for (args, words, code) in [
        (&["git", "reset", "--hard"][..], "command in quotes", 2),
        (&[r#"{"command": "git reset --hard"}"#], "with --tool", 1),
        (
            &["--tool", "Read", r#"{"filepath": ".env"}"#],
            "no `file_path`",
            0,
        ),
        (&["ls", "--json"], r#""verdict":"pass""#, 0),
    ] {
        let ran = scratch.run(&[&["check"], args].concat());
        assert_eq!(ran.says(&[words]).code, code);
    }
}

#[test]
fn a_policys_folder_stands_for_the_plugins_in_it() {
    let scratch = Scratch::new();
    scratch.write("policy/plugins/a.wasm", plugin("no-sudo-rust"));
    scratch.write("policy/tenter.toml", "plugin.no-sudo.rules.sudo = 'ask'");
    let verdict = || scratch.check(&["--plugins", "policy", "sudo ls"])["verdict"].clone();
    assert_eq!(verdict(), "ask");
    scratch.write("policy/own.wasm", puppet(1));
    assert_eq!(verdict(), "pass");
}

#[test]
fn a_rules_id_is_set_with_or_without_quotes() {
    let scratch = Scratch::new();
    scratch.configure("[plugin.shell-guard.rules]\ngit.reset-hard = 'ask'\n");
    assert_eq!(scratch.check(&["git reset --hard"])["verdict"], "ask");
}
