//! Runs a job here, or in a child process that a hostile file cannot take the host down with.

use std::ffi::OsString;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::thread;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tenter_policy::Manifest;

use super::{BuildError, Builds, Job, job};
use crate::{files, platform};

const MEMORY_LIMIT: u64 = 4 << 30;
const TIME_LIMIT: Duration = Duration::from_secs(120);
/// A file that exhausts the compiler is not tried on every call, nor refused for good: the machine
/// may only have been short of memory.
const PAUSE_AFTER_ABORT: Duration = Duration::from_secs(10 * 60);
/// The status of a process that ran out of memory or stack.
const ABORTED: i32 = 128 + 6;

/// Where plugins are compiled.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Compiler {
    /// In this process, with no bound on time or memory. For plugins that you trust.
    InProcess,
    /// In a child process: this program with these arguments, which must call [`serve_compile_job`].
    Child(PathBuf, Vec<OsString>),
}

#[derive(Serialize, Deserialize)]
struct Order {
    folder: OsString,
    job: Job,
}

impl Compiler {
    pub(super) fn run(&self, builds: &Builds, job: &Job) -> Result<Manifest, BuildError> {
        let Compiler::Child(program, arguments) = self else {
            // A job drives a runtime of its own, which tokio allows on no thread that has one.
            return thread::scope(|scope| scope.spawn(|| job::perform(builds, job)).join())
                .unwrap_or_else(|_| {
                    Err(BuildError::Refused("it crashed the compiler".to_owned()))
                });
        };
        let note = builds.result_file(job, "aborted");
        if let Some(why) = recent_note(&note) {
            return Err(BuildError::Unavailable(why));
        }
        let order = Order {
            folder: builds.folder.clone().into(),
            job: job.clone(),
        };
        let run = || -> io::Result<_> {
            let mut command = Command::new(program);
            command
                .args(arguments)
                .env_clear()
                .stdin(Stdio::piped())
                .stdout(Stdio::piped())
                .stderr(Stdio::null());
            let mut child = command.spawn()?;
            if let Some(mut stdin) = child.stdin.take() {
                stdin.write_all(&serde_json::to_vec(&order)?)?;
            }
            child.wait_with_output()
        };
        let output = run().map_err(|error| {
            BuildError::Unavailable(format!("cannot run {}: {error}", program.display()))
        })?;
        serde_json::from_slice(&output.stdout).unwrap_or_else(|_| {
            let why = format!(
                "the compiler stopped ({}); it may use {} GiB of memory",
                output.status,
                MEMORY_LIMIT >> 30
            );
            if platform::exit_code(output.status) == ABORTED {
                files::publish(&note, why.as_bytes(), |_| Ok(()))?;
            }
            Err(BuildError::Unavailable(why))
        })
    }
}

fn recent_note(note: &Path) -> Option<String> {
    let age = note.metadata().ok()?.modified().ok()?.elapsed().ok()?;
    let why = fs::read_to_string(note)
        .ok()
        .filter(|_| age < PAUSE_AFTER_ABORT)?;
    Some(format!(
        "{why}, and is tried again after {} minutes",
        PAUSE_AFTER_ABORT.as_secs() / 60
    ))
}

/// The whole work of a [`Compiler::Child`]: limits this process, does the job on standard input,
/// and writes the result to standard output. Call it outside any tokio runtime, and then exit.
pub fn serve_compile_job() -> io::Result<()> {
    platform::limit_memory(MEMORY_LIMIT);
    let order: Order = serde_json::from_reader(io::stdin().lock())?;
    let builds = Builds {
        folder: order.folder.into(),
        compiler: Compiler::InProcess,
    };
    let (sender, receiver) = std::sync::mpsc::channel();
    // Compilation cannot be cancelled, so it runs on a thread that ends with the process.
    thread::spawn(move || drop(sender.send(builds.compiler.run(&builds, &order.job))));
    let outcome = receiver.recv_timeout(TIME_LIMIT).unwrap_or_else(|_| {
        Err(BuildError::Refused(format!(
            "it takes more than {} s to compile",
            TIME_LIMIT.as_secs()
        )))
    });
    Ok(serde_json::to_writer(io::stdout().lock(), &outcome)?)
}
