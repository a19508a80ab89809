//! Capabilities, limits and the cache of compiled code. `docs/security.md` cites these tests.

mod builds;
mod files;
mod http;
mod limits;
mod programs;
mod rogues;
mod server;
mod stand_ins;
mod state;

use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::time::Duration;

use serde_json::{Value, json};

use crate::harness::{Ran, Scratch, guest};

/// A machine with the `probe` guest, which wants everything and does what it is told.
struct Probe(Scratch);

impl std::ops::Deref for Probe {
    type Target = Scratch;

    fn deref(&self) -> &Scratch {
        &self.0
    }
}

impl Probe {
    /// `table` is the content of `[plugin.probe]`.
    fn new(table: &str) -> Probe {
        let probe = Probe(Scratch::new());
        probe.install("probe", guest("probe"));
        probe.set(table);
        probe
    }

    fn set(&self, table: &str) {
        configure_alone(self, &format!("[plugin.probe]\n{table}"));
    }

    /// The command that has it do something. A word that starts with `@` is a path in the project.
    fn told(&self, words: &[&str]) -> Command {
        let expand = |word: &&str| {
            word.strip_prefix('@').map_or(word.to_string(), |path| {
                format!("{}/{path}", self.project.display())
            })
        };
        let input = json!({ "do": words.iter().map(expand).collect::<Vec<_>>() });
        self.tenter(&["check", "--json", "--tool", "Probe", &input.to_string()])
    }

    #[track_caller]
    fn does(&self, words: &[&str]) -> String {
        outcome(&mut self.told(words)).unwrap()
    }

    /// Asserts that it fails, with a message that holds `why`.
    #[track_caller]
    fn cannot(&self, words: &[&str], why: &str) {
        let failure = outcome(&mut self.told(words)).expect_err(&words.join(" "));
        assert!(
            failure.contains(why),
            "{words:?}: no {why:?} in {failure:?}"
        );
    }
}

/// Writes the user's configuration, with the bundled plugins off.
fn configure_alone(scratch: &Scratch, toml: &str) {
    let off = tenter_bundled::BUNDLE
        .plugins
        .iter()
        .map(|plugin| format!("[plugin.{}]\nenabled = false\n", plugin.name));
    scratch.configure(&(off.collect::<String>() + toml));
}

/// What the last plugin said in a run of `tenter check --json`.
#[track_caller]
fn outcome(check: &mut Command) -> Result<String, String> {
    let report = Ran::from(check, "").json();
    said(report["plugins"].as_array().unwrap().last().unwrap())
}

/// The reason that a test guest asked with, or why it was denied.
fn said(opinion: &Value) -> Result<String, String> {
    let reason = opinion["rulings"][0]["reason"].as_str().unwrap().to_owned();
    if opinion["verdict"] == "ask" {
        Ok(reason)
    } else {
        Err(reason)
    }
}

/// `command` under a `ulimit`, such as `-n 64`.
fn limited(scratch: &Scratch, limit: &str, command: &Command) -> Command {
    let mut shell = scratch.command("sh");
    shell
        .args(["-c", &format!("ulimit {limit} && exec \"$@\""), "sh"])
        .arg(command.get_program())
        .args(command.get_args());
    shell
}

/// Starts `command`, and after `delay` kills it and the processes that it started.
fn kill_after(command: &mut Command, delay: Duration) {
    let mut child = command
        .process_group(0)
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let mut killer = Command::new("sh");
    killer
        .args(["-c", &format!("read _; kill -9 -{}", child.id())])
        .stdin(Stdio::piped())
        .stderr(Stdio::null());
    let mut killer = killer.spawn().unwrap();
    std::thread::sleep(delay);
    // Waiting closes its input. The child is not reaped until then, so the id is still its own.
    killer.wait().unwrap();
    child.wait().unwrap();
}
