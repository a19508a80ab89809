//! `tenter plugin list`, `inspect`, and the commands that edit configuration.

use std::process::Stdio;
use std::time::Instant;

use serde_json::json;

use super::{bash, listed, refused, with_puppet};
use crate::harness::{Scratch, plugin, puppet};

const DENY: &str = r#"[["deploy", "deny", "no"]]"#;

fn edit(scratch: &Scratch, words: &str) {
    let args = ["plugin"].into_iter().chain(words.split(' '));
    scratch.run(&Vec::from_iter(args)).ok();
}

#[test]
fn the_list_shows_state_layer_hooks_tools_missing_grants_and_failures() {
    let scratch = Scratch::new();
    scratch.install("stock", plugin("inventory"));
    scratch.install("bad file", "junk");
    scratch.write(".tenter/plugins/a.wasm", puppet(1));
    scratch.run(&["plugin", "list"]).ok().says(&[
        "get_stock",
        "pre-tool-use, post-tool-use",
        "project (untrusted)",
        "bad file.wasm did not load",
        "tenter plugin grant inventory --read",
    ]);
    let states = ["shell-guard", "rules", "inventory", "bad file"]
        .map(|name| listed(&scratch, name)["state"].clone());
    assert_eq!(states, ["enforced", "disabled", "enforced", "failed"]);
    assert_eq!(
        listed(&scratch, "inventory")["missing"],
        json!({ "read": ["{project}/data"] })
    );
}

#[test]
fn inspect_shows_a_file_without_installing_it_and_the_rules_of_a_plugin() {
    let scratch = Scratch::new();
    scratch.write("new.wasm", puppet(1));
    scratch
        .run(&["plugin", "inspect", "new.wasm"])
        .ok()
        .says(&["echo_001", "it can change what a tool runs"]);
    assert!(listed(&scratch, "puppet-001").is_null());
    scratch
        .run(&["plugin", "inspect", "shell-guard"])
        .ok()
        .says(&["git.reset-hard"]);
    let dormant = scratch
        .run(&["plugin", "inspect", "rules", "--json"])
        .ok()
        .json();
    assert_eq!(dormant["manifest"]["name"], "rules");
    refused(
        &scratch,
        &["plugin", "inspect", "nobody"],
        &["no plugin is called nobody"],
    );
}

#[test]
fn loosening_needs_a_person_and_tightening_does_not() {
    let scratch = with_puppet(DENY);
    for verb in ["disable", "observe", "grant", "remove"] {
        refused(&scratch, &["plugin", verb, "puppet-001"], &["add --yes"]);
    }
    assert_eq!(bash(&scratch, "deploy"), "deny");
    for (words, verdict) in [
        ("disable puppet-001 --yes", "pass"),
        ("enable puppet-001", "deny"),
        ("observe puppet-001 --yes", "pass"),
        ("enable puppet-001", "deny"),
    ] {
        edit(&scratch, words);
        assert_eq!(bash(&scratch, "deploy"), verdict, "{words}");
    }
}

#[test]
fn an_edit_changes_only_its_own_line() {
    let scratch = with_puppet(DENY);
    let before =
        "\u{feff}# Équipe\r\n[plugin.puppet-001] # ours\r\nenabled   = true # why\r\n\r\n# end\r\n";
    scratch.configure(before);
    edit(&scratch, "disable puppet-001 --yes");
    assert_eq!(
        scratch.read(scratch.user.join("tenter.toml")),
        before.replace("true", "false")
    );

    scratch.configure("[plugin\n");
    refused(
        &scratch,
        &["plugin", "disable", "puppet-001", "--yes"],
        &["tenter.toml is broken: line 1"],
    );
    assert_eq!(scratch.read(scratch.user.join("tenter.toml")), "[plugin\n");
}

#[test]
fn the_command_in_a_refusal_grants_what_was_lacking() {
    let scratch = with_puppet(r#"[["npm", "rewrite", "pnpm"]]"#);
    let report = scratch.check(&["npm"]);
    let mend = report["reason"]
        .as_str()
        .unwrap()
        .split('`')
        .nth(1)
        .unwrap();
    edit(
        &scratch,
        &format!("{} --yes", mend.strip_prefix("tenter plugin ").unwrap()),
    );
    assert_eq!(scratch.check(&["npm"])["verdict"], "rewrite");

    edit(&scratch, "grant puppet-001 --yes");
    assert_eq!(listed(&scratch, "puppet-001")["missing"], json!({}));
    refused(
        &scratch,
        &["plugin", "revoke", "puppet-001", "--env", "TYPO"],
        &["has no grant"],
    );
    edit(&scratch, "revoke puppet-001 --verdicts rewrite-input,allow");
    assert_eq!(
        listed(&scratch, "puppet-001")["grants"],
        json!({ "verdicts": ["rewrite-output"] })
    );
}

#[test]
fn a_grant_keeps_the_bundled_ones_and_copies_none_from_a_project() {
    let scratch = Scratch::new();
    edit(&scratch, "grant redact --env PROJECT --project --yes");
    edit(&scratch, "grant redact --env USER --yes");
    assert_eq!(
        listed(&scratch, "redact")["grants"],
        json!({ "env": ["USER", "PROJECT"], "verdicts": ["rewrite-output"] })
    );
    assert!(
        !scratch
            .read(scratch.user.join("tenter.toml"))
            .contains("PROJECT")
    );

    refused(&scratch, &["plugin", "revoke", "redact"], &["--project"]);
    edit(&scratch, "revoke redact --env PROJECT --project");
    assert_eq!(listed(&scratch, "redact")["grants"], json!({}));
}

#[test]
fn a_file_that_never_loaded_is_disabled_under_its_stem_but_takes_no_guard_with_it() {
    let scratch = Scratch::new();
    scratch.install("Old Guard", "junk");
    assert_eq!(bash(&scratch, "ls"), "deny");
    scratch
        .run(&["plugin", "disable", "Old Guard", "--yes"])
        .ok();
    assert_eq!(bash(&scratch, "ls"), "pass");
    assert_eq!(listed(&scratch, "Old Guard")["state"], "disabled");

    scratch.write(".tenter/plugins/shell-guard.wasm", "junk");
    refused(
        &scratch,
        &["plugin", "disable", "shell-guard", "--yes"],
        &["would apply to both"],
    );
    edit(&scratch, "remove shell-guard --project --yes");
    assert_eq!(
        [bash(&scratch, "ls"), bash(&scratch, "git reset --hard")],
        ["pass", "deny"]
    );
}

#[test]
fn an_edit_that_the_administrator_overrules_says_so_and_writes_nothing() {
    let scratch = Scratch::new();
    edit(&scratch, "enable redact --system");
    for verb in ["disable", "observe", "revoke"] {
        refused(
            &scratch,
            &["plugin", verb, "redact", "--yes"],
            &["no effect", "administrator"],
        );
    }
    assert!(!scratch.user.join("tenter.toml").exists());
    edit(&scratch, "disable shell-guard --yes");
}

#[test]
fn a_project_edit_renews_trust_only_in_a_file_that_had_it() {
    let scratch = Scratch::new();
    let is_trusted = || scratch.run(&["trust", "--show", "--json"]).json()["trusted"] == true;
    edit(&scratch, "grant redact --env A --project --yes");
    edit(&scratch, "grant redact --env B --project --yes");
    assert!(is_trusted());

    let pulled = scratch.read(".tenter/tenter.toml")
        + "[plugin.shell-guard]\nrules.'git.reset-hard' = 'off'\n";
    scratch.write(".tenter/tenter.toml", pulled);
    refused(
        &scratch,
        &[
            "plugin",
            "grant",
            "redact",
            "--env",
            "C",
            "--project",
            "--yes",
        ],
        &["tenter trust"],
    );
    edit(&scratch, "revoke redact --env B --project");
    assert!(!is_trusted());
    assert_eq!(listed(&scratch, "redact")["grants"]["env"], json!(["A"]));
    assert_eq!(bash(&scratch, "git reset --hard"), "deny");
}

#[cfg(unix)]
#[test]
fn a_linked_file_is_edited_in_place_unless_a_project_points_it_elsewhere() {
    let scratch = Scratch::new();
    let real = scratch.write(scratch.home.join("dotfiles/tenter.toml"), "");
    for folder in [&scratch.user, &scratch.project.join(".tenter")] {
        std::fs::create_dir_all(folder).unwrap();
        std::os::unix::fs::symlink(&real, folder.join("tenter.toml")).unwrap();
    }
    refused(
        &scratch,
        &[
            "plugin",
            "grant",
            "redact",
            "--env",
            "A",
            "--project",
            "--yes",
        ],
        &["leads out of the project"],
    );
    edit(&scratch, "grant redact --env B --yes");
    assert!(scratch.read(real).contains(r#"["B"]"#));
}

#[test]
fn edits_that_race_or_are_killed_lose_nothing() {
    let scratch = Scratch::new();
    scratch.configure("# mine\n");
    let grant = |name: String| {
        let mut command = scratch.tenter(&["plugin", "grant", "redact", "--yes", "--env", &name]);
        command.stdout(Stdio::null()).stderr(Stdio::null());
        command.spawn().unwrap()
    };
    for mut child in Vec::from_iter((0..8).map(|n| grant(format!("RACE_{n}")))) {
        assert!(child.wait().unwrap().success());
    }
    let started = Instant::now();
    grant("LAST".into()).wait().unwrap();
    let whole = started.elapsed();
    for step in 0..40 {
        let mut child = grant(format!("KILLED_{step}"));
        std::thread::sleep(whole * step / 40);
        child.kill().unwrap();
        child.wait().unwrap();
        let text = scratch.read(scratch.user.join("tenter.toml"));
        assert!(
            text.parse::<toml::Table>().is_ok() && text.contains("# mine"),
            "{text}"
        );
        assert_eq!(text.matches("RACE_").count(), 8);
    }
    edit(&scratch, "revoke redact --env LAST");
}

#[test]
fn an_unknown_name_is_answered_with_what_was_probably_meant() {
    let scratch = Scratch::new();
    let mend = r#""git.reset-hard" = "off" under [plugin.shell-guard.rules]"#;
    for (name, words) in [
        ("shell_guard", "did you mean shell-guard?"),
        ("git.reset-hard", mend),
        ("shell-guard/git.reset-hard", mend),
        ("zebra", "`tenter plugin list` shows the names"),
    ] {
        refused(&scratch, &["plugin", "disable", name, "--yes"], &[words]);
    }
}

#[test]
fn a_change_that_leaves_a_plugin_unable_to_work_says_what_is_still_wrong() {
    let scratch = Scratch::new();
    let change = |words: &str| {
        let line = format!("plugin {words} --yes");
        scratch.run(&Vec::from_iter(line.split(' '))).ok()
    };
    change("enable stop-check").says(&["tenter plugin grant stop-check --run"]);
    change("grant stop-check --env CI").says(&["does not want `env CI`"]);
    assert_eq!(change("grant stop-check --run make").stderr, "");
}

#[test]
fn a_plugin_beside_its_folder_is_pointed_out() {
    let scratch = Scratch::new();
    scratch.write(".tenter/guard.wasm", puppet(1));
    for command in [&["plugin", "list"][..], &["doctor"]] {
        let ran = scratch.run(command);
        ran.says(&["guard.wasm is not loaded; move it into", ".tenter/plugins"]);
    }
}
