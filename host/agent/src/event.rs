//! What a session reports as it works.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use serde_json::Value;
use tenter_policy::{Hook, ToolCall, Verdict};
use uuid::Uuid;

use crate::Costs;
use crate::mcp;
use crate::model::{ModelError, Reply, StopReason, ToolResult, Usage};
use crate::permissions::{Cause, Mode};

/// One thing that happened in a session.
#[derive(Debug, Clone)]
pub struct Event {
    /// The subagent that it is about; `None` for the main agent.
    pub task: Option<Arc<Task>>,
    /// What happened.
    pub kind: EventKind,
}

/// The kinds of event. A turn runs from `TurnStarted` to `Result`.
#[derive(Debug, Clone)]
pub enum EventKind {
    /// A prompt, or the report of a background task, has started a turn.
    TurnStarted(Box<SessionInfo>),
    /// One of the API's own stream events, if [`Options::stream_events`](crate::Options) is set.
    /// A `Retry` voids those of the reply before it.
    Stream(Value),
    /// The model's whole reply, before any of its calls runs.
    Assistant {
        /// The reply.
        reply: Arc<Reply>,
        /// The transcript's record for each of its blocks.
        records: Vec<Uuid>,
    },
    /// A call was judged, and now runs unless it was denied.
    ToolCall {
        /// The call under its real name, with the input as it finally stands.
        call: Arc<ToolCall>,
        /// Whether it runs, and on whose word.
        clearance: Clearance,
        /// What hooks and plugins said of it.
        findings: Vec<Finding>,
    },
    /// Every call gets exactly one result, whether it ran, was denied or was never judged.
    ToolResult {
        /// The call.
        call: Arc<ToolCall>,
        /// What the model is sent.
        result: ToolResult,
        /// The same in Claude Code's `tool_use_result` shape; the message, if the call failed.
        structured: Value,
        /// The transcript's record.
        record: Uuid,
    },
    /// Hooks had something to say of an output, a prompt or a stop.
    Findings {
        /// Which of these.
        hook: Hook,
        /// What they said.
        findings: Vec<Finding>,
    },
    /// A request failed, and will be made again.
    Retry {
        /// Counted from 1.
        attempt: u32,
        /// The last value that `attempt` can have.
        max_retries: u32,
        /// The wait before it.
        delay: Duration,
        /// The failure.
        error: ModelError,
    },
    /// The conversation was replaced by a summary.
    Compacted {
        /// Whether the session did it unasked.
        automatic: bool,
        /// The size of the context before.
        tokens_before: u64,
    },
    /// The event's subagent has started.
    TaskStarted,
    /// The event's subagent is about to use a tool.
    TaskProgress {
        /// The tool's name.
        tool: String,
        /// Its work so far.
        usage: TaskUsage,
    },
    /// The event's subagent has ended. Every `TaskStarted` gets one.
    TaskEnded(Box<TaskReport>),
    /// Something that the person should know, such as a plugin that was reloaded or rejected.
    Notice(String),
    /// The turn is over.
    Result(Box<TurnResult>),
    /// The turn is over, no prompt is waiting, and no subagent is running.
    Idle,
}

/// What a session has to work with.
#[derive(Debug, Clone)]
pub struct SessionInfo {
    /// The session's id.
    pub id: Uuid,
    /// The project's folder.
    pub cwd: PathBuf,
    /// The transcript's file.
    pub transcript: PathBuf,
    /// The main agent's model.
    pub model: String,
    /// Whether a script plays the model.
    pub scripted: bool,
    /// The permission mode.
    pub mode: Mode,
    /// The tools that the main agent can call.
    pub tools: Vec<String>,
    /// The types of subagent.
    pub agents: Vec<String>,
    /// The skills that the model can load.
    pub skills: Vec<String>,
    /// What a prompt can run as `/name`.
    pub commands: Vec<String>,
    /// How each MCP server is doing.
    pub mcp_servers: Vec<mcp::Status>,
}

/// Whether a call runs, and on whose word.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Clearance {
    /// The mode, a rule or a hook lets it run.
    Allowed,
    /// The [`Approver`](crate::Approver) agreed.
    Approved,
    /// The judging model of `auto` mode agreed.
    Judged,
    /// It does not run.
    Denied {
        /// Who refused.
        by: Denier,
        /// Why, as the model is told.
        reason: String,
    },
}

/// Who refused a call.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Denier {
    /// A plugin or another hook.
    Hook,
    /// This step of the permission order, which either denied it or had nobody to ask.
    Permissions(Cause),
    /// The [`Approver`](crate::Approver).
    Approver,
    /// The judging model of `auto` mode, or the lack of a verdict from it.
    Judge,
}

/// One ruling of one plugin or hook.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Finding {
    /// The plugin's or hook's name.
    pub plugin: Arc<str>,
    /// The rule's id, which may be empty.
    pub rule: String,
    /// What it ruled.
    pub verdict: Verdict,
    /// Why.
    pub reason: String,
    /// Whether the plugin only observes, so that the ruling had no effect.
    pub observed: bool,
}

/// A subagent.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Task {
    /// What [`Handle::stop_task`](crate::Handle::stop_task) takes.
    pub id: String,
    /// The `Agent` call that started it.
    pub tool_use_id: String,
    /// The name of its definition.
    pub agent_type: String,
    /// A few words on its job.
    pub description: String,
    /// Its job in full.
    pub prompt: String,
    /// Whether its parent went on without waiting.
    pub background: bool,
    /// 1 for a child of the main agent.
    pub depth: u32,
    /// Its own transcript.
    pub transcript: PathBuf,
}

/// How much a subagent has done.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct TaskUsage {
    /// The size of its context at its latest request.
    pub total_tokens: u64,
    /// Its tool calls.
    pub tool_uses: u32,
    /// The time since it started.
    pub duration: Duration,
}

/// How a subagent ended.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct TaskReport {
    /// Whether it finished.
    pub status: TaskStatus,
    /// Its last words, or why it has none.
    pub summary: String,
    /// How much it did.
    pub usage: TaskUsage,
}

/// Whether a subagent finished.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TaskStatus {
    /// It did, or used up its `maxTurns`.
    Completed,
    /// It was stopped or interrupted.
    Stopped,
    /// Its model failed, or the budget ran out.
    Failed,
}

impl TaskStatus {
    /// The Agent SDKs' word for it.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Completed => "completed",
            Self::Stopped => "stopped",
            Self::Failed => "failed",
        }
    }
}

/// How a turn went.
#[derive(Debug, Clone)]
pub struct TurnResult {
    /// The session's id.
    pub session_id: Uuid,
    /// Why the turn ended.
    pub ending: Ending,
    /// The model's last words.
    pub text: String,
    /// The answer under [`Options::output_schema`](crate::Options).
    pub structured_output: Option<Value>,
    /// Why the last reply ended, if there was one.
    pub stop_reason: Option<StopReason>,
    /// Whether a background task's report started the turn, and not a prompt.
    pub from_task: bool,
    /// The main agent's tool calls in this turn.
    pub tool_calls: u32,
    /// The main agent's tokens in this turn.
    pub usage: Usage,
    /// The session's running totals.
    pub costs: Costs,
    /// The calls that were denied since the last result, subagents' too.
    pub denials: Vec<Arc<ToolCall>>,
    /// How long the turn took.
    pub duration: Duration,
    /// How much of that the main agent waited for its model.
    pub api_duration: Duration,
}

/// Why a turn ended.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Ending {
    /// The model finished.
    #[error("completed")]
    Completed,
    /// It used up this many requests.
    #[error("the limit of {0} model turns was reached; raise it with --max-turns")]
    MaxTurns(u32),
    /// The session's cost reached this many US dollars.
    #[error("the budget of ${0} is spent; raise it with --max-budget-usd")]
    MaxBudget(f64),
    /// [`Handle::interrupt`](crate::Handle::interrupt) was called.
    #[error("interrupted")]
    Interrupted {
        /// Whether tools were running, and not the model.
        in_tools: bool,
    },
    /// A request failed, and retries did not help.
    #[error(transparent)]
    ModelFailed(ModelError),
    /// The model would not give an answer that fits the output schema.
    #[error("the model gave no answer that fits the JSON schema")]
    NoStructuredOutput,
    /// Anything else: a refused prompt, a refusal by the model, replies that were always cut off.
    #[error("{0}")]
    Failed(String),
}
