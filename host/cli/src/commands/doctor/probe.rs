//! Sends real events through the installed command line, as the agent would. No tool is run.

use std::io::Write;
use std::process::{Command, Stdio};
use std::sync::Arc;

use anyhow::{bail, ensure};
use serde_json::{Value, json};
use tenter_dialects::wiring::command_words;
use tenter_dialects::{Hints, Request};
use tenter_runtime::policy::{Event, Session, Verdict};
use tenter_runtime::{Host, files};

use crate::setup;
use crate::wiring::entries::{self, Programs};
use crate::wiring::findings::{Findings, Level};
use crate::wiring::layers::{Layers, Wire};
use crate::wiring::{Scope, Target, inspect};

const HARMLESS: &str = "echo hello";
const HARMFUL: &str = "git reset --hard";

pub fn run(layers: &Layers, host: &Host, findings: &mut Findings) {
    let event = entries::events(layers.target)[0];
    let is_as_installed = |wire: &Wire<'_>| {
        let mut programs = [Scope::Project, Scope::User]
            .into_iter()
            .flat_map(Programs::for_scope);
        wire.handler.get("args").is_none()
            && programs.any(|programs| {
                wire.handler["command"] == programs.command(layers.target, event, "")
            })
    };
    for wire in layers
        .wires(event.0)
        .filter(|wire| inspect::missing_program(wire.handler).is_none())
    {
        let (path, mend) = (wire.file.path.display(), layers.reinstall(wire.scope));
        if wire.handler.get("url").is_some() {
            findings.add(
                Level::Warning,
                format!("The hook in {path} calls `tenter serve`, and was not tried."),
            );
        } else if wire.scope == Scope::Project && !is_as_installed(&wire) {
            // A cloned project must not get a command of its own run by a check-up.
            findings.add(
                Level::Warning,
                format!("The hook in {path} is not the one that {mend} writes, so it was not run."),
            );
        } else {
            match try_both(layers.target, event.0, wire.handler, host) {
                Ok(true) => findings.add(
                    Level::Ok,
                    format!("The installed hook passed `{HARMLESS}` and stopped `{HARMFUL}`."),
                ),
                Ok(false) => findings.add(
                    Level::Warning,
                    format!("The installed hook answers, but the policy lets `{HARMFUL}` through."),
                ),
                Err(error) => findings.add(
                    Level::Fault,
                    format!("The hook in {path} does not work: {error:#}"),
                ),
            }
        }
    }
}

/// Checks the hook's answers against the policy's. Returns whether the harmful command was stopped.
fn try_both(target: Target, event: &str, handler: &Value, host: &Host) -> anyhow::Result<bool> {
    let project = host.project();
    let tool = if target == Target::Gemini {
        "run_shell_command"
    } else {
        "Bash"
    };
    let mut stopped = false;
    for command in [HARMLESS, HARMFUL] {
        let payload = json!({
            "session_id": format!("doctor-{}", &files::name_for(project)[..8]),
            "cwd": project,
            "hook_event_name": event,
            "tool_name": tool,
            "tool_input": { "command": command },
        });
        let payload = payload.to_string().into_bytes();
        let session = Arc::new(Session {
            id: "doctor".to_owned(),
            agent: target.agent().name().to_owned(),
            subagent: None,
            project: project.to_owned(),
            cwd: project.to_owned(),
        });
        let moment = Request::read(&payload, &Hints::default()).moment()?;
        let judgement =
            setup::block_on(async { Ok(host.dispatch(&Event { session, moment }).await) })?;
        let objection = send(target, handler, host, &payload)?;
        stopped = objection.is_some();
        match objection {
            None if judgement.verdict >= Verdict::Ask => {
                bail!("it let `{command}` through, which the policy stops")
            }
            Some(reason) if command == HARMLESS && judgement.verdict == Verdict::Pass => {
                bail!("it stopped `{command}`: {reason}")
            }
            _ => {}
        }
    }
    Ok(stopped)
}

/// Runs the handler on a payload, and returns its objection if it has one.
fn send(
    target: Target,
    handler: &Value,
    host: &Host,
    payload: &[u8],
) -> anyhow::Result<Option<String>> {
    let words = match handler["command"]
        .as_str()
        .filter(|_| handler.get("args").is_none())
    {
        // The shell is part of the test: its start-up files can print.
        Some(line) if cfg!(unix) => {
            let shell = if target == Target::ClaudeCode {
                "/bin/sh"
            } else {
                "bash"
            };
            [shell, "-c", line].map(str::to_owned).into()
        }
        _ => command_words(handler).unwrap_or_default(),
    };
    let Some((program, arguments)) = words.split_first() else {
        bail!("it names no program")
    };
    let mut child = Command::new(program)
        .args(arguments)
        .current_dir(host.project())
        .envs(
            target
                .agent()
                .project_variable()
                .map(|name| (name, host.project())),
        )
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()?;
    // A program that does not read it is found out by its answer.
    let _ = child.stdin.take().map(|mut stdin| stdin.write_all(payload));
    let output = child.wait_with_output()?;
    let (stdout, stderr) = (
        String::from_utf8_lossy(&output.stdout),
        String::from_utf8_lossy(&output.stderr),
    );
    ensure!(
        matches!(output.status.code(), Some(0 | 2)),
        "it failed ({}). {stderr}",
        output.status
    );
    let answer = match serde_json::from_str::<Value>(&stdout) {
        Ok(answer) => answer,
        Err(_) if stdout.trim().is_empty() => Value::Null,
        Err(_) => bail!(
            "something else prints on its standard output, perhaps a shell's start-up file: {stdout}"
        ),
    };
    let asks = answer["hookSpecificOutput"]["permissionDecision"] == "ask";
    Ok((asks || !output.status.success()).then(|| stderr.into_owned()))
}
