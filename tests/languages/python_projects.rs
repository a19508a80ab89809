//! What is particular to Python, and `--watch`.

use std::fs;
use std::io::{BufRead, BufReader, pipe};
use std::process::Child;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use crate::author::Author;
use crate::harness::repository;

/// A running `tenter build --watch`, and the lines that it prints.
struct Watching(Child, Receiver<String>);

impl Watching {
    fn start(author: &Author) -> Watching {
        let (reader, writer) = pipe().unwrap();
        let mut command = author.tenter(&["build", "--watch", "--install", "--yes"]);
        command.stdout(writer.try_clone().unwrap()).stderr(writer);
        let (sender, lines) = mpsc::channel();
        let mut printed = BufReader::new(reader).lines().map_while(Result::ok);
        thread::spawn(move || printed.try_for_each(|line| sender.send(line)));
        Watching(command.spawn().unwrap(), lines)
    }

    /// What the next build prints. Until that ends, `meanwhile` runs again and again.
    fn next_build(&self, meanwhile: impl Fn()) -> String {
        let mut printed = String::new();
        for _ in 0..1000 {
            match self.1.recv_timeout(Duration::from_secs(1)) {
                Ok(line) if line == "Watching for changes." => return printed,
                Ok(line) => printed += &(line + "\n"),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => break,
            }
            meanwhile();
        }
        panic!("the build did not end:\n{printed}");
    }
}

impl Drop for Watching {
    fn drop(&mut self) {
        self.0.kill().unwrap();
        self.0.wait().unwrap();
    }
}

#[test]
fn a_guard_with_a_grant_a_rewrite_and_a_dependency_stays_live_through_edits() {
    let author = Author::starts("pin-installs", &["--lang", "python"]);
    let example = repository().join("examples/pin-installs-python");
    let read = |path: &str| fs::read_to_string(example.join(path)).unwrap();
    author.write("main.py", read("main.py"));
    author.write("pyproject.toml", read("pyproject.toml"));
    author.write("cases/pin-installs.toml", read("cases/pins.toml"));
    author.machine.write("constraints.txt", "six==1.16.0\n");
    let assert_live = |reason: &str| {
        let judged = author.machine.run(&["check", "pip install six"]).ok();
        judged.says(&["pip install six==1.16.0", reason]);
    };

    let watching = Watching::start(&author);
    let printed = watching.next_build(|| ());
    assert!(printed.contains("Installed pin-installs"), "{printed}");

    let import = "import nowhere_to_be_found\n";
    author.write("main.py", read("main.py") + import);
    let printed = watching.next_build(|| assert_live("Pinned by the project."));
    assert!(printed.contains("nowhere_to_be_found"), "{printed}");

    for edit in 1..=3 {
        let reason = format!("Pinned by edit {edit}.");
        let code = read("main.py").replace("Pinned by the project.", &reason);
        author.write("main.py", code);
        let printed = watching.next_build(|| assert_live("Pinned by"));
        assert!(printed.contains("Updated pin-installs"), "{printed}");
        assert_live(&reason);
    }
}
