//! A whole hook process: one payload in, and one answer out whatever goes wrong.

use std::convert::Infallible;
use std::error::Error;
use std::io::{self, Read, Write};
use std::panic::{self, AssertUnwindSafe};
use std::path::{self, Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Arc, OnceLock};
use std::thread::Thread;
use std::time::{Duration, Instant};
use std::{env, process, thread};

use tenter_dialects::{Hints, MAX_PAYLOAD_BYTES, Reply, Request};
use tenter_runtime::policy::{Hook, paths};
use tenter_runtime::{Folders, Host, Lifetime, TICK, find_project};

use crate::{Judge, SessionRecord, setup};

/// How long an event may take. An agent that gives up first lets the call through, and the least
/// patient gives up after 30 s.
pub const DEADLINE: Duration = Duration::from_secs(25);
/// The same after a tool, when a hook may run a formatter. `tenter install` has agents wait 60 s.
const OUTPUT_DEADLINE: Duration = Duration::from_secs(55);
/// The same for a stop, whose hooks may run a project's tests. Claude Code and Codex wait 600 s.
const STOP_DEADLINE: Duration = Duration::from_secs(570);

/// The status that makes every agent block.
const DENIED: i32 = 2;
/// How much of an oversized payload is read and dropped. An agent that cannot finish writing takes
/// the hook for broken, and ignores its answer.
const DRAINED_BYTES: u64 = 1 << 30;

/// The command line of a hook process.
#[derive(Debug, Default)]
pub struct Invocation {
    /// `--agent` and `--event`.
    pub hints: Hints,
    /// `--plugins`.
    pub plugins: Vec<PathBuf>,
    /// `--deadline`.
    pub deadline: Option<Duration>,
    /// The `tenter` program, which compiles plugins.
    pub tenter: PathBuf,
    /// Whether this process lacks an HTTP client, and so leaves to `tenter hook` what may need one.
    pub slim: bool,
}

/// How long Tenter may take over this request.
pub fn deadline_for(request: &Request) -> Duration {
    match request.hook() {
        Some(Hook::Stop | Hook::SubagentStop) => STOP_DEADLINE,
        Some(Hook::PostToolUse) => OUTPUT_DEADLINE,
        _ => DEADLINE,
    }
}

/// Judges the event on standard input, answers, and exits.
pub fn run(invocation: Invocation) -> ! {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    crate::heap::prepare();
    let state = Arc::new(State {
        invocation,
        request: OnceLock::new(),
        tick: OnceLock::new(),
    });
    // Gemini CLI takes standard error for the answer, so a panic must print nothing there.
    panic::set_hook(Box::new(|_| {}));
    let reply = panic::catch_unwind(AssertUnwindSafe(|| state.judge(state.start_watchdog()?)));
    match reply {
        Ok(Ok(reply)) => finish(&reply),
        Ok(Err(error)) => state.refuse(&error.to_string()),
        Err(panic) => {
            let text = panic.downcast_ref::<String>().map(String::as_str);
            let text = text.or(panic.downcast_ref::<&str>().copied());
            state.refuse(&format!("it crashed ({})", text.unwrap_or("no message")))
        }
    }
}

struct State {
    invocation: Invocation,
    request: OnceLock<Request>,
    tick: OnceLock<Box<dyn Fn() + Send + Sync>>,
}

impl State {
    fn judge(&self, watchdog: Thread) -> Result<Reply, Box<dyn Error>> {
        let Invocation {
            hints,
            plugins,
            tenter,
            ..
        } = &self.invocation;
        let payload =
            read_payload().map_err(|error| format!("cannot read standard input: {error}"))?;
        let request = self.request.get_or_init(|| Request::read(&payload, hints));
        if request.is_foreign() {
            return Ok(Reply::default());
        }
        let folders = Folders::from_env()?;
        let mut record = SessionRecord::of(request, &folders);
        let project_of = |folder: PathBuf| find_project(&paths::normalise(&folder), &folders.home);
        let project = match starting_folder(request) {
            Some(folder) => project_of(folder),
            None => {
                let cwd = path::absolute(request.cwd().unwrap_or("."))?;
                record.project(request, || project_of(cwd))
            }
        };
        let mut options = setup::options(
            folders,
            project.clone(),
            plugins,
            Lifetime::OneShot,
            tenter.clone(),
        )?;
        options.live = true;
        let host = Host::open(options)?;
        if self.invocation.slim && may_send(&host, request) {
            match hand_over(tenter, &payload)? {}
        }
        drop(payload);
        self.tick.get_or_init(|| Box::new(host.tick_from(watchdog)));
        let judge = Judge::new(host);
        // Finishing in here spares the time that it would take to drop the host and the runtime.
        Ok(setup::block_on(async {
            finish(&judge.answer(request, &record, project).await)
        })?)
    }

    /// Starts the thread that keeps the deadline, and interrupts plugins meanwhile.
    fn start_watchdog(self: &Arc<State>) -> io::Result<Thread> {
        let (state, started) = (self.clone(), Instant::now());
        let watch = move || loop {
            thread::sleep(TICK);
            state.tick.get().inspect(|tick| tick());
            let usual = || state.request.get().map_or(DEADLINE, deadline_for);
            let deadline = state.invocation.deadline.unwrap_or_else(usual);
            if started.elapsed() >= deadline {
                state.refuse(&format!(
                    "it passed its deadline of {} s",
                    deadline.as_secs_f64()
                ))
            }
        };
        Ok(thread::Builder::new()
            .spawn::<_, ()>(watch)?
            .thread()
            .clone())
    }

    fn refuse(&self, cause: &str) -> ! {
        finish(&match self.request.get() {
            Some(request) => request.refuse(cause),
            None => Request::read(&[], &self.invocation.hints).refuse(cause),
        })
    }
}

fn read_payload() -> io::Result<Vec<u8>> {
    let mut stdin = io::stdin().lock();
    let mut payload = Vec::with_capacity(8 << 10);
    stdin
        .by_ref()
        .take(MAX_PAYLOAD_BYTES as u64 + 4)
        .read_to_end(&mut payload)?;
    if payload.len() > MAX_PAYLOAD_BYTES {
        io::copy(&mut stdin.take(DRAINED_BYTES), &mut io::sink())?;
    }
    Ok(payload)
}

/// Where the agent says that the session began.
fn starting_folder(request: &Request) -> Option<PathBuf> {
    let variable = request.agent().project_variable().and_then(env::var_os);
    let folder = variable
        .map(PathBuf::from)
        .or_else(|| request.workspace().map(PathBuf::from));
    folder.filter(|folder| folder.is_absolute())
}

/// Whether a plugin that handles this kind of request is granted a host.
fn may_send(host: &Host, request: &Request) -> bool {
    host.roster().plugins.iter().any(|plugin| {
        !plugin.terms().grants.http.is_empty()
            && request
                .hook()
                .is_some_and(|hook| plugin.manifest().hooks.contains_key(&hook))
    })
}

/// Lets `tenter hook` judge the payload, and answers as it does.
fn hand_over(tenter: &Path, payload: &[u8]) -> Result<Infallible, Box<dyn Error>> {
    let mut command = Command::new(tenter);
    command.arg("hook").args(env::args_os().skip(1));
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .map_err(|error| format!("cannot run {}: {error}", tenter.display()))?;
    child
        .stdin
        .take()
        .ok_or("its input is closed")?
        .write_all(payload)?;
    let output = child.wait_with_output()?;
    let Some(code @ (0 | DENIED)) = output.status.code() else {
        return Err(format!("`tenter hook` failed ({})", output.status).into());
    };
    let mut stdout = io::stdout().lock();
    stdout
        .write_all(&output.stdout)
        .and_then(|()| stdout.flush())?;
    let _ = io::stderr().write_all(&output.stderr);
    process::exit(code)
}

fn finish(reply: &Reply) -> ! {
    // The lock is never released, so of the watchdog and the main thread only one answers.
    let mut stdout = io::stdout().lock();
    let mut delivered = true;
    if !reply.body.is_empty() {
        let mut json = serde_json::to_vec(&reply.body).unwrap_or_default();
        json.push(b'\n');
        delivered = stdout
            .write_all(&json)
            .and_then(|()| stdout.flush())
            .is_ok();
    }
    if let Some(reason) = &reply.denial {
        let _ = writeln!(io::stderr(), "{reason}");
        process::exit(DENIED);
    }
    process::exit(i32::from(!delivered))
}
