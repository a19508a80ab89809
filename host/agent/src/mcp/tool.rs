//! A server's tool, as one of the session's.

use std::sync::Arc;
use std::time::Duration;

use serde_json::{Value, json};

use super::client::Client;
use crate::tools::{BoxFuture, Image, Tool, ToolContext, ToolOutput};

pub(super) struct McpTool {
    name: String,
    /// Its entry in the server's `tools/list`.
    pub listing: Value,
    client: Arc<Client>,
    timeout: Duration,
}

impl McpTool {
    pub fn new(server: &str, listing: Value, client: Arc<Client>, timeout: Duration) -> Self {
        let name = format!(
            "mcp__{server}__{}",
            listing["name"].as_str().unwrap_or_default()
        );
        // The API takes no other characters, and no longer name.
        let plain = |c: char| {
            if c.is_ascii_alphanumeric() || c == '-' {
                c
            } else {
                '_'
            }
        };
        Self {
            name: name.chars().map(plain).take(128).collect(),
            listing,
            client,
            timeout,
        }
    }
}

impl Tool for McpTool {
    fn name(&self) -> &str {
        &self.name
    }

    fn description(&self) -> &str {
        self.listing["description"].as_str().unwrap_or_default()
    }

    fn schema(&self) -> Value {
        // The API refuses the whole request over one schema that does not say this.
        let mut schema = self.listing["inputSchema"].clone();
        schema["type"] = "object".into();
        schema
    }

    fn is_read_only(&self) -> bool {
        self.listing["annotations"]["readOnlyHint"] == true
    }

    fn call(&self, input: Value, context: ToolContext) -> BoxFuture<'_, ToolOutput> {
        let params = json!({
            "name": self.listing["name"],
            "arguments": input,
            "_meta": { "claudecode/toolUseId": context.tool_use_id },
        });
        Box::pin(async move {
            match self
                .client
                .call(params, self.timeout, &context.cancel)
                .await
            {
                Ok(result) => output(&result),
                Err(problem) => ToolOutput::error(format!("The MCP server failed: {problem}.")),
            }
        })
    }
}

fn output(result: &Value) -> ToolOutput {
    let (mut texts, mut images) = (Vec::new(), Vec::new());
    for block in result["content"].as_array().into_iter().flatten() {
        let field = |name: &str| block[name].as_str().unwrap_or_default().to_owned();
        if let Some(text) = block["text"]
            .as_str()
            .or(block["resource"]["text"].as_str())
        {
            texts.push(text.to_owned());
        } else if block["type"] == "image" {
            match Image::from_base64(&field("data")) {
                Ok(image) => images.push(image),
                Err(problem) => texts.push(format!("[An image is left out: {problem}.]")),
            }
        } else {
            texts.push(format!(
                "[{} {}{}]",
                field("type"),
                field("uri"),
                field("mimeType")
            ));
        }
    }
    if texts.is_empty() {
        texts.extend(result.get("structuredContent").map(Value::to_string));
    }
    ToolOutput {
        // Rebuilt from the text, so that it holds nothing that hooks have not seen.
        structured: texts
            .iter()
            .map(|text| json!({ "type": "text", "text": text }))
            .collect(),
        text: texts.join("\n"),
        images,
        is_error: result["isError"] == true,
    }
}
