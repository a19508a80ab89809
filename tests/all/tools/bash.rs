use std::io::Read;
use std::process::Stdio;

use super::*;

/// Holds a pipe open in a grandchild, and says so through it.
const HOLDER: &str = "(exec 3>pipe; echo held >&3; touch ready; sleep 600) & until test -e ready; do sleep 0.05; done";

/// Gives what was written to the pipe, once every process that held it has ended.
fn watch_pipe(scratch: &Scratch) -> std::thread::JoinHandle<String> {
    let pipe = scratch.fifo("pipe");
    std::thread::spawn(move || fs::read_to_string(pipe).unwrap())
}

#[test]
fn the_directory_carries_over_while_it_is_in_the_project_and_variables_do_not() {
    let scratch = Scratch::new();
    scratch.write("sub/f", "inner");
    let calls = [
        bash("cd sub && export X=1"),
        bash("echo \"[$X]\"; cat f"),
        read("f"),
        bash("cd ~"),
        bash("pwd"),
    ];
    let played = play(&scratch, &[BYPASS], &calls);
    assert_eq!([played.ok(1), played.ok(2)], ["[]\ninner", "1\tinner"]);
    assert_eq!(played.ok(4), scratch.project.to_str().unwrap());
}

#[test]
fn a_failure_gives_its_code_and_both_streams_but_no_match_is_no_failure() {
    let long = format!("wc -c <<'END'\n{}\nEND", "x".repeat(139_999));
    let calls = [
        bash("echo out; echo err >&2; exit 3"),
        bash("echo a | grep b"),
        bash("cat"),
        bash(&long),
    ];
    let played = play(&Scratch::new(), &[BYPASS], &calls);
    played.failed(0, "Exit code 3\nout\nerr");
    assert_eq!(
        [played.ok(1), played.ok(2), played.ok(3).trim()],
        ["(no output)", "(no output)", "140000"]
    );
}

#[test]
fn a_command_gets_the_environment_without_the_models_key() {
    let scratch = Scratch::new();
    scratch.write("show.sh", "env > seen");
    let mut command = session(&scratch, "go", &[BYPASS], &[bash("sh show.sh")]);
    Played::from(
        &scratch,
        command
            .env("ANTHROPIC_API_KEY", "made-up")
            .env("OTHER", "kept"),
    );
    let seen = scratch.read("seen");
    assert!(
        seen.contains("OTHER=kept") && !seen.contains("made-up"),
        "{seen}"
    );
}

#[test]
fn long_output_goes_to_a_file_that_can_be_read_unasked() {
    let scratch = Scratch::new();
    let played = play(&scratch, &[], &[bash("seq 20000")]);
    let path = played
        .ok(0)
        .split_whitespace()
        .find(|word| word.ends_with(".txt"))
        .unwrap();
    assert!(played.ok(0).len() < 3_000 && played.ok(0).ends_with("\n20000"));
    let last = call("Read", json!({ "file_path": path, "offset": 20_000 }));
    assert_eq!(
        play(&scratch, &["--continue"], &[last]).ok(1),
        "20000\t20000"
    );
}

#[test]
fn a_time_out_ends_the_command_and_keeps_the_session() {
    let slow = call("Bash", json!({ "command": "sleep 600", "timeout": 50 }));
    let played = play(&Scratch::new(), &[], &[slow, bash("echo on")]);
    played.failed(0, "timed out after 50 ms");
    assert_eq!(played.ok(1), "on");
}

#[test]
fn nothing_that_a_command_started_outlives_it() {
    let scratch = Scratch::new();
    let pipe = watch_pipe(&scratch);
    play(&scratch, &[BYPASS], &[bash(HOLDER)]).ok(0);
    assert_eq!(pipe.join().unwrap(), "held\n");
}

#[test]
fn nothing_that_a_command_started_outlives_a_killed_session() {
    let scratch = Scratch::new();
    scratch.fifo("pipe");
    let mut command = session(
        &scratch,
        "go",
        &[BYPASS],
        &[bash(&format!("{HOLDER}; wait"))],
    );
    let mut tenter = command
        .stdin(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let mut pipe = fs::File::open(scratch.project.join("pipe")).unwrap();
    pipe.read_exact(&mut [0; 5]).unwrap();
    tenter.kill().unwrap();
    tenter.wait().unwrap();
    assert_eq!(pipe.read(&mut [0]).unwrap(), 0);
}

#[test]
fn a_background_command_runs_beside_others_until_it_is_stopped() {
    let scratch = Scratch::new();
    let start = json!({ "command": "echo serving; sleep 600", "run_in_background": true });
    let calls = [
        call("Bash", start),
        bash("until grep -rq serving ~/.claude/projects/*/*/tool-results; do sleep 0.05; done"),
        call("TaskStop", json!({ "task_id": "bash-1" })),
        call("TaskStop", json!({ "task_id": "bash-1" })),
    ];
    let played = play(&scratch, &[BYPASS], &calls);
    assert!(played.ok(0).contains("bash-1 has started"));
    played.ok(1);
    assert_eq!(played.ok(2), "Stopped bash-1.");
    played.failed(3, "No task bash-1");
}

#[test]
fn background_output_is_deleted_with_the_session_and_output_that_hooks_saw_is_kept() {
    let scratch = Scratch::new();
    let start = json!({ "command": "echo unseen; sleep 600", "run_in_background": true });
    let calls = [
        call("Bash", start),
        bash("until grep -rq unseen ~/.claude/projects/*/*/tool-results; do sleep 0.05; done"),
        bash("seq 20000"),
    ];
    let played = play(&scratch, &[BYPASS], &calls);
    played.ok(1);
    let is_kept = |index| {
        let mut words = played.ok(index).split_whitespace();
        let path = words.find(|word| word.contains("tool-results")).unwrap();
        exists(&scratch, path.trim_end_matches('.'))
    };
    assert!(!is_kept(0));
    assert!(is_kept(2));
}

/// A running session, and the file in which its background command has left some output.
fn with_background_output(scratch: &Scratch) -> (std::process::Child, std::path::PathBuf) {
    let pipe = scratch.fifo("pipe");
    let start = json!({ "command": "echo unseen", "run_in_background": true });
    let find =
        "until f=$(grep -rl unseen ~/.claude/projects/*/*/tool-results); do sleep 0.05; done";
    let calls = [
        call("Bash", start),
        bash(&format!("{find}; printf %s \"$f\" > pipe; sleep 600")),
    ];
    let mut command = session(scratch, "go", &[BYPASS], &calls);
    command.stdin(Stdio::null()).stderr(Stdio::null());
    (command.spawn().unwrap(), scratch.read(pipe).into())
}

#[test]
fn background_output_is_deleted_when_its_session_is_killed_and_not_while_it_runs() {
    let scratch = Scratch::new();
    let (mut tenter, output) = with_background_output(&scratch);
    play(&scratch, &[], &[]);
    let was_kept = output.exists();
    tenter.kill().unwrap();
    tenter.wait().unwrap();

    let is_gone = |_| {
        std::thread::sleep(std::time::Duration::from_millis(50));
        !output.exists()
    };
    assert!(was_kept && (0..600).any(is_gone));
}

#[test]
fn background_output_that_a_power_cut_left_is_deleted_by_the_next_session() {
    let scratch = Scratch::new();
    let start = json!({ "command": "true", "run_in_background": true });
    let played = play(&scratch, &[BYPASS], &[call("Bash", start)]);
    let mut words = played.ok(0).split_whitespace();
    let path = words.find(|word| word.contains("tool-results")).unwrap();
    let left = scratch.write(path.trim_end_matches('.'), "unseen");
    play(&scratch, &[], &[]);
    assert!(!left.exists());
}
