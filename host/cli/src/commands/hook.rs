//! `tenter hook`: judges one event from another agent.

use std::process::ExitCode;
use std::sync::Arc;
use std::{env, io};

use anyhow::Context;
use serde_json::{Value, json};
use tenter_runtime::policy::{Event, Moment, Session, ToolCall, Verdict};
use tenter_runtime::{Host, Lifetime, find_project};

use crate::setup::{self, PluginArgs};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    plugins: PluginArgs,
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let payload: Value = serde_json::from_reader(io::stdin().lock())?;
    if payload["hook_event_name"] != "PreToolUse" {
        return Ok(ExitCode::SUCCESS);
    }
    let text = |key: &str| payload[key].as_str().with_context(|| format!("no {key}"));
    let mut options = args.plugins.options(Lifetime::OneShot)?;
    options.project = match env::var_os("CLAUDE_PROJECT_DIR") {
        Some(project) => project.into(),
        None => find_project(text("cwd")?.as_ref(), &options.folders.home),
    };
    let host = Host::open(options)?;
    let session = Arc::new(Session {
        id: text("session_id")?.into(),
        agent: "claude-code".into(),
        subagent: None,
        project: host.project().into(),
        cwd: text("cwd")?.into(),
    });
    let moment = Moment::PreToolUse(Arc::new(ToolCall {
        id: String::new(),
        name: text("tool_name")?.into(),
        input: payload["tool_input"].clone(),
    }));
    let event = Event { session, moment };
    let judgement = setup::block_on(async { Ok(host.dispatch(&event).await) })?;
    if judgement.verdict >= Verdict::Ask {
        let specific = json!({ "hookEventName": "PreToolUse", "permissionDecision": judgement.verdict, "permissionDecisionReason": judgement.reason() });
        println!("{}", json!({ "hookSpecificOutput": specific }));
    }
    Ok(ExitCode::SUCCESS)
}
