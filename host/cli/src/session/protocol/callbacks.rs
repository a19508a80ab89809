//! The program's approval callback, MCP servers and session store, as parts of the session.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Map, Value, json};
use tenter_agent::mcp::InProcess;
use tenter_agent::permissions::Update;
use tenter_agent::tools::BoxFuture;
use tenter_agent::{Approval, Approver, Mirror, Question};

use super::output::Output;
use super::peer::{Peer, Reply};

/// `can_use_tool`. Anything but a well-formed `allow` is a denial.
pub struct CanUseTool(pub Arc<Peer>);

#[derive(Deserialize)]
#[serde(
    tag = "behavior",
    rename_all = "lowercase",
    rename_all_fields = "camelCase"
)]
enum Permission {
    Allow {
        updated_input: Option<Map<String, Value>>,
        updated_permissions: Option<Vec<Update>>,
    },
    Deny {
        #[serde(default)]
        message: String,
        #[serde(default)]
        interrupt: bool,
    },
}

impl CanUseTool {
    async fn ask(&self, question: Question) -> Result<Permission, String> {
        let mut request = json!({
            "subtype": "can_use_tool",
            "tool_name": question.call.name,
            "input": question.call.input,
            "tool_use_id": question.call.id,
            "permission_suggestions": question.suggestions,
            "decision_reason": question.reason.text,
        });
        if let Some(task) = &question.task {
            request["agent_id"] = json!(task.id);
        }
        self.0.with_session(|_| ()).await?;
        serde_json::from_value(self.0.ask(request).await?)
            .map_err(|error| format!("its answer is malformed: {error}"))
    }
}

impl Approver for CanUseTool {
    fn approve(&self, question: Question) -> BoxFuture<'_, Approval> {
        Box::pin(async move {
            match self.ask(question).await {
                Ok(Permission::Allow {
                    updated_input,
                    updated_permissions,
                }) => Approval::Allow {
                    // Programs that have no change to make often send an empty object.
                    input: updated_input
                        .filter(|input| !input.is_empty())
                        .map(Value::Object),
                    updates: updated_permissions.unwrap_or_default(),
                },
                Ok(Permission::Deny { message, interrupt }) => {
                    Approval::Deny { message, interrupt }
                }
                Err(problem) => {
                    Approval::deny(format!("The permission callback failed: {problem}"))
                }
            }
        })
    }
}

/// An MCP server inside the program.
pub struct SdkServer {
    pub name: String,
    pub peer: Arc<Peer>,
}

impl InProcess for SdkServer {
    fn exchange(&self, message: Value) -> BoxFuture<'_, Reply> {
        Box::pin(async move {
            // The handshake comes before there is a session.
            if message["method"] == "tools/call" {
                self.peer.with_session(|_| ()).await?;
            }
            let request =
                json!({"subtype": "mcp_message", "server_name": self.name, "message": message});
            let mut answer = self.peer.ask(request).await?;
            Ok(answer
                .get_mut("mcp_response")
                .map(Value::take)
                .unwrap_or_default())
        })
    }
}

/// Feeds a `SessionStore`, one record a message, since the SDKs limit the length of a line.
pub fn mirror(output: Output, config_dir: PathBuf) -> Mirror {
    Arc::new(move |path, records| {
        let path = json!(as_named(path, &config_dir).to_string_lossy());
        for record in records.lines() {
            output.send_json(format!(
                r#"{{"type":"transcript_mirror","filePath":{path},"entries":[{record}]}}"#
            ));
        }
    })
}

/// The SDKs drop records whose path is not under the folder as they name it, links unresolved.
fn as_named(path: &Path, config_dir: &Path) -> PathBuf {
    let real = config_dir.canonicalize().ok();
    let inside = real.and_then(|real| path.strip_prefix(real).ok());
    inside.map_or_else(|| path.to_owned(), |inside| config_dir.join(inside))
}
