//! A program that stalls or dies leaves a whole transcript, and no process behind.

use std::fs::File;
use std::io::Read;

use rustix::process::{Pid, Signal, kill_process};

use super::*;

/// A command that holds the pipe `alive` open for as long as it, or anything that it started, runs.
const LINGERS: &str = "sleep 600 > alive";

/// Returns once `LINGERS` is running.
fn lifeline(scratch: &Scratch) -> File {
    let (path, (sender, opened)) = (scratch.project.join("alive"), mpsc::channel());
    std::thread::spawn(move || sender.send(File::open(path).unwrap()));
    opened.recv_timeout(PATIENCE).unwrap()
}

fn lingering(turns: Value) -> (Scratch, MockModel, Program) {
    let (scratch, model) = (Scratch::new(), MockModel::start(turns));
    scratch.fifo("alive");
    let mut program = Program::unread(&scratch, &model, &["--permission-mode=bypassPermissions"]);
    program.prompt("go");
    (scratch, model, program)
}

fn assert_left_nothing(scratch: &Scratch, mut lifeline: File) {
    let (sender, closed) = mpsc::channel();
    std::thread::spawn(move || sender.send(lifeline.read(&mut [0]).unwrap()));
    assert_eq!(
        closed.recv_timeout(PATIENCE),
        Ok(0),
        "the command still runs"
    );
    assert_mentions(&json!(transcript(scratch)), r#""tool_use_id":"linger""#);
}

#[test]
fn a_program_that_dies_takes_the_session_and_its_command_with_it() {
    let (scratch, _model, mut program) = lingering(json!([bash("linger", LINGERS)]));
    let lifeline = lifeline(&scratch);
    drop((program.stdin.take(), program.child.stdout.take()));
    assert_eq!(program.end(), 1);
    assert_left_nothing(&scratch, lifeline);
}

#[test]
fn a_signal_ends_the_session_and_its_background_command_while_nobody_reads() {
    let background = json!({"tool": "Bash", "id": "linger", "input": {"command": LINGERS, "run_in_background": true}});
    let flood = json!([{"text": "x".repeat(1 << 20)}, bash("idle", "sleep 600")]);
    let (scratch, model, mut program) = lingering(json!([background, flood]));
    let lifeline = lifeline(&scratch);
    model.wait_for_requests(2);
    eventually("the long reply is recorded", || {
        let files = walkdir::WalkDir::new(scratch.home.join(".claude"))
            .into_iter()
            .flatten();
        files
            .flat_map(|file| file.metadata())
            .any(|file| file.len() > 1 << 20)
    });
    kill_process(Pid::from_child(&program.child), Signal::TERM).unwrap();
    assert_eq!(program.end(), 143);
    assert_left_nothing(&scratch, lifeline);
    assert_mentions(&json!(transcript(&scratch)), r#""tool_use_id":"idle""#);
}

#[test]
fn a_reader_that_stalls_and_comes_back_misses_nothing() {
    let blocks = vec![json!({"text": "x".repeat(4000)}); 400];
    let (scratch, model) = (Scratch::new(), MockModel::start(json!([blocks])));
    let mut program = Program::start(&scratch, &model, &[], json!({}));
    eventually("the turn is recorded", || {
        let files = walkdir::WalkDir::new(scratch.home.join(".claude"))
            .into_iter()
            .flatten();
        files
            .flat_map(|file| std::fs::read_to_string(file.path()))
            .any(|text| text.contains("last-prompt"))
    });
    assert_eq!(program.finish(), 0);
    assert_eq!(program.all("assistant").len(), 400);
    assert_eq!(program.seen.last().unwrap()["type"], "result");
}
