//! The one event type that every front end converts to.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Meaning, ToolKind};

/// Something that happens in an agent's session, for plugins to judge. Cheap to clone.
#[derive(Clone, Debug, PartialEq)]
pub struct Event {
    /// Where it happens.
    pub session: Arc<Session>,
    /// What happens.
    pub moment: Moment,
}

/// The session that an event belongs to.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Session {
    /// The agent's id for the session.
    pub id: String,
    /// Which agent, such as `tenter` or `claude-code`.
    pub agent: String,
    /// The subagent's id, if the event is a subagent's.
    pub subagent: Option<String>,
    /// The project's root, fixed when the session started.
    pub project: PathBuf,
    /// The working directory now.
    pub cwd: PathBuf,
}

/// A tool call, as the agent made it.
#[derive(Clone, Debug, PartialEq)]
pub struct ToolCall {
    /// The agent's id for the call; empty if it gives none.
    pub id: String,
    /// The agent's name for the tool.
    pub name: String,
    /// The tool's arguments.
    pub input: Value,
}

impl ToolCall {
    /// What kind of tool this is, in any agent.
    pub fn kind(&self) -> ToolKind {
        ToolKind::of(&self.name)
    }

    /// What the call would do, in any agent.
    pub fn meaning(&self) -> Meaning<'_> {
        Meaning::of(&self.name, &self.input)
    }
}

/// The points in a session at which plugins are called.
#[derive(Clone, Debug, PartialEq)]
pub enum Moment {
    /// A tool is about to run.
    PreToolUse(Arc<ToolCall>),
    /// A tool has run.
    PostToolUse {
        /// The call, as it ran.
        call: Arc<ToolCall>,
        /// All that the model would be shown.
        output: Arc<str>,
        /// Whether the tool reported an error.
        failed: bool,
    },
    /// The model wants to end its turn; a subagent's model, if the session names one.
    Stop {
        /// How often a hook has sent it back since the user's prompt.
        continuations: u32,
        /// What it said last.
        last_message: Arc<str>,
    },
    /// A person submitted this prompt.
    PromptSubmit(Arc<str>),
    /// The session begins, for this reason: `startup`, `resume` and the like.
    SessionStart(String),
    /// The session ends, for this reason.
    SessionEnd(String),
}

impl Event {
    /// The hook that handles this event.
    pub fn hook(&self) -> Hook {
        match self.moment {
            Moment::PreToolUse(_) => Hook::PreToolUse,
            Moment::PostToolUse { .. } => Hook::PostToolUse,
            Moment::Stop { .. } if self.session.subagent.is_some() => Hook::SubagentStop,
            Moment::Stop { .. } => Hook::Stop,
            Moment::PromptSubmit(_) => Hook::PromptSubmit,
            Moment::SessionStart(_) => Hook::SessionStart,
            Moment::SessionEnd(_) => Hook::SessionEnd,
        }
    }

    /// The tool call, if the event is about one.
    pub fn call(&self) -> Option<&Arc<ToolCall>> {
        match &self.moment {
            Moment::PreToolUse(call) | Moment::PostToolUse { call, .. } => Some(call),
            _ => None,
        }
    }

    /// The output, last message or prompt; empty if the event has none.
    pub fn text(&self) -> &str {
        match &self.moment {
            Moment::PostToolUse { output: text, .. }
            | Moment::Stop {
                last_message: text, ..
            }
            | Moment::PromptSubmit(text) => text,
            _ => "",
        }
    }
}

/// A hook that a plugin can handle. Each is a WIT interface of the same name.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum Hook {
    /// Before a tool runs.
    PreToolUse,
    /// After a tool has run, whether or not it failed.
    PostToolUse,
    /// The model wants to end its turn.
    Stop,
    /// A subagent wants to end its turn.
    SubagentStop,
    /// A person submitted a prompt.
    PromptSubmit,
    /// A session begins.
    SessionStart,
    /// A session ends.
    SessionEnd,
}

impl Hook {
    /// The name in manifests, logs and WIT.
    pub fn name(self) -> &'static str {
        match self {
            Hook::PreToolUse => "pre-tool-use",
            Hook::PostToolUse => "post-tool-use",
            Hook::Stop => "stop",
            Hook::SubagentStop => "subagent-stop",
            Hook::PromptSubmit => "prompt-submit",
            Hook::SessionStart => "session-start",
            Hook::SessionEnd => "session-end",
        }
    }
}

impl fmt::Display for Hook {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
