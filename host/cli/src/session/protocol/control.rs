//! The requests with which a program steers a running session.

use serde::Deserialize;
use serde_json::{Value, json};
use tenter_agent::permissions::Mode;
use tenter_agent::{ContextUsage, Handle};

use super::messages::Messages;
use super::peer::Reply;

#[derive(Deserialize)]
#[serde(tag = "subtype", rename_all = "snake_case")]
enum Request {
    Initialize,
    Interrupt,
    SetPermissionMode {
        mode: Mode,
    },
    SetModel {
        model: Option<String>,
    },
    StopTask {
        task_id: String,
    },
    McpStatus,
    GetContextUsage,
    /// An in-process server's own notification, such as a line for a log.
    McpMessage,
    #[serde(other)]
    Unknown,
}

/// Does what a request asks. None of them waits.
pub fn serve(request: &Value, session: &Handle, messages: &Messages) -> Reply {
    let subtype = &request["subtype"];
    let malformed = |error| format!("the {subtype} request is malformed: {error}");
    Ok(match Request::deserialize(request).map_err(malformed)? {
        Request::Initialize => return Err("the session is initialized already".into()),
        Request::Interrupt => {
            session.interrupt();
            json!({"still_queued": []})
        }
        Request::SetPermissionMode { mode } => {
            session
                .set_permission_mode(mode)
                .map_err(|error| error.to_string())?;
            messages.system("status", json!({"status": null, "permissionMode": mode}));
            json!({"mode": mode})
        }
        Request::SetModel { model } => {
            json!({"model": session.set_model(model.as_deref().unwrap_or("default"))})
        }
        Request::StopTask { task_id } => {
            // A task that has just ended by itself is no error.
            session.stop_task(&task_id);
            json!({})
        }
        Request::McpStatus => json!({"mcpServers": session.mcp_status()}),
        Request::GetContextUsage => context_usage(&session.context_usage()),
        Request::McpMessage => json!({}),
        Request::Unknown => {
            return Err(format!(
                "Tenter does not have the control request {subtype}"
            ));
        }
    })
}

fn context_usage(usage: &ContextUsage) -> Value {
    let category = |name, kind, tokens: u64| json!({"name": name, "kind": kind, "tokens": tokens, "color": "inactive"});
    json!({
        "model": usage.model,
        "totalTokens": usage.tokens,
        "maxTokens": usage.max_tokens,
        "rawMaxTokens": usage.max_tokens,
        "percentage": 100.0 * usage.tokens as f64 / usage.max_tokens as f64,
        "isAutoCompactEnabled": true,
        "autoCompactThreshold": usage.compact_at,
        "categories": [
            category("Conversation", "used", usage.tokens),
            category("Free space", "free", usage.compact_at.saturating_sub(usage.tokens)),
            category("Autocompact buffer", "buffer", usage.max_tokens - usage.compact_at),
        ],
        "gridRows": [],
        "memoryFiles": [],
        "mcpTools": [],
        "agents": [],
    })
}
