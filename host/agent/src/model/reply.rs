//! What a model answers.

use std::ops::AddAssign;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// One whole reply of the model.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Reply {
    /// The API's message id.
    pub id: String,
    /// The model that answered, as the server names it.
    pub model: String,
    /// The blocks, in order.
    pub content: Vec<Block>,
    /// Why the reply ended.
    pub stop_reason: StopReason,
    /// The API's explanation of a refusal.
    pub stop_details: Option<Value>,
    /// The tokens of this request.
    pub usage: Usage,
    /// Ids of the calls whose input was cut off or is no JSON object. They are never run.
    #[serde(skip)]
    pub(crate) unfinished_calls: Vec<String>,
}

impl Reply {
    /// The text blocks, joined.
    pub fn text(&self) -> String {
        let texts = self.content.iter().filter_map(|block| match block {
            Block::Text { text, .. } => Some(text.as_str()),
            _ => None,
        });
        texts.collect::<Vec<_>>().join("\n")
    }

    /// The tool calls, in order.
    pub fn tool_uses(&self) -> impl Iterator<Item = &ToolUse> {
        self.content.iter().filter_map(|block| match block {
            Block::ToolUse(call) => Some(call),
            _ => None,
        })
    }

    /// Whether there is nothing here that the API would take back as an assistant message.
    pub(crate) fn is_empty(&self) -> bool {
        self.content.iter().all(Block::is_thinking)
    }
}

/// A content block. Unknown fields and types are kept, since the API wants them back unchanged.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Block {
    /// Words for the user.
    Text {
        /// The words.
        text: String,
        /// Citations and whatever else came with them.
        #[serde(flatten)]
        extra: Map<String, Value>,
    },
    /// The model's reasoning, which may be empty.
    Thinking {
        /// The reasoning, or a summary of it.
        thinking: String,
        /// Binds the block to the conversation before it.
        #[serde(default)]
        signature: String,
        /// Fields that this version does not know.
        #[serde(flatten)]
        extra: Map<String, Value>,
    },
    /// A call of a tool.
    ToolUse(ToolUse),
    /// Any other block, as it arrived.
    #[serde(untagged)]
    Other(Value),
}

impl Block {
    /// A block of plain text.
    pub fn text(text: impl Into<String>) -> Self {
        Self::Text {
            text: text.into(),
            extra: Map::new(),
        }
    }

    pub(crate) fn is_thinking(&self) -> bool {
        match self {
            Self::Thinking { .. } => true,
            Self::Other(block) => block["type"] == "redacted_thinking",
            Self::Text { .. } | Self::ToolUse(_) => false,
        }
    }

    /// The API refuses a text block that holds only white space.
    pub(crate) fn is_blank(&self) -> bool {
        matches!(self, Self::Text { text, .. } if text.trim().is_empty())
    }
}

/// A tool call, as the model wrote it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ToolUse {
    /// Pairs the call with its result.
    pub id: String,
    /// The tool's name.
    pub name: String,
    /// The arguments.
    pub input: Value,
    /// Fields that this version does not know.
    #[serde(flatten)]
    pub extra: Map<String, Value>,
}

/// The answer to a [`ToolUse`], as the model gets it.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(tag = "type", rename = "tool_result")]
pub struct ToolResult {
    /// The call that this answers.
    pub tool_use_id: String,
    /// A string, or an array of text and image blocks.
    pub content: Value,
    /// Whether the call failed or was refused.
    pub is_error: bool,
}

impl ToolResult {
    pub(crate) fn error(tool_use_id: &str, message: impl Into<String>) -> Self {
        Self {
            tool_use_id: tool_use_id.to_owned(),
            content: Value::String(message.into()),
            is_error: true,
        }
    }

    /// The first text in the content.
    pub fn text(&self) -> &str {
        let first_text = || {
            self.content
                .as_array()?
                .iter()
                .find_map(|block| block["text"].as_str())
        };
        self.content
            .as_str()
            .or_else(first_text)
            .unwrap_or_default()
    }
}

/// Why a reply ended.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StopReason {
    /// The model is done.
    #[default]
    EndTurn,
    /// It wrote a stop string.
    StopSequence,
    /// It waits for tool results.
    ToolUse,
    /// It ran out of output tokens.
    MaxTokens,
    /// It filled the context window.
    ModelContextWindowExceeded,
    /// The server paused it; sending the reply back continues it.
    PauseTurn,
    /// A classifier stopped it.
    Refusal,
    /// It broke a schema, and must be discarded.
    SchemaEnforcementFailed,
    /// A reason that this version does not know.
    #[serde(untagged)]
    Other(String),
}

impl StopReason {
    /// Whether the reply ended for want of room.
    pub(crate) fn is_cut_off(&self) -> bool {
        matches!(self, Self::MaxTokens | Self::ModelContextWindowExceeded)
    }
}

/// Token counts, under the API's names.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
pub struct Usage {
    /// Input that was neither read from the cache nor written to it.
    pub input_tokens: u64,
    /// Output, thinking included.
    pub output_tokens: u64,
    /// Input written to the cache.
    pub cache_creation_input_tokens: u64,
    /// Input read from the cache.
    pub cache_read_input_tokens: u64,
    /// The part of the cache writes that is kept for an hour, and costs more.
    #[serde(skip)]
    pub cache_creation_1h_tokens: u64,
}

impl Usage {
    /// All input, cached or not.
    pub fn prompt_tokens(&self) -> u64 {
        self.input_tokens
            .saturating_add(self.cache_creation_input_tokens)
            .saturating_add(self.cache_read_input_tokens)
    }

    /// Input and output together: for one request, how full the context window is after it.
    pub fn total_tokens(&self) -> u64 {
        self.prompt_tokens().saturating_add(self.output_tokens)
    }

    /// The API's counts are cumulative: each one that is present replaces the last.
    pub(crate) fn update(&mut self, counts: &Value) {
        for (slot, count) in [
            (&mut self.input_tokens, &counts["input_tokens"]),
            (&mut self.output_tokens, &counts["output_tokens"]),
            (
                &mut self.cache_creation_input_tokens,
                &counts["cache_creation_input_tokens"],
            ),
            (
                &mut self.cache_read_input_tokens,
                &counts["cache_read_input_tokens"],
            ),
            (
                &mut self.cache_creation_1h_tokens,
                &counts["cache_creation"]["ephemeral_1h_input_tokens"],
            ),
        ] {
            *slot = count.as_u64().unwrap_or(*slot);
        }
    }
}

impl AddAssign for Usage {
    fn add_assign(&mut self, other: Self) {
        for (sum, count) in [
            (&mut self.input_tokens, other.input_tokens),
            (&mut self.output_tokens, other.output_tokens),
            (
                &mut self.cache_creation_input_tokens,
                other.cache_creation_input_tokens,
            ),
            (
                &mut self.cache_read_input_tokens,
                other.cache_read_input_tokens,
            ),
            (
                &mut self.cache_creation_1h_tokens,
                other.cache_creation_1h_tokens,
            ),
        ] {
            *sum = sum.saturating_add(count);
        }
    }
}
