//! A bare `tenter` in a real terminal: the one pane of a tmux server of its own.

use std::process::Command;
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::harness::{Ran, Scratch};

/// Runs its arguments, then reports their status and whether the terminal's modes were put back.
const WRAPPER: &str = r#"modes=$(stty -g); "$@"; status=$?
[ "$modes" = "$(stty -g)" ] && echo "left with $status, terminal restored"; exec cat"#;

pub struct Pane<'a> {
    scratch: &'a Scratch,
}

impl<'a> Pane<'a> {
    /// Starts a session with this scripted model, and waits for its prompt.
    pub fn open(scratch: &'a Scratch, script: Value, flags: &[&str]) -> Pane<'a> {
        Pane::open_with(scratch, &[], script, flags)
    }

    /// The same, with these variables set.
    pub fn open_with(
        scratch: &'a Scratch,
        variables: &[(&str, &str)],
        script: Value,
        flags: &[&str],
    ) -> Pane<'a> {
        let script = scratch.write(scratch.root.join("script.json"), script.to_string());
        let pane = Pane { scratch };
        let mut tmux = pane.tmux(&["new-session", "-d", "-x", "100", "-y", "50"]);
        tmux.envs(variables.iter().copied());
        tmux.args(["sh", "-c", WRAPPER, "sh", env!("CARGO_BIN_EXE_tenter")]);
        let started = tmux.arg("--script").arg(script).args(flags).status();
        assert!(started.expect("these tests need tmux").success());
        pane.wait_for_prompt();
        pane
    }

    /// Types a line, and Enter.
    pub fn enter(&self, line: &str) {
        self.run(&["send-keys", "-l", "--", &format!("{line}\r")]);
    }

    /// Presses keys, by tmux's names for them. Other words are typed.
    pub fn press(&self, keys: &[&str]) {
        self.run(&[&["send-keys"], keys].concat());
    }

    pub fn paste(&self, text: &str) {
        self.run(&["set-buffer", text, ";", "paste-buffer", "-p"]);
    }

    /// The screen, and all that has scrolled off it.
    pub fn text(&self) -> String {
        let text = self.run(&["capture-pane", "-p", "-J", "-S", "-"]);
        let lines = Vec::from_iter(text.trim_end().lines().map(str::trim_end));
        lines.join("\n")
    }

    /// Whether anything on the screen is in a colour or a style.
    pub fn is_styled(&self) -> bool {
        self.run(&["capture-pane", "-p", "-e"]).contains('\x1b')
    }

    /// Waits until each of these has been shown.
    #[track_caller]
    pub fn shows(&self, texts: &[&str]) -> String {
        self.until(texts, |shown| texts.iter().all(|text| shown.contains(text)))
    }

    /// Waits until this is the last thing shown.
    #[track_caller]
    pub fn ends_with(&self, text: &str) -> String {
        self.until(&[text], |shown| shown.ends_with(text))
    }

    #[track_caller]
    pub fn wait_for_prompt(&self) -> String {
        self.ends_with("\n❯")
    }

    /// Enters a line, and waits for this text and then for the next prompt.
    #[track_caller]
    pub fn exchange(&self, line: &str, reply: &str) -> String {
        self.enter(line);
        self.shows(&[reply]);
        self.wait_for_prompt()
    }

    #[track_caller]
    fn until(&self, wanted: &[&str], holds: impl Fn(&str) -> bool) -> String {
        let deadline = Instant::now() + Duration::from_secs(120);
        loop {
            let shown = self.text();
            if holds(&shown) {
                return shown;
            }
            assert!(Instant::now() < deadline, "no {wanted:?} in:\n{shown}");
            std::thread::sleep(Duration::from_millis(100));
        }
    }

    fn run(&self, args: &[&str]) -> String {
        Ran::from(&mut self.tmux(args), "").ok().stdout
    }

    fn tmux(&self, args: &[&str]) -> Command {
        let mut tmux = self.scratch.command("tmux");
        tmux.env("LANG", "C.UTF-8")
            .args(["-u", "-f", "/dev/null", "-S"]);
        tmux.arg(self.scratch.root.join("tmux")).args(args);
        tmux
    }
}

impl Drop for Pane<'_> {
    fn drop(&mut self) {
        let _ = self.tmux(&["kill-server"]).status();
        // The next server must not meet this one on its way out.
        let _ = std::fs::remove_file(self.scratch.root.join("tmux"));
    }
}
