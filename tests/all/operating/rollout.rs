//! Follows `docs/rollout.md` to the letter, on two machines.

use std::fs;
use std::path::Path;

use super::{bash, listed, refused};
use crate::harness::{Ran, Scratch, plugin, repository};
use crate::manual::page::{Block, Page};

fn follow(machine: &Scratch, shared: &Path, block: &Block) -> Ran {
    let commands = Vec::from_iter(block.steps().into_iter().map(|step| step.command));
    let bin = Path::new(env!("CARGO_BIN_EXE_tenter")).parent().unwrap();
    let mut shell = machine.command("sh");
    shell
        .args(["-ec", &commands.join("\n")])
        .current_dir(shared);
    shell.env(
        "PATH",
        format!("{}:{}", bin.display(), std::env::var("PATH").unwrap()),
    );
    shell.env("USER", machine.root.file_name().unwrap());
    shell.env(
        "SHA256",
        tenter_runtime::files::digest(&plugin("no-sudo-rust")),
    );
    Ran::from(&mut shell, "").ok()
}

#[test]
fn the_guide_takes_a_policy_from_observe_to_enforce() {
    let guide = Page::read("docs/rollout.md").blocks;
    let blocks = Vec::from_iter(guide.iter().filter(|block| !block.steps().is_empty()));
    let [try_out, observe, collect, review, enforce, roll_back] = blocks[..] else {
        panic!("the guide has other steps than this test");
    };
    let (author, machines) = (Scratch::new(), [Scratch::new(), Scratch::new()]);
    let shared = &author.project;
    author.write("policy/plugins/no-sudo.wasm", plugin("no-sudo-rust"));
    author.write(
        "policy/cases/a.toml",
        "[[case]]\ncommand = 'sudo ls'\nverdict = 'deny'",
    );
    let transcript = fs::read(repository().join("tests/fixtures/transcripts/claude-code.jsonl"));
    author.write(
        author.home.join(".claude/projects/p/s.jsonl"),
        transcript.unwrap(),
    );
    follow(&author, shared, try_out).says(&["1 passed", "0 of 3 events"]);

    for machine in &machines {
        follow(machine, shared, observe);
        assert_eq!(
            [bash(machine, "sudo ls"), bash(machine, "ls")],
            ["pass", "pass"]
        );
        follow(machine, shared, collect);
    }
    follow(&author, shared, review).says(&[
        "no-sudo/sudo  deny     observed  2",
        "2 of 4 events in 2 files",
    ]);

    for machine in &machines {
        follow(machine, shared, enforce);
        assert_eq!(
            [bash(machine, "sudo ls"), bash(machine, "ls")],
            ["deny", "pass"]
        );
        refused(
            machine,
            &["plugin", "observe", "no-sudo", "--yes"],
            &["administrator"],
        );
        let file = machine.system.join("tenter.toml").metadata().unwrap();
        assert_eq!(std::os::unix::fs::MetadataExt::mode(&file) & 0o777, 0o644);

        follow(machine, shared, roll_back);
        assert_eq!(listed(machine, "no-sudo")["state"], "observed");
    }
}
