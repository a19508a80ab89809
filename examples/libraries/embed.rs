//! Only the plugin runtime, inside an agent that has its own loop and tools.
//!
//! `cargo run --release --example embed`. The commands are judged, and never run.

use std::sync::Arc;

use serde_json::json;
use tenter_runtime::policy::{Event, Moment, Session, ToolCall};
use tenter_runtime::{Folders, Host, Options};

fn shell(command: &str) -> Arc<ToolCall> {
    Arc::new(ToolCall {
        id: "1".into(),
        name: "Bash".into(),
        input: json!({"command": command}),
    })
}

/// Prints what the plugins say before two calls, and after a third.
#[tokio::main]
pub async fn main() -> anyhow::Result<()> {
    let project = std::env::current_dir()?;
    let mut options = Options::new(Folders::from_env()?, &project);
    options.bundle = tenter_bundled::BUNDLE;
    let host = Host::open(options)?;
    let _reloads = host.watch()?;

    let session = Arc::new(Session {
        id: "example".into(),
        agent: "my-agent".into(),
        subagent: None,
        cwd: project.clone(),
        project,
    });
    let event = |moment| Event {
        session: Arc::clone(&session),
        moment,
    };

    for command in ["ls", "git reset --hard"] {
        let judgement = host
            .dispatch(&event(Moment::PreToolUse(shell(command))))
            .await;
        println!("{command}: {} {}", judgement.verdict, judgement.reason());
    }

    let output: Arc<str> = format!("TOKEN=ghp_{}", "Zq3xT9vB7mK2".repeat(3)).into();
    let ran = Moment::PostToolUse {
        call: shell("make config"),
        output: Arc::clone(&output),
        failed: false,
    };
    let judgement = host.dispatch(&event(ran)).await;
    println!("the model sees: {}", judgement.output.unwrap_or(output));
    Ok(())
}
