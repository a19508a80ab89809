//! `Bash`: runs a shell command, in the foreground or the background.

use std::io::{self, Read, Write};
use std::path::PathBuf;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use serde_json::json;
use tempfile::NamedTempFile;
use tokio::io::AsyncWriteExt;
use tokio::process::ChildStdin;

use super::process::{self, Group, Stream};
use super::typed::Typed;
use super::{Capture, ToolContext, ToolOutput, Workspace};
use crate::permissions::{Access, ShellAccess};
use crate::sandbox::{Confinement, Jail};

const DEFAULT_TIMEOUT_MS: u64 = 120_000;
const MAX_TIMEOUT_MS: u64 = 600_000;
/// The most that a background command may put in its file.
const MAX_BACKGROUND_OUTPUT: usize = 64 << 20;

/// The command comes on standard input, which has no size limit. That pipe then stays open, so that
/// a watcher can end the group should Tenter be killed. `$1` is the file for the last directory.
const DRIVER: &str = r#"IFS= read -r -d '' __command; __cwd=$1; shift
( { read -r; kill -KILL 0; } <&0 >/dev/null 2>&1 & ); exec </dev/null; unset CDPATH
trap 'pwd -P >"$__cwd"' EXIT
eval "$__command""#;

pub(super) struct Bash;

#[derive(serde::Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Input {
    command: String,
    /// In milliseconds: 120000 by default, 600000 at most.
    timeout: Option<u64>,
    /// What the command is for, in a few words, for the person who approves it.
    #[expect(dead_code, reason = "front ends show it")]
    description: Option<String>,
    /// Return at once and let it run, with its output going to a file.
    #[serde(default)]
    run_in_background: bool,
    /// Ask the person to let it run outside the sandbox. Only after the sandbox has stopped it.
    #[serde(default, rename = "dangerouslyDisableSandbox")]
    unsandboxed: bool,
}

impl Typed for Bash {
    type Input = Input;
    const NAME: &str = "Bash";

    fn describe(&self) -> &str {
        "Runs a command in Bash, with no terminal and no input. The working directory carries over \
         to later calls while it stays in the project; variables do not. Whatever the command \
         started is ended with it, so use run_in_background for a server or a long job. For files, \
         prefer Read, Edit, Write, Glob and Grep."
    }

    fn touches(&self, input: &Input, workspace: &Workspace) -> Result<Access, String> {
        if input.command.contains('\0') {
            return Err("A command cannot hold a NUL character.".to_owned());
        }
        let (cwd, home) = (workspace.cwd(), workspace.home());
        let mut access = ShellAccess::new(&input.command, cwd, home);
        access.wants_out_of_sandbox = input.unsandboxed;
        Ok(Access::Shell(access))
    }

    async fn run(&self, input: Input, context: ToolContext) -> Result<ToolOutput, String> {
        let Access::Shell(approved) = &context.request.access else {
            return Err("No command was approved for this call.".to_owned());
        };
        let shell = Shell::start(approved, &context).await;
        let shell = shell.map_err(|error| format!("Cannot run the command: {error}."))?;
        if input.run_in_background {
            return background(shell, &context.workspace)
                .map_err(|error| format!("Cannot make a file for the output: {error}."));
        }
        let timeout = input
            .timeout
            .filter(|&ms| ms > 0)
            .unwrap_or(DEFAULT_TIMEOUT_MS);
        Ok(foreground(shell, approved, timeout.min(MAX_TIMEOUT_MS), &context).await)
    }
}

/// A running command.
struct Shell {
    group: Group,
    cwd_file: NamedTempFile,
    lifeline: Option<ChildStdin>,
    jail: Option<Jail>,
}

impl Shell {
    async fn start(approved: &ShellAccess, context: &ToolContext) -> io::Result<Self> {
        let cwd_file = NamedTempFile::with_prefix("tenter-cwd-")?;
        let mut command = process::command("bash", context.workspace.env());
        command.args(["-c", DRIVER, "bash"]).arg(cwd_file.path());
        // An inherited `PWD` that names the same folder through a link would change what `..` means.
        command
            .current_dir(approved.cwd())
            .env("PWD", approved.cwd());
        let (mut group, jail) = match context.permissions.sandbox().confinement(approved) {
            Confinement::Inside => {
                let (group, jail) = Jail::spawn(&command, &context.permissions).await?;
                (group, Some(jail))
            }
            Confinement::Outside | Confinement::Escaping => (Group::spawn(&mut command)?, None),
        };
        let mut lifeline = group.child.stdin.take();
        if let Some(stdin) = &mut lifeline {
            // If the shell is gone already, its own output says why.
            let _ = stdin
                .write_all(format!("{}\0", approved.text()).as_bytes())
                .await;
        }
        Ok(Self {
            group,
            cwd_file,
            lifeline,
            jail,
        })
    }
}

async fn foreground(
    shell: Shell,
    approved: &ShellAccess,
    timeout_ms: u64,
    context: &ToolContext,
) -> ToolOutput {
    let stop = async {
        tokio::select! {
            () = context.cancel.cancelled() => "The command was interrupted.".to_owned(),
            () = tokio::time::sleep(Duration::from_millis(timeout_ms)) => format!(
                "The command timed out after {timeout_ms} ms, and was ended. \
                 Raise timeout, or use run_in_background."
            ),
        }
    };
    let (mut out, mut err) = (Capture::default(), Capture::default());
    let end = shell.group.run(stop, |stream, bytes| match stream {
        Stream::Out => out.push(bytes),
        Stream::Err => err.push(bytes),
    });
    let end = end.await;
    let (out, err) = (out.into_text(), err.into_text());
    let (out, err) = (out.trim_end(), err.trim_end());
    let failure = match &end {
        Ok(0) => String::new(),
        Ok(1) if err.is_empty() && approved.answers_with_exit_code() => String::new(),
        Ok(code) => format!("Exit code {code}"),
        Err(why) => why.clone(),
    };
    let moved = follow_directory(shell.cwd_file, context).unwrap_or_default();
    let refused = shell.jail.map(|jail| jail.report(err)).unwrap_or_default();
    let parts = [&failure, out, err, &refused, &moved]
        .into_iter()
        .filter(|part| !part.is_empty());
    let text = parts.collect::<Vec<&str>>().join("\n");
    ToolOutput {
        text: if text.is_empty() {
            "(no output)".to_owned()
        } else {
            text
        },
        images: Vec::new(),
        is_error: !failure.is_empty(),
        structured: json!({
            "stdout": out,
            "stderr": err,
            "interrupted": end.is_err(),
            "isImage": false,
        }),
    }
}

/// Moves the workspace to where the shell ended. Gives a note for the model if that is refused.
fn follow_directory(cwd_file: NamedTempFile, context: &ToolContext) -> Option<String> {
    let mut written = String::new();
    cwd_file.take(1 << 16).read_to_string(&mut written).ok()?;
    let cwd = PathBuf::from(written.strip_suffix('\n')?)
        .canonicalize()
        .ok()?;
    if context.permissions.is_inside(&cwd) {
        context.workspace.set_cwd(cwd);
        return None;
    }
    let project = context.workspace.project();
    context.workspace.set_cwd(project.to_owned());
    Some(format!(
        "[The working directory is back at {}.]",
        project.display()
    ))
}

fn background(shell: Shell, workspace: &Workspace) -> io::Result<ToolOutput> {
    let (mut file, path) = workspace.raw_outputs.create()?;
    static STARTED: AtomicU32 = AtomicU32::new(0);
    let id = format!("bash-{}", STARTED.fetch_add(1, Ordering::Relaxed) + 1);
    let task = workspace
        .tasks()
        .register(&id, super::CancellationToken::new());
    let name = format!("Background command {id}");
    let place = format!("Its output is in {}.", path.display());
    let started = format!("{name} has started. {place} Read it there; TaskStop ends it.");
    tokio::spawn(async move {
        let Shell {
            group,
            cwd_file: _cwd_file,
            lifeline: _lifeline,
            jail: _jail,
        } = shell;
        let mut room = MAX_BACKGROUND_OUTPUT;
        let end = group.run(task.stopped(), |_, bytes| {
            // A full disk costs the output, and not the command.
            let _ = match (room, room.checked_sub(bytes.len() + 1)) {
                (0, _) => Ok(()),
                (_, Some(1..)) => file.write_all(bytes),
                _ => file.write_all(b"\n[The rest is dropped: there is too much.]\n"),
            };
            room = room.saturating_sub(bytes.len() + 1);
        });
        if let Ok(code) = end.await {
            task.report(format!("{name} has ended with exit code {code}. {place}"));
        }
    });
    Ok(ToolOutput::text(started).with_structured(json!({
        "stdout": "",
        "stderr": "",
        "interrupted": false,
        "isImage": false,
        "backgroundTaskId": id,
    })))
}
