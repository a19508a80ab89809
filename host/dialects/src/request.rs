//! One payload from any agent, read as an event.

use std::borrow::Cow;
use std::sync::Arc;

use serde_json::{Map, Value, json};
use tenter_policy::{Hook, Moment, ToolCall};

use crate::{Agent, Flaw, output, payload};

/// What the command line says of a payload.
#[derive(Clone, Debug, Default)]
pub struct Hints {
    /// The sender, whoever the payload seems to be from.
    pub agent: Option<Agent>,
    /// The agent's name for the event, in case the payload gives none.
    pub event: Option<String>,
}

/// A payload. Any bytes make one, so that even those that cannot be judged can be answered.
#[derive(Debug)]
pub struct Request {
    agent: Agent,
    event: String,
    fields: Map<String, Value>,
    flaw: Option<Flaw>,
}

impl Request {
    /// Reads what an agent sent.
    pub fn read(bytes: &[u8], hints: &Hints) -> Request {
        let (fields, flaw) = payload::read(bytes);
        let named = fields.get("hook_event_name").and_then(Value::as_str);
        let event = named
            .or(hints.event.as_deref())
            .unwrap_or_else(|| copilot_event(&fields));
        Request {
            agent: hints.agent.unwrap_or_else(|| Agent::recognise(&fields)),
            event: event.to_owned(),
            fields,
            flaw,
        }
    }

    /// Who sent it.
    pub fn agent(&self) -> Agent {
        self.agent
    }

    /// The hook that handles it, if its event has one.
    pub fn hook(&self) -> Option<Hook> {
        Some(match self.event.as_str() {
            "PreToolUse"
            | "preToolUse"
            | "BeforeTool"
            | "beforeShellExecution"
            | "beforeMCPExecution"
            | "beforeReadFile" => Hook::PreToolUse,
            "PostToolUse" | "postToolUse" | "AfterTool" | "PostToolUseFailure"
            | "postToolUseFailure" => Hook::PostToolUse,
            "Stop" | "stop" | "agentStop" | "AfterAgent" => Hook::Stop,
            "SubagentStop" | "subagentStop" => Hook::SubagentStop,
            "UserPromptSubmit" | "userPromptSubmitted" | "beforeSubmitPrompt" | "BeforeAgent" => {
                Hook::PromptSubmit
            }
            "SessionStart" | "sessionStart" => Hook::SessionStart,
            "SessionEnd" | "sessionEnd" => Hook::SessionEnd,
            _ => return None,
        })
    }

    /// Whether it passes unjudged: its event has no hook, or is a turn that did not end of itself.
    pub fn is_foreign(&self) -> bool {
        match self.hook() {
            None => !self.event.is_empty(),
            Some(Hook::Stop | Hook::SubagentStop) => {
                matches!(self.text(&["status"]), Some("aborted" | "error"))
            }
            Some(_) => false,
        }
    }

    /// The agent's id for the session; empty if it gives none.
    pub fn session_id(&self) -> &str {
        self.text(&["conversation_id", "session_id", "sessionId"])
            .unwrap_or_default()
    }

    /// The subagent that it is about, if any.
    pub fn subagent(&self) -> Option<&str> {
        self.text(&["agent_id", "agentId", "subagent_id"])
            .or((self.hook() == Some(Hook::SubagentStop)).then_some("subagent"))
    }

    /// The working directory.
    pub fn cwd(&self) -> Option<&str> {
        self.text(&["cwd"]).or_else(|| self.workspace())
    }

    /// The folder that the editor has open, if an editor sent it.
    pub fn workspace(&self) -> Option<&str> {
        self.fields.get("workspace_roots")?.get(0)?.as_str()
    }

    /// The agent's id for the prompt that is being worked on.
    pub fn turn(&self) -> Option<&str> {
        self.text(&["prompt_id", "turn_id"])
    }

    /// Whether the agent says that a hook has already sent this turn back.
    pub fn was_sent_back(&self) -> bool {
        self.field(&["stop_hook_active"]) == Some(&Value::Bool(true))
    }

    /// Whether a session begins here, or is resumed, rather than compacted.
    pub fn begins_session(&self) -> bool {
        self.hook() == Some(Hook::SessionStart) && self.text(&["source"]) != Some("compact")
    }

    /// What happens. A stop has no continuations yet: no agent counts them as Tenter must.
    pub fn moment(&self) -> Result<Moment, Flaw> {
        if let Some(flaw) = &self.flaw {
            return Err(flaw.clone());
        }
        let word = |key, default| self.text(&[key]).unwrap_or(default).to_owned();
        Ok(match self.hook().ok_or(Flaw::Missing("hook_event_name"))? {
            Hook::PreToolUse => Moment::PreToolUse(self.call()?),
            Hook::PostToolUse => {
                let call = self.call()?;
                let response = self.response().ok_or(Flaw::Missing("tool_response"))?;
                Moment::PostToolUse {
                    output: output::text(self.agent, &call.name, &response).into(),
                    failed: self.is_failure_event() || output::failed(&call.name, &response),
                    call,
                }
            }
            Hook::Stop | Hook::SubagentStop => {
                let keys = [
                    "last_assistant_message",
                    "prompt_response",
                    "response",
                    "summary",
                ];
                Moment::Stop {
                    continuations: 0,
                    last_message: self.text(&keys).unwrap_or_default().into(),
                }
            }
            Hook::PromptSubmit => {
                let prompt = self.field(&["prompt"]).and_then(Value::as_str);
                Moment::PromptSubmit(prompt.ok_or(Flaw::Missing("prompt"))?.into())
            }
            Hook::SessionStart => Moment::SessionStart(word("source", "startup")),
            Hook::SessionEnd => Moment::SessionEnd(word("reason", "other")),
        })
    }

    /// The agent's name for the event; empty if it is not known.
    pub(crate) fn event(&self) -> &str {
        &self.event
    }

    pub(crate) fn is_failure_event(&self) -> bool {
        self.event.ends_with("Failure")
    }

    pub(crate) fn tool_name(&self) -> Option<&str> {
        self.text(&["tool_name", "toolName"])
    }

    pub(crate) fn tool_input(&self) -> Option<&Value> {
        self.field(&["tool_input", "toolArgs"])
    }

    /// The part of the payload that holds the tool's result.
    pub(crate) fn response(&self) -> Option<Cow<'_, Value>> {
        if self.is_failure_event() {
            return self.field(&["error", "error_message"]).map(Cow::Borrowed);
        }
        if let Some(Value::String(json)) = self.field(&["tool_output"])
            && let Ok(response) = serde_json::from_str(json)
        {
            return Some(Cow::Owned(response));
        }
        self.field(&["tool_response", "tool_output", "tool_result", "toolResult"])
            .map(Cow::Borrowed)
    }

    fn call(&self) -> Result<Arc<ToolCall>, Flaw> {
        let needed = |key| self.text(&[key]).ok_or(Flaw::Missing(key));
        let named = || self.tool_name().ok_or(Flaw::Missing("tool_name"));
        let (name, input) = match self.event.as_str() {
            "beforeShellExecution" => ("Shell".into(), json!({ "command": needed("command")? })),
            "beforeReadFile" => ("Read".into(), json!({ "file_path": needed("file_path")? })),
            "beforeMCPExecution" => (format!("MCP:{}", named()?), self.input()?),
            _ => match (named()?, self.input()?) {
                // Copilot's name for it, in Claude Code's settings.
                ("Edit", input) if input["input"].is_string() => ("apply_patch".into(), input),
                (name, input) => (name.into(), input),
            },
        };
        let id = self.text(&["tool_use_id"]).unwrap_or_default().to_owned();
        Ok(Arc::new(ToolCall { id, name, input }))
    }

    /// The arguments, which Cursor and Copilot may send as JSON in a string, or as bare text.
    fn input(&self) -> Result<Value, Flaw> {
        let loose = matches!(self.agent, Agent::Cursor | Agent::Copilot);
        match self.tool_input() {
            Some(input @ Value::Object(_)) => Ok(input.clone()),
            Some(Value::String(text)) if loose => match serde_json::from_str(text) {
                Ok(input) => Ok(Value::Object(input)),
                Err(_) if text.trim_start().starts_with('{') => Err(Flaw::Missing("tool_input")),
                Err(_) => Ok(json!({ "input": text })),
            },
            // Codex hands on whatever the model gave an MCP tool, which may be nothing.
            Some(Value::Null) if self.tool_name().is_some_and(output::is_mcp) => Ok(json!({})),
            _ => Err(Flaw::Missing("tool_input")),
        }
    }

    fn field(&self, keys: &[&str]) -> Option<&Value> {
        keys.iter().find_map(|key| self.fields.get(*key))
    }

    fn text(&self, keys: &[&str]) -> Option<&str> {
        keys.iter()
            .filter_map(|key| self.fields.get(*key)?.as_str())
            .find(|text| !text.is_empty())
    }
}

/// Copilot's own format does not name its events, so they are told by their fields.
fn copilot_event(fields: &Map<String, Value>) -> &'static str {
    const MARKS: &[(&[&str], &str)] = &[
        (&["toolName", "toolResult"], "postToolUse"),
        (&["toolName", "error"], "postToolUseFailure"),
        (&["toolName"], "preToolUse"),
        (&["stopReason", "agentName"], "subagentStop"),
        (&["stopReason"], "agentStop"),
        (&["transformedPrompt"], "userPromptTransformed"),
        (&["prompt"], "userPromptSubmitted"),
        (&["source"], "sessionStart"),
        (&["reason"], "sessionEnd"),
        (&["errorContext"], "errorOccurred"),
        (&["trigger"], "preCompact"),
        (&["agentName"], "subagentStart"),
    ];
    let has = |key: &&str| fields.contains_key(*key);
    let marked = MARKS.iter().find(|(keys, _)| keys.iter().all(has));
    marked
        .filter(|_| fields.get("timestamp").is_some_and(Value::is_number))
        .map_or("", |(_, event)| event)
}
