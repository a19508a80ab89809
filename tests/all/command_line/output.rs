//! Wherever a command's output goes, it does its work and gives the same status.

use std::io::{self, PipeWriter, Write};
use std::process::{Command, Stdio};

use super::tour::{TOUR, machine, shell_line};
use crate::harness::{Ran, Scratch};

fn shell(scratch: &Scratch, words: &str) -> Command {
    let mut shell = scratch.command("sh");
    shell.env("TERM", "xterm").args(["-c", &shell_line(words)]);
    shell
}

fn closed_pipe() -> PipeWriter {
    let (_, mut writer) = io::pipe().unwrap();
    // A process that another test is starting holds the other end for a moment.
    while writer.write(b"\n").is_ok() {}
    writer
}

/// Runs the tour, each command as `prepare` makes it, and checks the statuses.
fn tour(prepare: impl Fn(&Scratch, &str) -> Command) -> (Scratch, Vec<Ran>) {
    let scratch = machine();
    let runs = TOUR.iter().map(|&(words, status)| {
        let ran = Ran::from(&mut prepare(&scratch, words), "");
        assert_eq!(ran.code, status, "tenter {words}: {ran:#?}");
        ran
    });
    let runs = runs.collect();
    (scratch, runs)
}

#[test]
fn no_escape_goes_down_a_pipe() {
    for ran in tour(shell).1 {
        let printed = ran.stdout + &ran.stderr;
        assert!(!printed.contains(['\x1b', '\r']), "{printed:?}");
    }
}

#[test]
fn a_closed_standard_output_changes_no_outcome_and_draws_no_complaint() {
    let (scratch, runs) = tour(|scratch, words| {
        let mut shell = shell(scratch, words);
        shell.stdout(closed_pipe());
        shell
    });
    for ran in runs {
        assert!(!ran.stderr.contains("Broken pipe"), "{ran:#?}");
    }
    assert!(scratch.read("report.html").contains("git.reset-hard"));
    // This is the second file that `install` writes.
    assert!(
        scratch
            .read(scratch.home.join(".claude.json"))
            .contains("mcp")
    );
}

#[test]
fn nor_does_closing_both_streams() {
    tour(|scratch, words| {
        let mut shell = shell(scratch, words);
        shell.stdout(closed_pipe()).stderr(closed_pipe());
        shell
    });
}

#[test]
fn what_would_print_for_ever_ends_when_nobody_reads() {
    let scratch = machine();
    Ran::from(&mut shell(&scratch, "hook < harmful.json"), "");
    let mut follow = shell(&scratch, "log --follow");
    Ran::from(follow.stdout(closed_pipe()), "").ok();

    scratch.run(&["new", "my-guard", "--lang", "rust"]).ok();
    let mut watch = scratch.tenter(&["build", "my-guard", "--watch"]);
    let watched = Ran::from(watch.env("PATH", "").stdout(closed_pipe()), "");
    assert_eq!(watched.says(&["rustc is not installed"]).code, 1);

    let record = scratch.run(&["log", "--json"]).ok().stdout;
    let mut replay = scratch.tenter(&["replay", "-", "--against", "lenient/plugins"]);
    let replay = replay.stdin(Stdio::piped()).stdout(closed_pipe());
    let mut replay = replay.spawn().unwrap();
    let mut history = replay.stdin.take().unwrap();
    while history.write_all(record.as_bytes()).is_ok() {}
    assert_eq!(replay.wait().unwrap().code(), Some(3));
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error() {
    let ran = Ran::from(&mut shell(&Scratch::new(), "check ls > /dev/full"), "");
    assert_eq!(ran.says(&["cannot print", "No space left"]).code, 1);
}

#[cfg(target_os = "linux")]
#[test]
fn a_terminal_gets_colour_unless_no_color_is_set() {
    let on_terminal = |scratch: &Scratch, words: &str| {
        let mut script = scratch.command("script");
        script.args(["-qec", &shell_line(words), "/dev/null"]);
        script.env("TERM", "xterm");
        script
    };
    // A progress bar still moves the cursor. Only the sequences that end in `m` are styles.
    let is_styled = |ran: &Ran| {
        let mut sequences = ran.stdout.split("\x1b[").skip(1);
        sequences.any(|rest| rest.matches(char::is_alphabetic).next() == Some("m"))
    };
    let (scratch, runs) = tour(|scratch, words| {
        let mut script = on_terminal(scratch, words);
        script.env("NO_COLOR", "1");
        script
    });
    for ran in runs {
        assert!(!is_styled(&ran), "{ran:#?}");
    }
    for words in [
        "--help",
        "chekc",
        "check ls",
        "-p go --script finishes.json",
    ] {
        let ran = Ran::from(&mut on_terminal(&scratch, words), "");
        assert!(is_styled(&ran), "{ran:#?}");
    }
}
