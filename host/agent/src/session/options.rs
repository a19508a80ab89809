//! What the caller decides about a session.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use serde_json::Value;
use tenter_runtime::{Handler, Host};
use uuid::Uuid;

use crate::mcp::InProcess;
use crate::model::{Effort, Script, Thinking};
use crate::permissions::{Mode, Rule};
use crate::settings::Source;
use crate::tools::Tool;
use crate::{AgentDefinition, Approver, Mirror};

/// How to set up a [`Session`](crate::Session). Start from [`Options::new`], and set the fields that you need.
pub struct Options {
    /// The plugins.
    pub host: Host,
    /// The folder to work in. By default, the host's project.
    pub cwd: PathBuf,
    /// Variables laid over the process's own, for the session and its commands.
    pub env: Vec<(String, String)>,

    /// Which settings and context files are read. By default, all.
    pub setting_sources: Vec<Source>,
    /// More settings: each is JSON, or the path of a file.
    pub settings: Vec<String>,
    /// More MCP servers: each is JSON with `mcpServers`, or the path of such a file.
    pub mcp_config: Vec<String>,
    /// Whether to leave out the project's `.mcp.json`.
    pub strict_mcp_config: bool,
    /// MCP servers in the caller's own process, by name. They must answer while the session starts.
    pub in_process_servers: Vec<(String, Arc<dyn InProcess>)>,

    /// A model's id or alias. By default `ANTHROPIC_MODEL`, then the settings' `model`, then `opus`.
    pub model: Option<String>,
    /// The model that takes a request while the first is overloaded.
    pub fallback_model: Option<String>,
    /// Plays the model, so that no API is called and no key is needed.
    pub script: Option<Script>,
    /// By default, the model's usual level.
    pub effort: Option<Effort>,
    /// Whether the model thinks before it answers.
    pub thinking: Thinking,
    /// Values for the `anthropic-beta` header.
    pub betas: Vec<String>,
    /// Takes the place of Tenter's system prompt. It may be empty.
    pub system_prompt: Option<String>,
    /// Follows the system prompt.
    pub append_system_prompt: Option<String>,
    /// A JSON Schema of type `object` that each turn's answer must fit.
    pub output_schema: Option<Value>,
    /// Whether to report the API's own stream events too.
    pub stream_events: bool,

    /// The names of the built-in tools that exist. By default, all do.
    pub built_in_tools: Option<Vec<String>>,
    /// The only skills that the model can load. By default, all.
    pub skills: Option<Vec<String>>,
    /// The caller's own tools, such as [`ToolFn`](crate::ToolFn)s.
    pub tools: Vec<Arc<dyn Tool>>,
    /// The caller's own hooks, such as [`HookFn`](crate::HookFn)s. They run after the plugins.
    pub hooks: Vec<Arc<dyn Handler>>,
    /// Decides the calls that need approval. With none, they are denied.
    pub approver: Option<Arc<dyn Approver>>,
    /// By default the settings' mode, or else `default`.
    pub permission_mode: Option<Mode>,
    /// Whether the mode may be changed to `bypassPermissions` later.
    pub allow_bypass: bool,
    /// Calls that run unasked.
    pub allow: Vec<Rule>,
    /// Calls that never run.
    pub deny: Vec<Rule>,
    /// More folders that count as inside the project.
    pub add_dirs: Vec<PathBuf>,

    /// Types of agent, which prevail over those in files.
    pub agents: BTreeMap<String, AgentDefinition>,
    /// The type of agent to run as the main one. Other options prevail over its fields.
    pub agent: Option<String>,

    /// The most requests that the main agent makes for one prompt.
    pub max_turns: Option<u32>,
    /// The session's cost, in US dollars, from which no more requests or calls are made.
    pub max_budget_usd: Option<f64>,

    /// The earlier session to go on from.
    pub resume: Resume,
    /// Go on from this record of it, and not from its last.
    pub resume_at: Option<Uuid>,
    /// Work on a copy of it under a new id, and leave it as it is.
    pub fork: bool,
    /// The id of a new or forked session. By default, a random one.
    pub session_id: Option<Uuid>,
    /// Whether transcripts are written. By default they are.
    pub persist: bool,
    /// Gets a copy of every transcript record, subagents' too.
    pub mirror: Option<Mirror>,
}

/// The earlier session to go on from.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Resume {
    /// None.
    #[default]
    No,
    /// The working directory's latest, if it has one.
    Latest,
    /// This one, in whichever directory it ran.
    Session(Uuid),
}

impl Options {
    /// A new session in the host's project, with no limits and nobody to approve calls.
    pub fn new(host: Host) -> Self {
        Self {
            cwd: host.project().to_owned(),
            host,
            env: Vec::new(),
            setting_sources: Source::ALL.to_vec(),
            settings: Vec::new(),
            mcp_config: Vec::new(),
            strict_mcp_config: false,
            in_process_servers: Vec::new(),
            model: None,
            fallback_model: None,
            script: None,
            effort: None,
            thinking: Thinking::Adaptive,
            betas: Vec::new(),
            system_prompt: None,
            append_system_prompt: None,
            output_schema: None,
            stream_events: false,
            built_in_tools: None,
            skills: None,
            tools: Vec::new(),
            hooks: Vec::new(),
            approver: None,
            permission_mode: None,
            allow_bypass: false,
            allow: Vec::new(),
            deny: Vec::new(),
            add_dirs: Vec::new(),
            agents: BTreeMap::new(),
            agent: None,
            max_turns: None,
            max_budget_usd: None,
            resume: Resume::No,
            resume_at: None,
            fork: false,
            session_id: None,
            persist: true,
            mirror: None,
        }
    }
}
