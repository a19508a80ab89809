//! A session's events, as the messages that the Agent SDKs parse.

use std::env;

use serde_json::{Value, json};
use tenter_agent::model::{ModelError, Reply, Usage};
use tenter_agent::policy::{Hook, ToolCall};
use tenter_agent::{
    Clearance, Denier, Ending, Event, EventKind, Finding, SessionInfo, Task, TaskStatus, TaskUsage,
    TurnResult, Uuid,
};

use super::output::Output;
use crate::session::json;
use crate::ui;

/// The release of Claude Code whose protocol this is. The SDKs compare it with their minimum.
pub const PROTOCOL_VERSION: &str = "2.1.358";

pub struct Messages {
    output: Output,
    session_id: Uuid,
    /// An SDK that asks for this keeps standard input open until the session says that it is idle.
    tells_state: bool,
}

impl Messages {
    pub fn new(output: Output, session_id: Uuid) -> Self {
        let tells_state =
            env::var("CLAUDE_CODE_SDK_READS_SESSION_STATE").is_ok_and(|value| value == "1");
        Self {
            output,
            session_id,
            tells_state,
        }
    }

    pub fn event(&self, event: &Event) {
        let task = event.task.as_deref();
        let parent = task.map(|task| task.tool_use_id.as_str());
        match &event.kind {
            EventKind::TurnStarted(info) => {
                self.state("running");
                self.system("init", init(info));
            }
            EventKind::Stream(event) => {
                self.send(
                    json!({"type": "stream_event", "event": event, "parent_tool_use_id": parent}),
                );
            }
            EventKind::Assistant { reply, records } => self.reply(reply, records, parent),
            EventKind::ToolCall {
                call,
                clearance,
                findings,
            } => {
                self.findings(Hook::PreToolUse, findings, Some(&call.id), parent);
                self.denial(call, clearance, task);
            }
            EventKind::ToolResult {
                result,
                structured,
                record,
                ..
            } => self.send(json!({
                "type": "user",
                "message": {"role": "user", "content": [result]},
                "parent_tool_use_id": parent,
                "tool_use_result": structured,
                "uuid": record,
            })),
            EventKind::Findings { hook, findings } => self.findings(*hook, findings, None, parent),
            EventKind::Retry {
                attempt,
                max_retries,
                delay,
                error,
            } => self.system(
                "api_retry",
                json!({
                    "attempt": attempt,
                    "max_retries": max_retries,
                    "retry_delay_ms": delay.as_millis(),
                    "error_status": error.status(),
                    "error": error_kind(error),
                }),
            ),
            EventKind::Compacted {
                automatic,
                tokens_before,
            } if task.is_none() => {
                let trigger = if *automatic { "auto" } else { "manual" };
                self.system(
                    "compact_boundary",
                    json!({"compact_metadata": {"trigger": trigger, "pre_tokens": tokens_before}}),
                );
            }
            EventKind::Compacted { .. } => {}
            EventKind::TaskStarted | EventKind::TaskProgress { .. } | EventKind::TaskEnded(_) => {
                if let Some(task) = task {
                    self.task(task, &event.kind);
                }
            }
            EventKind::Notice(text) => {
                ui::note(text);
                self.system(
                    "informational",
                    json!({"level": "warning", "content": text}),
                );
            }
            EventKind::Result(result) => self.result(result),
            EventKind::Idle => self.state("idle"),
        }
    }

    /// A last result, for a session that could not start or go on.
    pub fn failure(&self, problem: String) {
        self.result(&TurnResult {
            session_id: self.session_id,
            ending: Ending::Failed(problem),
            text: String::new(),
            structured_output: None,
            stop_reason: None,
            from_task: false,
            tool_calls: 0,
            usage: Usage::default(),
            costs: Default::default(),
            denials: Vec::new(),
            duration: Default::default(),
            api_duration: Default::default(),
        });
    }

    pub fn system(&self, subtype: &str, fields: Value) {
        self.send(joined(
            json!({"type": "system", "subtype": subtype}),
            fields,
        ));
    }

    fn send(&self, mut message: Value) {
        if message["uuid"].is_null() {
            message["uuid"] = json!(Uuid::new_v4());
        }
        message["session_id"] = json!(self.session_id);
        self.output.send(&message);
    }

    fn state(&self, state: &str) {
        if self.tells_state {
            self.system(
                "session_state_changed",
                json!({"state": state, "sdk_host_only": true}),
            );
        }
    }

    /// One message a block, under the id of its record, so that a program can resume from it.
    fn reply(&self, reply: &Reply, records: &[Uuid], parent: Option<&str>) {
        for (block, record) in reply.content.iter().zip(records) {
            let message = api_message(&reply.id, &reply.model, &json!(block), &reply.usage);
            self.send(json!({"type": "assistant", "message": message, "parent_tool_use_id": parent, "uuid": record}));
        }
    }

    fn result(&self, result: &TurnResult) {
        if let Ending::ModelFailed(error) = &result.ending {
            let block = json!({"type": "text", "text": error.to_string()});
            let message = api_message(
                &Uuid::new_v4().to_string(),
                "<synthetic>",
                &block,
                &Usage::default(),
            );
            self.send(json!({"type": "assistant", "message": message, "parent_tool_use_id": null, "error": error_kind(error)}));
        }
        self.send(json::result(result));
    }

    /// Tenter's own addition: what plugins and callbacks have ruled.
    fn findings(&self, hook: Hook, findings: &[Finding], call: Option<&str>, parent: Option<&str>) {
        if findings.is_empty() {
            return;
        }
        let findings = findings.iter().map(|Finding { plugin, rule, verdict, reason, observed }| {
            json!({"plugin": plugin, "rule": rule, "verdict": verdict, "reason": reason, "observed": observed})
        });
        self.system(
            "findings",
            json!({
                "hook": hook,
                "tool_use_id": call,
                "parent_tool_use_id": parent,
                "findings": findings.collect::<Value>(),
            }),
        );
    }

    /// As in Claude Code, there is none for the denials of hooks and of the program itself.
    fn denial(&self, call: &ToolCall, clearance: &Clearance, task: Option<&Task>) {
        let (cause, reason) = match clearance {
            Clearance::Denied {
                by: Denier::Permissions(cause),
                reason,
            } => (json!(cause), reason),
            Clearance::Denied {
                by: Denier::Judge,
                reason,
            } => (json!("classifier"), reason),
            _ => return,
        };
        let mut fields = json!({"tool_name": call.name, "tool_use_id": call.id, "decision_reason_type": cause, "message": reason});
        if let Some(task) = task {
            fields["agent_id"] = json!(task.id);
        }
        self.system("permission_denied", fields);
    }

    fn task(&self, task: &Task, kind: &EventKind) {
        let tell = |subtype, fields| {
            let about = json!({
                "task_id": task.id,
                "tool_use_id": task.tool_use_id,
                "description": task.description,
                "subagent_type": task.agent_type,
            });
            self.system(subtype, joined(about, fields));
        };
        match kind {
            EventKind::TaskStarted => tell(
                "task_started",
                json!({
                    "task_type": "local_agent",
                    "is_backgrounded": task.background,
                    "spawn_depth": task.depth,
                    "prompt": task.prompt,
                }),
            ),
            EventKind::TaskProgress { tool, usage } => {
                tell(
                    "task_progress",
                    json!({"last_tool_name": tool, "usage": task_usage(usage)}),
                );
            }
            EventKind::TaskEnded(report) => {
                let status = report.status.as_str();
                let state = if report.status == TaskStatus::Stopped {
                    "killed"
                } else {
                    status
                };
                let end_time = jiff::Timestamp::now().as_millisecond();
                tell(
                    "task_updated",
                    json!({"patch": {"status": state, "end_time": end_time}}),
                );
                tell(
                    "task_notification",
                    json!({
                        "status": status,
                        "summary": report.summary,
                        "output_file": task.transcript.to_string_lossy(),
                        "usage": task_usage(&report.usage),
                    }),
                );
            }
            _ => {}
        }
    }
}

fn init(info: &SessionInfo) -> Value {
    // This one list has kept the tool's older name.
    let tools = info.tools.iter().map(|name| {
        if name == "Agent" {
            "Task"
        } else {
            name.as_str()
        }
    });
    let servers = info
        .mcp_servers
        .iter()
        .map(|server| json!({"name": server.name, "status": server.status}));
    json!({
        "cwd": info.cwd.to_string_lossy(),
        "model": info.model,
        "permissionMode": info.mode,
        "tools": tools.collect::<Value>(),
        "mcp_servers": servers.collect::<Value>(),
        "agents": info.agents,
        "skills": info.skills,
        "slash_commands": info.commands,
        "plugins": [],
        "output_style": "default",
        "apiKeySource": if info.scripted { "none" } else { "ANTHROPIC_API_KEY" },
        "claude_code_version": PROTOCOL_VERSION,
        "tenter_version": env!("CARGO_PKG_VERSION"),
    })
}

fn api_message(id: &str, model: &str, block: &Value, usage: &Usage) -> Value {
    json!({
        "id": id,
        "type": "message",
        "role": "assistant",
        "model": model,
        "content": [block],
        "stop_reason": null,
        "stop_sequence": null,
        "usage": usage,
    })
}

fn task_usage(usage: &TaskUsage) -> Value {
    json!({"total_tokens": usage.total_tokens, "tool_uses": usage.tool_uses, "duration_ms": usage.duration.as_millis()})
}

fn error_kind(error: &ModelError) -> &'static str {
    match error.status() {
        Some(401 | 403) => "authentication_failed",
        Some(402) => "billing_error",
        Some(404) => "model_not_found",
        Some(429) => "rate_limit",
        Some(529) => "overloaded",
        Some(400..500) => "invalid_request",
        Some(500..) => "server_error",
        _ => "unknown",
    }
}

/// The fields of two objects.
fn joined(mut first: Value, second: Value) -> Value {
    if let (Value::Object(first), Value::Object(second)) = (&mut first, second) {
        first.extend(second);
    }
    first
}
