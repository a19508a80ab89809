//! `tenter trust`.

use serde_json::Value;

use super::{listed, refused};
use crate::harness::{Scratch, plugin, puppet};

fn shown(scratch: &Scratch) -> Value {
    scratch.run(&["trust", "--show", "--json"]).ok().json()
}

fn status(scratch: &Scratch, path: &str) -> Value {
    let shown = shown(scratch);
    let mut files = shown["files"].as_array().unwrap().iter();
    files.find(|file| file["path"] == path).unwrap()["was"].clone()
}

#[test]
fn it_shows_every_file_that_can_loosen_and_needs_a_person() {
    let scratch = Scratch::new();
    let texts = [
        ".claude/skills/a/SKILL.md",
        ".claude/commands/git/é b.md",
        ".claude/agents/c.md",
        ".mcp.json",
        ".claude/settings.json",
        ".claude/settings.local.json",
        ".tenter/tenter.toml",
    ];
    for name in texts {
        scratch.write(name, format!("# inside {name}"));
    }
    scratch.write(".claude/agents/d.md", "plain\x1b[2K\rhidden");
    scratch.write(".tenter/plugins/i.wasm", plugin("inventory"));

    let ran = scratch.run(&["trust"]);
    for name in texts {
        ran.says(&[&format!("+ # inside {name}")]);
    }
    ran.says(&[
        "get_stock",
        "read {project}/data",
        r"plain\u{1b}[2K",
        "add --yes",
    ]);
    assert_eq!((ran.code, &shown(&scratch)["trusted"]), (1, &false.into()));

    scratch
        .run(&["trust", "--yes"])
        .ok()
        .says(&["Trusted 9 files"]);
    assert_eq!(listed(&scratch, "inventory")["trusted"], true);
    scratch.run(&["trust"]).ok().says(&["trusted already"]);
}

#[test]
fn a_change_is_shown_against_what_was_trusted() {
    let scratch = Scratch::new();
    scratch.write(".mcp.json", "old\n");
    scratch.run(&["trust", "--yes"]).ok();
    scratch.write(".mcp.json", "new\n");
    scratch
        .run(&["trust", "--show"])
        .ok()
        .says(&["- old\n+ new", "changed .mcp.json"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_file_that_changes_while_the_person_reads_is_not_trusted() {
    let scratch = Scratch::new();
    scratch.write(".mcp.json", "as shown");
    super::on_terminal(&scratch, "trust", || {}, "");
    assert_eq!(status(&scratch, ".mcp.json"), "new");

    super::on_terminal(
        &scratch,
        "trust",
        || drop(scratch.write(".mcp.json", "swapped")),
        "y",
    );
    assert_eq!(status(&scratch, ".mcp.json"), "changed");
    scratch.write(".mcp.json", "as shown");
    assert_eq!(status(&scratch, ".mcp.json"), "trusted");
}

#[test]
fn a_digest_trusts_the_reviewed_files_on_any_machine_and_no_others() {
    let (reviewer, runner) = (Scratch::new(), Scratch::new());
    for scratch in [&reviewer, &runner] {
        scratch.write(".tenter/plugins/a.wasm", puppet(1));
    }
    let digest = shown(&reviewer)["digest"].clone();
    let args = ["trust", "--digest", digest.as_str().unwrap()];

    let extra = runner.write(".mcp.json", "{}");
    refused(&runner, &args, &["nothing was trusted"]);
    assert_eq!(listed(&runner, "puppet-001")["trusted"], false);

    std::fs::remove_file(extra).unwrap();
    runner.write(".claude/settings.local.json", "{}");
    runner.run(&args).ok();
    assert_eq!(listed(&runner, "puppet-001")["trusted"], true);
    assert_eq!(status(&runner, ".claude/settings.local.json"), "new");
}

#[test]
fn trust_can_be_withdrawn_and_is_never_given_to_a_plugin_that_does_not_load() {
    let scratch = Scratch::new();
    scratch.write(".tenter/plugins/a.wasm", puppet(1));
    scratch.write(".tenter/plugins/b.wasm", "junk");
    scratch.run(&["trust", "--yes"]).ok().says(&["left out 1"]);
    assert_eq!(status(&scratch, ".tenter/plugins/b.wasm"), "new");

    scratch.run(&["trust", "--withdraw", "--yes"]).ok();
    assert_eq!(listed(&scratch, "puppet-001")["trusted"], false);
}
