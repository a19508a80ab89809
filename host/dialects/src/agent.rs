//! The agents whose hooks Tenter speaks, and how to tell them apart.

use std::fmt;
use std::str::FromStr;

use serde_json::{Map, Value};

/// An agent that can call Tenter as a hook.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Agent {
    /// Anthropic's Claude Code.
    ClaudeCode,
    /// OpenAI's Codex CLI.
    Codex,
    /// Google's Gemini CLI.
    Gemini,
    /// Cursor.
    Cursor,
    /// GitHub Copilot CLI.
    Copilot,
}

/// A name that is no [`Agent`]'s.
#[derive(Debug, thiserror::Error)]
#[error("use claude-code, codex, gemini, cursor or copilot")]
pub struct UnknownAgent;

impl Agent {
    /// The name on the command line, in the log and for plugins.
    pub fn name(self) -> &'static str {
        match self {
            Agent::ClaudeCode => "claude-code",
            Agent::Codex => "codex",
            Agent::Gemini => "gemini",
            Agent::Cursor => "cursor",
            Agent::Copilot => "copilot",
        }
    }

    /// The name in a sentence.
    pub fn title(self) -> &'static str {
        match self {
            Agent::ClaudeCode => "Claude Code",
            Agent::Codex => "Codex",
            Agent::Gemini => "Gemini CLI",
            Agent::Cursor => "Cursor",
            Agent::Copilot => "Copilot",
        }
    }

    /// The variable in which it tells hooks where the session began. Another agent's variable may
    /// be left over from the session that started this one.
    pub fn project_variable(self) -> Option<&'static str> {
        match self {
            Agent::ClaudeCode => Some("CLAUDE_PROJECT_DIR"),
            Agent::Gemini => Some("GEMINI_PROJECT_DIR"),
            Agent::Cursor => Some("CURSOR_PROJECT_DIR"),
            Agent::Codex | Agent::Copilot => None,
        }
    }

    /// The agent that sends these top-level fields. Claude Code's are the ones that others imitate.
    pub(crate) fn recognise(fields: &Map<String, Value>) -> Agent {
        let has = |key: &str| fields.contains_key(key);
        let text = |key: &str| fields.get(key).and_then(Value::as_str).unwrap_or_default();
        let event = text("hook_event_name");
        let transcript = text("transcript_path").rsplit(['/', '\\']).next();
        if has("cursor_version") || has("conversation_id") {
            Agent::Cursor
        } else if event.starts_with("Before") || event.starts_with("After") {
            Agent::Gemini
        } else if has("prompt_id") {
            Agent::ClaudeCode
        } else if has("turn_id") || transcript.is_some_and(|name| name.starts_with("rollout-")) {
            Agent::Codex
        } else if has("timestamp") && has("transcript_path") && event.starts_with("Session") {
            Agent::Gemini
        } else if has("timestamp") || has("sessionId") {
            Agent::Copilot
        } else {
            Agent::ClaudeCode
        }
    }
}

impl FromStr for Agent {
    type Err = UnknownAgent;

    fn from_str(name: &str) -> Result<Agent, UnknownAgent> {
        match name {
            "claude-code" | "claude" => Ok(Agent::ClaudeCode),
            "codex" => Ok(Agent::Codex),
            "gemini" | "gemini-cli" => Ok(Agent::Gemini),
            "cursor" => Ok(Agent::Cursor),
            "copilot" => Ok(Agent::Copilot),
            _ => Err(UnknownAgent),
        }
    }
}

impl fmt::Display for Agent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
