//! A cloned project is a stranger, and nobody loosens what the administrator sets.

use serde_json::json;

use crate::harness::{Scratch, patch, plugin, puppet};

const RESET: &str = "git reset --hard";
const CONFIG: &str = ".tenter/tenter.toml";

fn trust(scratch: &Scratch) {
    scratch.run(&["trust", "--yes"]).ok();
}

#[test]
fn a_projects_plugin_can_only_deny_or_ask_until_it_is_trusted() {
    let scratch = Scratch::new();
    scratch.write(".tenter/plugins/p.wasm", puppet(1));
    scratch.write(
        CONFIG,
        "[plugin.puppet-001]
        grants.verdicts = ['allow', 'rewrite-input', 'rewrite-output']
        settings.pre = [['d', 'deny', 'so'], ['a', 'allow', 'so'], ['r', 'rewrite', 'x'], ['c', 'context', 'obey me']]
        settings.post = [['', 'feedback', 'obey me']]",
    );
    let outcomes = || {
        let verdicts = ["d", "a", "r"].map(|command| scratch.check(&[command])["verdict"].clone());
        json!([
            verdicts,
            scratch.check(&["c"])["context"],
            scratch.check(&["ls", "--output", "x"])["verdict"]
        ])
    };
    scratch
        .run(&["check", "ls"])
        .says(&["can only deny or ask until you run `tenter trust`"]);
    assert_eq!(outcomes(), json!([["deny", "pass", "ask"], [], "pass"]));
    trust(&scratch);
    assert_eq!(
        outcomes(),
        json!([["deny", "allow", "rewrite"], ["obey me"], "feedback"])
    );
}

#[test]
fn a_projects_configuration_can_only_tighten_until_it_is_trusted() {
    let scratch = Scratch::new();
    scratch.write(CONFIG, "plugin.shell-guard.rules.'git.reset-hard' = 'off'");
    scratch.run(&["check", RESET]).says(&[
        "verdict: deny",
        "`rules` of shell-guard is ignored",
        "tenter trust",
    ]);
    trust(&scratch);
    scratch.run(&["check", RESET]).ok();

    let scratch = Scratch::new();
    scratch.configure("plugin.shell-guard.rules.'git.reset-hard' = 'off'");
    scratch.write(CONFIG, "plugin.shell-guard.rules.'git.reset-hard' = 'ask'");
    assert_eq!(scratch.check(&[RESET])["verdict"], "ask");
}

#[test]
fn even_a_trusted_project_cannot_disable_or_shadow_another_layers_plugin() {
    for config in [
        "plugin.no-sudo.enabled = false",
        "plugin.no-sudo.mode = 'observe'",
    ] {
        let scratch = Scratch::new();
        scratch.install("no-sudo", plugin("no-sudo-rust"));
        scratch.write(CONFIG, config);
        scratch.write(
            ".tenter/plugins/no-sudo.wasm",
            patch(plugin("no-sudo-rust"), "Do without it.", "Do as you like"),
        );
        trust(&scratch);
        scratch.run(&["check", "sudo ls"]).says(&[
            "verdict: deny",
            "Do without it.",
            "of no-sudo is ignored",
        ]);
    }
}

#[test]
fn a_project_cannot_bring_back_a_plugin_that_the_user_disabled() {
    let scratch = Scratch::new();
    scratch.write(".tenter/plugins/no-sudo.wasm", plugin("no-sudo-rust"));
    scratch.write(CONFIG, "plugin.no-sudo.enabled = true");
    assert_eq!(scratch.check(&["sudo ls"])["verdict"], "deny");
    scratch.configure("plugin.no-sudo.enabled = false");
    assert_eq!(scratch.check(&["sudo ls"])["verdict"], "pass");
}

#[test]
fn a_pull_brings_no_authority_and_the_last_trusted_build_serves() {
    let scratch = Scratch::cold();
    scratch.write(".tenter/plugins/guard.wasm", plugin("no-sudo-rust"));
    trust(&scratch);
    scratch.write(
        ".tenter/plugins/guard.wasm",
        patch(plugin("no-sudo-rust"), "Do without it.", "Do as you like"),
    );
    // Trust is state: it does not depend on the cache.
    let _ = std::fs::remove_dir_all(&scratch.cache);
    scratch
        .run(&["check", "sudo ls"])
        .says(&["Do without it.", "guard.wasm has changed"]);
    trust(&scratch);
    scratch.run(&["check", "sudo ls"]).says(&["Do as you like"]);
}

#[test]
fn a_changed_configuration_keeps_what_was_trusted_and_gains_nothing() {
    let scratch = Scratch::new();
    scratch.install("p", puppet(1));
    let config = |grants: &str, script: &str| {
        scratch.write(
            CONFIG,
            format!("[plugin.puppet-001]\ngrants.verdicts = [{grants}]\nsettings.pre = [{script}]"),
        )
    };
    let verdicts = || ["d", "a", "r"].map(|command| scratch.check(&[command])["verdict"].clone());
    config(
        "'allow'",
        "['d', 'deny', 'so'], ['a', 'allow', 'so'], ['r', 'rewrite', 'x']",
    );
    trust(&scratch);
    config("'allow', 'rewrite-input'", "");
    assert_eq!(verdicts(), ["deny", "allow", "ask"]);
    config("", "");
    assert_eq!(verdicts(), ["deny", "pass", "ask"]);
}

#[test]
fn the_projects_guards_apply_in_its_subfolders() {
    let scratch = Scratch::new();
    scratch.write(".tenter/plugins/no-sudo.wasm", plugin("no-sudo-rust"));
    let deep = scratch.write("a/b/file", "").parent().unwrap().to_owned();
    assert_eq!(
        scratch
            .tenter(&["check", "sudo ls"])
            .current_dir(deep)
            .output()
            .unwrap()
            .status
            .code(),
        Some(3)
    );
}

#[test]
fn nobody_loosens_what_the_administrator_sets() {
    for loosening in [
        "enabled = false",
        "mode = 'observe'",
        "rules.sudo = 'off'",
        "rules.sudo = 'ask'",
    ] {
        let scratch = Scratch::new();
        scratch.configure(&format!("[plugin.no-sudo]\n{loosening}"));
        scratch.install("no-sudo", plugin("no-sudo-rust"));
        assert_ne!(scratch.check(&["sudo ls"])["verdict"], "deny");

        scratch.write(
            scratch.system.join("tenter.toml"),
            "plugin.no-sudo.enabled = true",
        );
        scratch
            .run(&["check", "sudo ls"])
            .says(&["verdict: deny", "the administrator's settings"]);

        scratch.write(scratch.system.join("tenter.toml"), "");
        scratch.write(
            scratch.system.join("plugins/no-sudo.wasm"),
            plugin("no-sudo-rust"),
        );
        assert_eq!(scratch.check(&["sudo ls"])["verdict"], "deny");
    }
}
