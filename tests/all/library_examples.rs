//! The programs in `examples/libraries` run, and print what they promise.

#[path = "../../examples/libraries/embed.rs"]
mod embed;
#[path = "../../examples/libraries/session.rs"]
mod session;

use crate::harness::{Ran, Scratch};

/// An example reads the process's environment, so the test runs itself again on a scratch machine.
fn assert_prints(example: fn() -> anyhow::Result<()>, texts: &[&str]) {
    const MARK: &str = "ON_SCRATCH_MACHINE";
    if std::env::var_os(MARK).is_some() {
        return example().unwrap();
    }
    let scratch = Scratch::new();
    let mut command = scratch.command(std::env::current_exe().unwrap());
    command.env(MARK, "1").args([
        "--nocapture",
        "--exact",
        std::thread::current().name().unwrap(),
    ]);
    let ran = Ran::from(&mut command, "").ok();
    assert!(
        !ran.says(texts).stdout.contains("Zq3xT9"),
        "a token was shown"
    );
}

#[test]
fn the_session_example_runs_its_tool_and_denies_by_hook_and_by_approver() {
    assert_prints(
        session::main,
        &[
            "stock: 42 of H-12",
            "nothing is published on a Friday",
            "Write is not for this job",
            "answer: There are 42",
        ],
    );
}

#[test]
fn the_embedding_example_passes_a_call_stops_another_and_masks_an_output() {
    assert_prints(
        embed::main,
        &["ls: pass", "git.reset-hard", "the model sees: TOKEN="],
    );
}
