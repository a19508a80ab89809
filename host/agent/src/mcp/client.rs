//! The connection to one server. Nothing else in the crate knows of rmcp.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::process::Stdio;
use std::sync::Arc;
use std::time::Duration;

use rmcp::model::{
    CallToolRequest, ClientConfig, ClientJsonRpcMessage, ClientRequest, ServerJsonRpcMessage,
    ServerResult,
};
use rmcp::service::{PeerRequestOptions, RoleClient, RunningService};
use rmcp::transport::streamable_http_client::StreamableHttpClientTransportConfig;
use rmcp::transport::{IntoTransport, StreamableHttpClientTransport, Transport};
use serde_json::{Value, json};
use tokio::sync::mpsc;

use super::InProcess;
use super::config::Address;
use crate::tools::process::{self, Group};
use crate::tools::{CancellationToken, http};

/// The last version with an `initialize` handshake, which every server and both SDKs speak.
const PROTOCOL: &str = "2025-11-25";

pub(super) struct Client {
    service: RunningService<RoleClient, ClientConfig>,
    _process: Option<Group>,
}

impl Client {
    pub async fn connect(
        address: Address,
        cwd: &Path,
        env: &[(String, String)],
    ) -> Result<Self, String> {
        match address {
            Address::Stdio {
                command: program,
                args,
                env: own,
            } => {
                let mut command = process::command(&program, env);
                command
                    .args(args)
                    .envs(own)
                    .current_dir(cwd)
                    .stderr(Stdio::null());
                let mut group =
                    Group::spawn(&mut command).map_err(|e| format!("cannot run {program}: {e}"))?;
                let pipes = group.child.stdout.take().zip(group.child.stdin.take());
                Self::over(pipes.ok_or("it has no pipes")?, Some(group)).await
            }
            Address::Http { url, headers } => {
                let client = http::client(&url, |client| client)?;
                let config = StreamableHttpClientTransportConfig::with_uri(url)
                    .custom_headers(header_map(headers)?);
                Self::over(
                    StreamableHttpClientTransport::with_client(client, config),
                    None,
                )
                .await
            }
        }
    }

    pub async fn in_process(server: Arc<dyn InProcess>) -> Result<Self, String> {
        let (sender, answers) = mpsc::unbounded_channel();
        Self::over(
            Bridge {
                server,
                sender,
                answers,
            },
            None,
        )
        .await
    }

    async fn over<E: std::error::Error + Send + Sync + 'static, A>(
        transport: impl IntoTransport<RoleClient, E, A>,
        process: Option<Group>,
    ) -> Result<Self, String> {
        let config: ClientConfig = typed(json!({
            "protocolVersion": PROTOCOL,
            "capabilities": {},
            "clientInfo": { "name": "tenter", "version": env!("CARGO_PKG_VERSION") },
        }))?;
        let service = rmcp::serve_client(config, transport)
            .await
            .map_err(|e| e.to_string())?;
        Ok(Self {
            service,
            _process: process,
        })
    }

    /// Its answer to `initialize`.
    pub fn info(&self) -> Value {
        json!(self.service.peer_info())
    }

    pub fn is_open(&self) -> bool {
        !self.service.is_transport_closed()
    }

    pub async fn list_tools(&self) -> Result<Vec<Value>, String> {
        let tools = self
            .service
            .list_all_tools()
            .await
            .map_err(|e| e.to_string())?;
        Ok(tools.iter().map(|tool| json!(tool)).collect())
    }

    /// Sends `tools/call`. The server is told if the call is given up.
    pub async fn call(
        &self,
        params: Value,
        timeout: Duration,
        cancel: &CancellationToken,
    ) -> Result<Value, String> {
        let request = ClientRequest::CallToolRequest(CallToolRequest::new(typed(params)?));
        let sent = self
            .service
            .send_cancellable_request(request, PeerRequestOptions::no_options());
        let mut call = sent.await.map_err(|error| error.to_string())?;
        let why = tokio::select! {
            answer = &mut call.rx => return match answer {
                Ok(Ok(ServerResult::CallToolResult(result))) => Ok(json!(result)),
                Ok(Ok(_)) => Err("its answer is no tool result".to_owned()),
                Ok(Err(error)) => Err(error.to_string()),
                Err(_) => Err("the connection is closed".to_owned()),
            },
            () = cancel.cancelled() => "the call was interrupted".to_owned(),
            () = tokio::time::sleep(timeout) => format!("no answer within {timeout:?} (MCP_TOOL_TIMEOUT)"),
        };
        // A server that hangs may not take this either.
        tokio::spawn(tokio::time::timeout(
            timeout,
            call.cancel(Some(why.clone())),
        ));
        Err(why)
    }
}

fn typed<T: serde::de::DeserializeOwned>(value: Value) -> Result<T, String> {
    serde_json::from_value(value).map_err(|error| error.to_string())
}

fn header_map(
    headers: BTreeMap<String, String>,
) -> Result<HashMap<reqwest::header::HeaderName, reqwest::header::HeaderValue>, String> {
    let parse = |(name, value): (String, String)| {
        let header = name.parse().ok().zip(value.parse().ok());
        header.ok_or_else(|| format!("its header {name} is malformed"))
    };
    headers.into_iter().map(parse).collect()
}

/// Carries messages to an [`InProcess`] server.
struct Bridge {
    server: Arc<dyn InProcess>,
    sender: mpsc::UnboundedSender<ServerJsonRpcMessage>,
    answers: mpsc::UnboundedReceiver<ServerJsonRpcMessage>,
}

impl Transport<RoleClient> for Bridge {
    type Error = std::io::Error;

    fn send(
        &mut self,
        message: ClientJsonRpcMessage,
    ) -> impl Future<Output = std::io::Result<()>> + Send + 'static {
        let (server, sender, message) = (self.server.clone(), self.sender.clone(), json!(message));
        async move {
            let is_request = message.get("id").is_some() && message.get("method").is_some();
            let answer = server
                .exchange(message)
                .await
                .map_err(std::io::Error::other)?;
            if is_request {
                // The receiver is gone only when the connection is closed.
                let _ = sender.send(serde_json::from_value(answer)?);
            }
            Ok(())
        }
    }

    async fn receive(&mut self) -> Option<ServerJsonRpcMessage> {
        self.answers.recv().await
    }

    async fn close(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}
