//! Steers a running session.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use tenter_runtime::Host;
use uuid::Uuid;

use crate::agent::Actor;
use crate::permissions::Mode;
use crate::{AgentDefinition, Costs, Prompt, lock, mcp};

/// Steers a [`Session`](crate::Session) from any thread. Cheap to clone, and no method waits.
#[derive(Clone)]
pub struct Handle {
    pub(super) main: Arc<Actor>,
}

/// How full the main agent's context window is.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ContextUsage {
    /// The model whose window it is.
    pub model: String,
    /// The server's count at the last reply, and an estimate for what came since.
    pub tokens: u64,
    /// The window's size.
    pub max_tokens: u64,
    /// The count at which the conversation is compacted.
    pub compact_at: u64,
}

/// `bypassPermissions` was asked for in a session that did not start with leave to use it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error(
    "bypassPermissions was not enabled when the session started; start it with --allow-dangerously-skip-permissions"
)]
pub struct BypassNotEnabled;

impl Handle {
    /// The session's id.
    pub fn id(&self) -> Uuid {
        self.main.core.id
    }

    /// The file of the main agent's transcript.
    pub fn transcript(&self) -> &Path {
        &self.main.core.transcript
    }

    /// Queues a prompt. Prompts that wait together run as one turn.
    pub fn send(&self, prompt: impl Into<Prompt>) {
        self.main.inbox.post_prompt(prompt.into());
    }

    /// Says that no more prompts will come. The session finishes its work, and its events end.
    pub fn close(&self) {
        self.main.inbox.close();
    }

    /// Ends the turn, and keeps the session. Background subagents go on.
    pub fn interrupt(&self) {
        self.main.inbox.interrupt();
    }

    /// Ends the turn, every subagent and the session. Read the events to their end, to let it tidy up.
    pub fn shut_down(&self) {
        self.main.lifetime.cancel();
        self.close();
        self.interrupt();
    }

    /// Changes the main agent's model from its next request on. Returns the id that the name stands for.
    pub fn set_model(&self, name: &str) -> String {
        let id = self.main.core.catalog.resolve(name);
        lock(&self.main.model).clone_from(&id);
        id
    }

    /// The id of the model that each alias stands for.
    pub fn model_aliases(&self) -> &BTreeMap<String, String> {
        &self.main.core.catalog.alias
    }

    /// The permission mode.
    pub fn permission_mode(&self) -> Mode {
        self.main.permissions().mode()
    }

    /// Changes the permission mode from the next call on, for running subagents too.
    pub fn set_permission_mode(&self, mode: Mode) -> Result<(), BypassNotEnabled> {
        self.main.core.set_mode(mode)
    }

    /// Stops a subagent or a background command. Returns whether one of that id was running.
    pub fn stop_task(&self, id: &str) -> bool {
        let subagent = lock(&self.main.core.tasks).get(id).cloned();
        subagent.map(|stop| stop.cancel()).is_some() || self.main.workspace.tasks().stop(id)
    }

    /// A report for each of the main agent's background commands that has ended, as it happens.
    pub fn ended_commands(&self) -> tokio::sync::watch::Receiver<Vec<String>> {
        self.main.workspace.tasks().ended()
    }

    /// How full the main agent's context window is.
    pub fn context_usage(&self) -> ContextUsage {
        self.main.context_usage()
    }

    /// What the session has cost so far.
    pub fn costs(&self) -> Costs {
        lock(&self.main.core.costs).clone()
    }

    /// The types of subagent, by name.
    pub fn agents(&self) -> &BTreeMap<String, AgentDefinition> {
        &self.main.core.agents
    }

    /// What a prompt can run as `/name`: each name and its description.
    pub fn commands(&self) -> BTreeMap<String, String> {
        let skills = self
            .main
            .core
            .context
            .skills
            .iter()
            .filter(|skill| skill.is_for_person());
        let compact = (
            "compact".to_owned(),
            "Replace the conversation by a summary".to_owned(),
        );
        skills
            .map(|skill| (skill.name.clone(), skill.description.clone()))
            .chain([compact])
            .collect()
    }

    /// How each MCP server is doing.
    pub fn mcp_status(&self) -> Vec<mcp::Status> {
        self.main.core.servers.status()
    }

    /// The plugins.
    pub fn host(&self) -> &Host {
        &self.main.core.host
    }
}
