//! The `read` and `write` capabilities.

use std::fs;
use std::os::unix::fs::symlink;

use serde_json::json;
use tenter_runtime::Host;

use super::{Probe, outcome};
use crate::harness::Ran;

const PROTECTED: &str = "no plugin can change";

#[test]
fn ordinary_work_in_a_granted_folder_succeeds() {
    let probe = Probe::new(r#"grants.write = ["build/out"]"#);
    for step in [
        &["mkdir", "@build/out/é a/deep"][..],
        &["write", "@build/out/é a/deep/f", "long, to be cut"],
        &["write", "@build/out/é a/deep/f", "one"],
        &["append", "@build/out/é a/deep/f", " two"],
        &["rename", "@build/out/é a", "@build/out/b"],
    ] {
        probe.does(step);
    }
    assert_eq!(probe.read("build/out/b/deep/f"), "one two");
    assert_eq!(probe.does(&["read", "@build/out/b/deep/f"]), "one two");
    assert_eq!(probe.does(&["size", "@build/out/b/deep/f"]), "7");
    probe.cannot(&["read", "@build/out/absent"], "No such file");
    probe.does(&["remove-all", "@build/out/b"]);
    assert_eq!(probe.does(&["list", "@build/out"]), "");
}

#[test]
fn a_glob_grants_its_matches_and_listings_show_nothing_else() {
    let probe = Probe::new(r#"grants.read = ["docs/**/*.md", "README.md"]"#);
    for file in [
        "README.md",
        "main.rs",
        "docs/a.md",
        "docs/a.rs",
        "docs/deep/b.md",
        "src/c.md",
    ] {
        probe.write(file, file);
    }
    assert_eq!(probe.does(&["read", "@docs/deep/b.md"]), "docs/deep/b.md");
    assert_eq!(probe.does(&["list", "@"]), "README.md docs");
    assert_eq!(probe.does(&["list", "@docs"]), "a.md deep");
    for hidden in ["@docs/a.rs", "@src/c.md", "@docs/absent.rs"] {
        probe.cannot(&["read", hidden], "Permission denied");
        probe.cannot(&["size", hidden], "Permission denied");
    }
    probe.cannot(&["remove", "@docs/a.md"], "Permission denied");
}

#[test]
fn a_secret_is_hidden_until_the_command_in_the_refusal_grants_it() {
    let probe = Probe::new(r#"grants.write = ["{project}"]"#);
    let secret = probe.write("app/.env", "KEY=made-up");
    probe.write("app/.env.example", "KEY=");
    symlink(".env", probe.project.join("app/notes")).unwrap();
    assert_eq!(probe.does(&["list", "@app"]), ".env.example notes");
    for attempt in [
        &["read", "@app/notes"][..],
        &["rename", "@app/.env", "@app/a"],
        &["write", "@app/.env", ""],
        &["remove", "@app/.env"],
    ] {
        probe.cannot(attempt, "Permission denied");
    }

    let command = format!("`tenter plugin grant probe --read {}`", secret.display());
    probe.cannot(&["read", "@app/.env"], &command);
    probe
        .run(&[
            "plugin",
            "grant",
            "probe",
            "--read",
            secret.to_str().unwrap(),
            "--yes",
        ])
        .ok();
    assert_eq!(probe.does(&["read", "@app/.env"]), "KEY=made-up");
}

#[test]
fn git_and_agents_and_tenters_files_are_never_writable() {
    let probe = Probe::new(r#"grants.write = ["{project}", "~"]"#);
    for file in [
        ".git/config",
        "vendor/lib/.git/config",
        ".claude/settings.json",
        "out/a",
    ] {
        probe.write(file, "kept");
    }
    symlink("../.git", probe.project.join("out/link")).unwrap();
    for attempt in [
        &["write", "@.git/config", ""][..],
        &["write", "@out/link/config", ""],
        &["mkdir", "@out/.GIT"],
        &["write", "@.claude/settings.local.json", ""],
        &["write", "@.mcp.json", ""],
        &["mkdir", "@.tenter"],
        &["remove", "@../home/.config/tenter/plugins/probe.wasm"],
        &["rename", "@out/a", "@.git/config"],
        &["rename", "@.claude", "@gone"],
        &["rename", "@vendor", "@gone"],
        &["rename", "@../home/.config", "@gone"],
    ] {
        probe.cannot(attempt, PROTECTED);
    }
    probe.cannot(
        &["rename", "@out/link", "@link"],
        "no plugin can make or move a link",
    );
    assert_eq!(probe.does(&["read", "@.git/config"]), "kept");
    probe.does(&["write", "@.gitignore", "target"]);
}

#[test]
fn protected_and_secret_files_stay_so_under_the_names_that_links_give_them() {
    let probe = Probe::new(r#"grants.write = ["~/dotfiles"]"#);
    let dotfiles = probe.home.join("dotfiles");
    probe.write(dotfiles.join("claude/settings.json"), "{}");
    probe.write(dotfiles.join("ssh/work"), "made-up");
    symlink(dotfiles.join("claude"), probe.home.join(".claude")).unwrap();
    symlink(dotfiles.join("ssh"), probe.home.join(".ssh")).unwrap();
    fs::rename(probe.user.join("tenter.toml"), dotfiles.join("mine.toml")).unwrap();
    symlink(dotfiles.join("mine.toml"), probe.user.join("tenter.toml")).unwrap();

    probe.cannot(
        &["write", "@../home/dotfiles/claude/settings.json", ""],
        PROTECTED,
    );
    probe.cannot(&["write", "@../home/dotfiles/mine.toml", ""], PROTECTED);
    probe.cannot(&["read", "@../home/dotfiles/ssh/work"], "Permission denied");
    probe.does(&["write", "@../home/dotfiles/vimrc", ""]);
}

#[test]
fn a_link_on_the_way_to_the_guards_cannot_be_removed() {
    let probe = Probe::new(r#"grants.write = ["~"]"#);
    fs::rename(probe.home.join(".config"), probe.home.join("kept")).unwrap();
    for (link, target) in [(".config", "hop"), ("hop", "kept"), ("other", "kept")] {
        symlink(target, probe.home.join(link)).unwrap();
    }
    probe.cannot(&["remove", "@../home/.config"], PROTECTED);
    probe.cannot(&["remove", "@../home/hop"], PROTECTED);
    probe.does(&["remove", "@../home/other"]);
    probe.does(&["mkdir", "@../home/.config/editor"]);
}

#[test]
fn a_granted_folder_that_is_a_link_in_the_project_leads_nowhere() {
    let probe = Probe::new(r#"grants.read = ["data", "docs", "~/notes"]"#);
    probe.write(probe.home.join("private/a"), "private");
    probe.write("src/a", "private");
    symlink(probe.home.join("private"), probe.project.join("data")).unwrap();
    symlink("src", probe.project.join("docs")).unwrap();
    probe.cannot(&["read", "@data/a"], "Permission denied");
    probe.cannot(&["read", "@docs/a"], "Permission denied");

    // The user's own link, outside the project, is followed.
    probe.write(probe.root.join("disk/notes/a"), "mine");
    symlink(probe.root.join("disk/notes"), probe.home.join("notes")).unwrap();
    assert_eq!(probe.does(&["read", "@../home/notes/a"]), "mine");
}

#[test]
fn the_cache_and_the_state_cannot_be_read() {
    let probe = Probe::new(&format!(
        "grants.read = [{:?}, \"~\"]",
        env!("CARGO_TARGET_TMPDIR")
    ));
    probe.does(&["count", "project", "1"]);
    probe.cannot(
        &["list", probe.cache.join("tenter/builds").to_str().unwrap()],
        "closed to plugins",
    );
    probe.cannot(
        &["read", "@../home/.local/state/tenter/state.db"],
        "closed to plugins",
    );
    assert_eq!(probe.does(&["list", "@../home/.local/state"]), "");
}

#[test]
fn only_variables_that_are_wanted_and_granted_are_seen() {
    let probe = Probe::new(r#"grants.env = ["WANTED", "UNWANTED"]"#);
    let variables = [("WANTED", "a"), ("WANTED_TOO", "b"), ("UNWANTED", "c")];
    assert_eq!(
        outcome(probe.told(&["variables"]).envs(variables)).unwrap(),
        "WANTED=a;"
    );
}

#[test]
fn a_refusal_that_a_guard_ignores_is_shown_to_its_author() {
    let probe = Probe::new("");
    Ran::from(&mut probe.told(&["exists", "@a"]), "").says(&[
        "\"false\"",
        "It may not read",
        "lacks a grant",
    ]);
}

#[tokio::test]
async fn a_tools_error_names_the_grant_that_it_lacked() {
    let probe = Probe::new(r#"grants.read = ["{project}"]"#);
    let host = Host::open(probe.options()).unwrap();
    let secret = probe.write(".env", "");
    let (tool, session) = (host.tool("probe").unwrap(), probe.shell_call("").session);
    let reply = host
        .call_tool(&tool, session, json!({ "do": ["read", secret] }))
        .await;
    let mend = format!("`tenter plugin grant probe --read {}`", secret.display());
    assert!(reply.failed && reply.text.contains(&mend), "{reply:?}");
}
