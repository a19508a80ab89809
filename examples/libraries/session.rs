//! A whole agent session in a Rust program, with a tool, a hook and approval as closures.
//!
//! `cargo run --release --example session`. A script plays the model; leave it out to use the API.

use std::sync::Arc;

use serde_json::{Value, json};
use tenter_agent::model::Script;
use tenter_agent::permissions::Rule;
use tenter_agent::policy::{Action, Answer, Event, Hook, Ruling};
use tenter_agent::runtime::{self, Folders, Host};
use tenter_agent::tools::ToolOutput;
use tenter_agent::{Approval, EventKind, HookFn, Options, Question, Session, ToolFn};

async fn stock(input: Value) -> ToolOutput {
    match input["code"].as_str() {
        Some("H-12") => ToolOutput::text("42 of H-12"),
        _ => ToolOutput::error("There is no such product."),
    }
}

async fn freeze(event: Event) -> Result<Answer, String> {
    let command = event.call().and_then(|call| call.input["command"].as_str());
    if command.is_some_and(|command| command.contains("publish")) {
        return Ok(Ruling::new(Action::Deny, "nothing is published on a Friday").into());
    }
    Ok(Answer::default())
}

async fn approve(question: Question) -> Approval {
    Approval::deny(format!("{} is not for this job", question.call.name))
}

/// Prints each call's outcome, and the answer.
#[tokio::main]
pub async fn main() -> anyhow::Result<()> {
    let mut plugins = runtime::Options::new(Folders::from_env()?, std::env::current_dir()?);
    plugins.bundle = tenter_bundled::BUNDLE;
    plugins.reserved_tools = tenter_agent::reserved_tool_names();

    let mut options = Options::new(Host::open(plugins)?);
    let schema = json!({"type": "object", "properties": {"code": {"type": "string"}}});
    options.tools.push(Arc::new(ToolFn::new(
        "stock",
        "How many of a product there are",
        schema,
        stock,
    )));
    options.allow = Rule::parse_list("stock")?;
    options
        .hooks
        .push(Arc::new(HookFn::new("freeze", Hook::PreToolUse, freeze)));
    options.approver = Some(Arc::new(approve));
    options.persist = false;
    options.script = Some(Script::from_json(json!([
        {"tool": "stock", "input": {"code": "H-12"}},
        {"tool": "Bash", "input": {"command": "echo publish"}},
        {"tool": "Write", "input": {"file_path": "stock.txt", "content": "42"}},
        {"text": "There are 42 brass hooks."},
    ]))?);

    let mut session = Session::start(options).await?;
    session.handle().send("How many brass hooks are there?");
    session.handle().close();
    while let Some(event) = session.next().await {
        match event.kind {
            EventKind::ToolResult { call, result, .. } => {
                println!(
                    "{}: {}",
                    call.name,
                    result.content.as_str().unwrap_or("(blocks)")
                );
            }
            EventKind::Result(result) => println!("answer: {}", result.text),
            _ => {}
        }
    }
    Ok(())
}
