//! A plugin's tool, as one of the agent's.

use std::sync::Arc;

use serde_json::Value;
use tenter_policy::Session;
use tenter_runtime::Host;

use crate::permissions::Access;
use crate::tools::{BoxFuture, Tool, ToolContext, ToolOutput, Workspace};

/// Holds one build of the plugin, so that a call runs on the build that it was judged for.
pub(super) struct PluginTool {
    pub host: Host,
    pub tool: Arc<tenter_runtime::PluginTool>,
    pub session: Arc<Session>,
}

impl Tool for PluginTool {
    fn name(&self) -> &str {
        &self.tool.info().name
    }

    fn description(&self) -> &str {
        &self.tool.info().description
    }

    fn schema(&self) -> Value {
        self.tool.info().schema.clone()
    }

    fn is_read_only(&self) -> bool {
        self.tool.info().read_only
    }

    fn access(&self, input: &Value, _: &Workspace) -> Result<Access, String> {
        self.tool.check(input).map(|()| Access::Other)
    }

    fn call(&self, input: Value, _: ToolContext) -> BoxFuture<'_, ToolOutput> {
        Box::pin(async move {
            let reply = self
                .host
                .call_tool(&self.tool, Arc::clone(&self.session), input)
                .await;
            if reply.failed {
                ToolOutput::error(reply.text)
            } else {
                ToolOutput::text(reply.text)
            }
        })
    }
}
