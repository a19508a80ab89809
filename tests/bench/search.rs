//! The `Grep` and `Glob` tools on a large tree, beside ripgrep, which must find the same.
//!
//! Tenter's time is that of a whole session that makes the search a few times, divided by their
//! number. So start-up, the guards and the transcript are all in it.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::fs::File;
use std::process::{Command, Stdio};
use std::time::{Duration, SystemTime};

use serde_json::{Value, json};

use crate::harness::{MockModel, Ran, Scratch};
use crate::memory;
use crate::timing::{Samples, at_most};

const PACKAGES: usize = 200;
const FILES_IN_A_PACKAGE: usize = 250;
const SEARCHES_IN_A_SESSION: u32 = 4;
const ROUNDS: usize = 5;
/// The most that `Glob` lists.
const NEWEST: usize = 250;

pub fn beside_ripgrep() {
    let scratch = tree();
    let greps = [
        (
            "a rare literal",
            "zebra_crossing",
            "files_with_matches",
            "-l",
        ),
        ("a regex", r"fn \w+_\d+\(\w+: &mut", "content", "-n"),
        ("many matches", "checked_total", "count", "-c"),
    ];
    for (what, pattern, mode, flag) in greps {
        let input = json!({ "pattern": pattern, "output_mode": mode, "head_limit": 10_000 });
        compare(&scratch, "Grep", what, input, &[flag, pattern]);
    }
    let globs = [
        ("a rare name", "*.toml", "--sort=none"),
        ("the newest of many", "*.rs", "--sortr=modified"),
    ];
    for (what, pattern, order) in globs {
        let flags = ["--files", "--no-ignore", order, "--glob", pattern];
        compare(
            &scratch,
            "Glob",
            what,
            json!({ "pattern": pattern }),
            &flags,
        );
    }
}

fn compare(scratch: &Scratch, tool: &str, what: &str, input: Value, flags: &[&str]) {
    let mut ripgrep = scratch.command("rg");
    ripgrep
        .args(["--hidden", "--glob=!.git"])
        .args(flags)
        .arg(".");
    let session = || -> (Command, MockModel) {
        let turn = |id: u32| json!({ "tool": tool, "id": id.to_string(), "input": input });
        let model = MockModel::start((0..SEARCHES_IN_A_SESSION).map(turn).collect());
        (model.command(scratch, &["-p", "go"]), model)
    };

    let (mut sessions, mut theirs) = (Vec::new(), Samples::default());
    for _ in 0..ROUNDS {
        let (mut command, model) = session();
        let mut whole = Samples::default();
        whole.time(|| Ran::from(&mut command, "").ok());
        sessions.push(whole.median() / SEARCHES_IN_A_SESSION);
        let printed = theirs.time(|| Ran::from(&mut ripgrep, "").ok()).stdout;

        let mut expected = entries(&printed);
        if tool == "Glob" {
            // Before version 14, ripgrep sorts each folder by itself.
            let changed = |path: &str| scratch.project.join(path).metadata()?.modified();
            expected.sort_by_cached_key(|path| Reverse(changed(path).unwrap()));
            expected.truncate(NEWEST);
        }
        let answer = answer(scratch, &model);
        assert!(!expected.is_empty());
        assert!(BTreeSet::from_iter(entries(&answer)) == BTreeSet::from_iter(expected));
    }
    let theirs = theirs.with_memory(memory::of_run(&ripgrep, Stdio::null()));
    let ours =
        Samples::from_iter(sessions).with_memory(memory::of_run(&session().0, Stdio::null()));
    theirs.print(&format!("ripgrep, {what}"), "");
    ours.print(
        &format!("{tool}, {what}"),
        &at_most(ours.over(&theirs), "× ripgrep", 1.3),
    );
}

/// The whole text of the first search, which is in a file if it is long.
fn answer(scratch: &Scratch, model: &MockModel) -> String {
    let result = model.tool_result("0");
    let text = result["content"].as_str().unwrap();
    let saved = text.split(' ').find(|word| word.contains("tool-results"));
    saved.map_or_else(|| text.to_owned(), |path| scratch.read(path))
}

/// The lines of a list of results, less a closing note in brackets.
fn entries(text: &str) -> Vec<&str> {
    let lines = text.lines().filter(|line| !line.starts_with('['));
    lines.map(|line| line.trim_start_matches("./")).collect()
}

/// 50,000 source files of about 3 kB, each with a time of its own. Git ignores a fifth of them.
fn tree() -> Scratch {
    let scratch = Scratch::new();
    scratch.run(&["check", "ls"]).ok();
    scratch.write(".gitignore", "*.log\nnode_modules/\n/dist\n");
    let mut random = fastrand::Rng::with_seed(1);
    for package in 0..PACKAGES {
        let root = format!("packages/package_{package}");
        scratch.write(format!("{root}/.gitignore"), "/built\n*.tmp\n");
        scratch.write(format!("{root}/Cargo.toml"), "[package]\n");
        for file in 0..FILES_IN_A_PACKAGE {
            let (top, module) = (if file % 5 == 0 { "built" } else { "src" }, file / 20);
            let path = format!("{root}/{top}/module_{module}/part_{file}.rs");
            let written = File::open(scratch.write(path, source(&mut random))).unwrap();
            let age = Duration::from_millis(random.u64(..1 << 38));
            written.set_modified(SystemTime::now() - age).unwrap();
        }
    }
    // Or the kernel would be writing it out while the searches are timed.
    Ran::from(scratch.command("sync").args(["--file-system", "."]), "").ok();
    scratch
}

fn source(random: &mut fastrand::Rng) -> String {
    let line = |_| {
        let number = random.u32(..1000);
        match random.u32(..100_000) {
            0 => "    // Wait at the zebra_crossing.\n".to_owned(),
            1..10 => format!("fn step_{number}(state: &mut State) {{\n"),
            10..300 => format!("    let sum = checked_total(&parts[{number}..])?;\n"),
            300..10_000 => format!("fn step_{number}(state: &State) {{\n"),
            _ => format!("    let value_{number} = compute(&input, \"a label\")?;\n"),
        }
    };
    (0..60).map(line).collect()
}
