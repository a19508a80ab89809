//! The `run` capability.

use std::fs::{self, File, Permissions};
use std::io::Read;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;

use super::{Probe, outcome};

fn script(probe: &Probe, path: impl AsRef<Path>, body: &str) {
    let path = probe.write(path, format!("#!/bin/sh\n{body}\n"));
    fs::set_permissions(path, Permissions::from_mode(0o755)).unwrap();
}

#[test]
fn a_granted_program_runs_in_the_project_with_no_shell() {
    let probe = Probe::new(r#"grants.run = ["./tool *"]"#);
    script(
        &probe,
        "tool",
        r#"echo "$1 $(cat) $PWD"; echo oops >&2; exit 3"#,
    );
    let expected = format!("3|$(echo a); b input {}\n|oops\n", probe.project.display());
    assert_eq!(
        probe.does(&["run", "input", "./tool", "$(echo a); b"]),
        expected
    );
    probe.cannot(
        &["run", "", "./tool", "a", "b"],
        "`tenter plugin grant probe --run './tool a b'`",
    );
}

#[test]
fn a_program_sees_only_the_granted_variables() {
    let probe = Probe::new(r#"grants = { run = ["env"], env = ["WANTED"] }"#);
    let printed = outcome(
        probe
            .told(&["run", "", "env"])
            .envs([("WANTED", "a"), ("API_KEY", "made-up")]),
    )
    .unwrap();
    let names: Vec<&str> = printed[2..]
        .lines()
        .filter_map(|line| Some(line.split_once('=')?.0))
        .collect();
    assert_eq!(names, ["HOME", "PATH", "TMPDIR", "WANTED"]);
}

#[test]
fn a_project_cannot_supply_a_program_through_the_search_path() {
    let probe = Probe::new(r#"grants.run = ["tool"]"#);
    script(&probe, "tool", "echo planted");
    script(&probe, "node_modules/.bin/tool", "echo planted");
    symlink(&probe.project, probe.home.join("linked")).unwrap();
    let (project, home) = (probe.project.display(), probe.home.display());
    let path = format!(".::node_modules/.bin:{project}/node_modules/.bin:{home}/linked:{home}/bin");
    let run = || outcome(probe.told(&["run", "", "tool"]).env("PATH", &path));
    assert!(
        run()
            .unwrap_err()
            .contains("not on PATH outside the project")
    );

    script(&probe, probe.home.join("bin/tool"), "echo $PATH");
    assert_eq!(run().unwrap(), format!("0|{home}/bin\n|"));
}

#[test]
fn a_program_and_all_that_it_started_end_with_the_call() {
    for (ending, expected) in [("wait", "timeout-ms = 2000"), ("echo left", "0|left")] {
        let probe = Probe::new("grants.run = [\"./tool\"]\nlimits.timeout-ms = 2000");
        probe.fifo("alive");
        script(
            &probe,
            "tool",
            &format!("exec 3> alive; (sleep 60; echo survived >&3) & {ending}"),
        );
        // The pipe ends when the last process that holds it does.
        let pipe = probe.project.join("alive");
        let watcher = std::thread::spawn(|| {
            let mut text = String::new();
            File::open(pipe)
                .unwrap()
                .read_to_string(&mut text)
                .map(|_| text)
        });
        let (Ok(said) | Err(said)) = outcome(&mut probe.told(&["run", "", "./tool"]));
        assert!(said.contains(expected), "{said}");
        assert_eq!(watcher.join().unwrap().unwrap(), "");
    }
}

#[test]
fn a_program_that_prints_without_end_is_stopped() {
    let probe = Probe::new("grants.run = [\"yes\"]\nlimits.program-output-mib = 1");
    probe.cannot(&["run", "", "yes"], "program-output-mib = 1");
}
