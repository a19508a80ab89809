//! The MCP client: servers over stdio, over HTTP, or in the program that drives the session.

mod client;
mod config;
mod tool;

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use serde::Serialize;
use serde_json::Value;

use self::client::Client;
use self::config::Address;
pub use self::config::Entries;
pub(crate) use self::config::configured;
use self::tool::McpTool;
use crate::tools::{BoxFuture, Tool, process};

const START_TIMEOUT_MS: u64 = 15_000;
const CALL_TIMEOUT_MS: u64 = 600_000;

/// A server that lives in the program that drives the session, as an Agent SDK's does.
pub trait InProcess: Send + Sync {
    /// Delivers one JSON-RPC message and gives the answer. That to a notification is ignored.
    fn exchange(&self, message: Value) -> BoxFuture<'_, Result<Value, String>>;
}

/// A set of servers. One that failed costs only its own tools. The last tool or set to be
/// dropped ends a server's processes.
#[derive(Default)]
pub struct Servers {
    servers: Vec<Server>,
}

struct Server {
    name: String,
    connection: Result<Connection, String>,
}

struct Connection {
    client: Arc<Client>,
    tools: Vec<Arc<McpTool>>,
}

/// How a server is doing, in the shape of the Agent SDKs' `mcp_status`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Status {
    /// Its name in the configuration.
    pub name: String,
    /// `connected` or `failed`.
    pub status: &'static str,
    /// Why it failed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    /// What it says of itself.
    #[serde(skip_serializing_if = "Value::is_null")]
    pub server_info: Value,
    /// Its tools, as it lists them.
    pub tools: Vec<Value>,
}

impl Servers {
    /// Starts all servers at once. An entry is left out if `in_process` has one of its name.
    ///
    /// `MCP_TIMEOUT` bounds the start and `MCP_TOOL_TIMEOUT` each call, in milliseconds.
    pub async fn start(
        entries: &Entries,
        in_process: &[(String, Arc<dyn InProcess>)],
        cwd: &Path,
        env: &[(String, String)],
    ) -> Self {
        let limit = |name, default| {
            let set = process::variable(name, env).and_then(|value| value.parse().ok());
            Duration::from_millis(set.unwrap_or(default))
        };
        let limits = (
            limit("MCP_TIMEOUT", START_TIMEOUT_MS),
            limit("MCP_TOOL_TIMEOUT", CALL_TIMEOUT_MS),
        );
        let mut starting: Vec<BoxFuture<Server>> = Vec::new();
        for (name, entry) in entries
            .iter()
            .filter(|(name, _)| in_process.iter().all(|(n, _)| n != *name))
        {
            let client =
                async move { Client::connect(Address::parse(entry, env)?, cwd, env).await };
            starting.push(Box::pin(Server::start(name, client, limits)));
        }
        for (name, server) in in_process {
            starting.push(Box::pin(Server::start(
                name,
                Client::in_process(server.clone()),
                limits,
            )));
        }
        Self {
            servers: futures::future::join_all(starting).await,
        }
    }

    /// Every tool, as `mcp__server__tool`. Of two with one name, the first counts.
    pub fn tools(&self) -> Vec<Arc<dyn Tool>> {
        let connections = self
            .servers
            .iter()
            .filter_map(|server| server.connection.as_ref().ok());
        let mut names = HashSet::new();
        let tools = connections.flat_map(|connection| &connection.tools);
        tools
            .filter(|tool| names.insert(tool.name()))
            .map(|tool| tool.clone() as _)
            .collect()
    }

    /// How each server is doing now.
    pub fn status(&self) -> Vec<Status> {
        self.servers.iter().map(Server::status).collect()
    }

    /// A line for the person about each server that has failed.
    pub fn failures(&self) -> Vec<String> {
        let line = |Status { name, error, .. }| {
            Some(format!(
                "The MCP server {name} is not available: {}.",
                error?
            ))
        };
        self.status().into_iter().filter_map(line).collect()
    }
}

impl Server {
    async fn start(
        name: &str,
        client: impl Future<Output = Result<Client, String>>,
        (start_timeout, call_timeout): (Duration, Duration),
    ) -> Self {
        let connect = async {
            let client = Arc::new(client.await?);
            let has_tools = client.info()["capabilities"].get("tools").is_some();
            let listed = match client.list_tools().await {
                Err(_) if !has_tools => Vec::new(),
                listed => listed?,
            };
            let tool =
                |listing| Arc::new(McpTool::new(name, listing, client.clone(), call_timeout));
            Ok(Connection {
                tools: listed.into_iter().map(tool).collect(),
                client,
            })
        };
        let late = |_| {
            Err(format!(
                "it did not start within {start_timeout:?} (MCP_TIMEOUT)"
            ))
        };
        Self {
            name: name.to_owned(),
            connection: tokio::time::timeout(start_timeout, connect)
                .await
                .unwrap_or_else(late),
        }
    }

    fn status(&self) -> Status {
        let error = match &self.connection {
            Ok(connection) if connection.client.is_open() => None,
            Ok(_) => Some("it has closed the connection".to_owned()),
            Err(error) => Some(error.clone()),
        };
        let connection = self.connection.as_ref().ok();
        Status {
            name: self.name.clone(),
            status: if error.is_none() {
                "connected"
            } else {
                "failed"
            },
            error,
            server_info: connection
                .map(|c| c.client.info()["serverInfo"].take())
                .unwrap_or_default(),
            tools: connection
                .iter()
                .flat_map(|c| &c.tools)
                .map(|t| t.listing.clone())
                .collect(),
        }
    }
}
