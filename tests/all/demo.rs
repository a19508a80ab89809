//! `make demo` shows what the README says that it shows.

use std::os::unix::fs::symlink;

use crate::harness::{Ran, Scratch, plugin, repository};

#[test]
fn it_shows_a_denial_a_tool_a_refused_read_a_dropped_plugin_and_a_stop_hook_in_that_order() {
    let scratch = Scratch::new();
    for example in ["inventory", "no-console-log", "no-sudo-rust"] {
        scratch.write(format!("dist/examples/{example}.wasm"), plugin(example));
    }
    symlink(
        env!("CARGO_BIN_EXE_tenter"),
        scratch.project.join("dist/tenter"),
    )
    .unwrap();
    let ran = Ran::from(
        scratch
            .command(repository().join("examples/demo/run"))
            .arg("dist"),
        "",
    )
    .ok();

    let mut rest = ran.stderr.as_str();
    for moment in [
        "is scripted",
        "git.reset-hard",
        "Brass hook (H-12): 42 in stock",
        "cannot read payroll.csv",
        "stand-in for sudo",
        "sudo is not allowed here",
        "Remove console.log before you finish: src/label.js:2",
    ] {
        rest = rest
            .split_once(moment)
            .unwrap_or_else(|| panic!("no {moment:?} in its place:\n{}", ran.stderr))
            .1;
    }
    ran.says(&["plugin no-sudo loaded"]);
    assert_eq!(
        ran.stdout.trim_end(),
        "There are 42 brass hooks in stock, and src/label.js is clean."
    );
}
