//! MCP itself, on both transports. No other module knows rmcp.

use std::sync::Arc;

use axum::extract::Request;
use axum::http::{Method, StatusCode};
use axum::response::{IntoResponse, Response};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation,
    ListToolsResult, PaginatedRequestParams, ServerCapabilities, ServerConfig, SubscriptionFilter,
    Tool, ToolAnnotations,
};
use rmcp::service::{
    NotificationContext, RequestContext, ServerInitializeError, SubscriptionContext,
};
use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use serde_json::Value;
use tenter_runtime::policy::{Session, ToolCall};
use tenter_runtime::{Host, PluginTool, Roster};
use tokio::sync::{Semaphore, watch};
use tokio_util::sync::{CancellationToken, DropGuard};

use super::guarded;

const MAX_HTTP_SESSIONS: usize = 256;
const MAX_HTTP_BODY_BYTES: usize = 4 << 20;

/// Serves one client until it closes standard input.
pub async fn serve_stdio(host: Host, permits: Arc<Semaphore>) -> anyhow::Result<()> {
    match Tools::new(host, permits)
        .serve(rmcp::transport::stdio())
        .await
    {
        Ok(service) => drop(service.waiting().await?),
        // The client has closed one pipe or the other.
        Err(
            ServerInitializeError::ConnectionClosed(_)
            | ServerInitializeError::TransportError { .. },
        ) => {}
        Err(error) => return Err(error.into()),
    }
    Ok(())
}

/// The Streamable HTTP transport.
pub struct Http {
    service: StreamableHttpService<Tools, LocalSessionManager>,
    sessions: Arc<LocalSessionManager>,
}

impl Http {
    /// Each tool call takes one of `permits`. Every stream ends when `closing` is cancelled.
    pub fn new(host: Host, permits: Arc<Semaphore>, closing: CancellationToken) -> Http {
        let sessions = Arc::new(LocalSessionManager::default());
        let config = StreamableHttpServerConfig::default()
            .with_cancellation_token(closing)
            .with_max_request_body_bytes(MAX_HTTP_BODY_BYTES);
        let tools = move || Ok(Tools::new(host.clone(), permits.clone()));
        Http {
            service: StreamableHttpService::new(tools, sessions.clone(), config),
            sessions,
        }
    }

    pub async fn handle(&self, request: Request) -> Response {
        let opens_session =
            request.method() == Method::POST && !request.headers().contains_key("mcp-session-id");
        if opens_session && self.sessions.sessions.read().await.len() >= MAX_HTTP_SESSIONS {
            let reason = format!(
                "{MAX_HTTP_SESSIONS} MCP sessions are open, which is the limit; close one\n"
            );
            return (StatusCode::SERVICE_UNAVAILABLE, reason).into_response();
        }
        self.service.handle(request).await.into_response()
    }
}

/// One client's view of the host's tools.
struct Tools {
    host: Host,
    permits: Arc<Semaphore>,
    session: Arc<Session>,
    /// Cancelled when the client is gone, which is when this value is dropped.
    gone: DropGuard,
}

/// Waits for the list of tools to change, which most reloads do not do.
struct Changes {
    rosters: watch::Receiver<Arc<Roster>>,
    listed: Vec<Tool>,
}

impl Tools {
    fn new(host: Host, permits: Arc<Semaphore>) -> Tools {
        let session = Arc::new(Session {
            id: uuid::Uuid::new_v4().to_string(),
            agent: "mcp".to_owned(),
            subagent: None,
            project: host.project().to_owned(),
            cwd: host.project().to_owned(),
        });
        Tools {
            host,
            permits,
            session,
            gone: CancellationToken::new().drop_guard(),
        }
    }

    fn changes(&self) -> Changes {
        let mut rosters = self.host.subscribe();
        let listed = list(&rosters.borrow_and_update());
        Changes { rosters, listed }
    }
}

impl Changes {
    /// Returns false if there will be no more.
    async fn next(&mut self) -> bool {
        while self.rosters.changed().await.is_ok() {
            let now = list(&self.rosters.borrow_and_update());
            if now != self.listed {
                self.listed = now;
                return true;
            }
        }
        false
    }
}

impl ServerHandler for Tools {
    fn get_info(&self) -> ServerConfig {
        let capabilities = ServerCapabilities::builder()
            .enable_tools()
            .enable_tool_list_changed();
        ServerConfig::new(capabilities.build())
            .with_server_info(Implementation::new("tenter", env!("CARGO_PKG_VERSION")))
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(list(&self.host.roster())))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let Ok(_permit) = self.permits.try_acquire() else {
            let busy = ContentBlock::text("Tenter is overloaded or shutting down; try again.");
            return Ok(CallToolResult::error(vec![busy]).into());
        };
        let unknown = || {
            ErrorData::invalid_params(format!("no plugin offers the tool {}", request.name), None)
        };
        let tool = self.host.tool(&request.name).ok_or_else(unknown)?;
        let call = ToolCall {
            id: context.id.to_string(),
            name: request.name.into_owned(),
            input: Value::Object(request.arguments.unwrap_or_default()),
        };
        // Dropping the call is what stops the plugin.
        let call = guarded::call(&self.host, &tool, self.session.clone(), call);
        let outcome = context.ct.run_until_cancelled(call).await;
        let outcome =
            outcome.ok_or_else(|| ErrorData::internal_error("the call was cancelled", None))?;
        let content = outcome.texts.into_iter().map(ContentBlock::text).collect();
        let result = if outcome.failed {
            CallToolResult::error
        } else {
            CallToolResult::success
        };
        Ok(result(content).into())
    }

    /// Before the protocol's version of July 2026, a client hears of changes without asking.
    async fn on_initialized(&self, context: NotificationContext<RoleServer>) {
        let mut changes = self.changes();
        let tell = async move {
            while changes.next().await && context.peer.notify_tool_list_changed().await.is_ok() {}
        };
        tokio::spawn(self.gone.token().clone().run_until_cancelled_owned(tell));
    }

    fn accepted_subscription_filter(&self, _: &SubscriptionFilter) -> Option<SubscriptionFilter> {
        Some(SubscriptionFilter::builder().tools_list_changed().build())
    }

    async fn listen(&self, context: SubscriptionContext) -> Result<(), ErrorData> {
        let mut changes = self.changes();
        let tell = async {
            while changes.next().await && context.sink().notify_tool_list_changed().await.is_ok() {}
        };
        tokio::select! {
            () = tell => {}
            () = context.cancelled() => {}
        }
        Ok(())
    }
}

fn list(roster: &Roster) -> Vec<Tool> {
    roster.tools.iter().map(|tool| describe(tool)).collect()
}

/// Whether a tool reaches out or can destroy follows from its plugin's grants.
fn describe(tool: &PluginTool) -> Tool {
    let (info, grants) = (tool.info(), &tool.plugin.terms().grants);
    let reaches_out = !grants.http.is_empty() || !grants.run.is_empty();
    let annotations = ToolAnnotations::new()
        .read_only(info.read_only)
        .destructive(!info.read_only && (reaches_out || !grants.write.is_empty()))
        .open_world(reaches_out);
    let schema = info.schema.as_object().cloned().unwrap_or_default();
    Tool::new(info.name.clone(), info.description.clone(), schema).with_annotations(annotations)
}
