//! What a call gives back.

use serde_json::Value;

use super::Image;

/// The result of a call. The text is whole, so that hooks see it before anything is cut.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ToolOutput {
    /// What the model reads.
    pub text: String,
    /// What the model sees after the text.
    pub images: Vec<Image>,
    /// Whether the call failed.
    pub is_error: bool,
    /// The same result in Claude Code's shape (`tool_use_result`, `tool_response`), or null.
    pub structured: Value,
}

impl ToolOutput {
    /// A success.
    pub fn text(text: impl Into<String>) -> Self {
        Self {
            text: text.into(),
            ..Self::default()
        }
    }

    /// A failure, with a message for the model.
    pub fn error(message: impl Into<String>) -> Self {
        Self {
            is_error: true,
            ..Self::text(message)
        }
    }

    /// Adds the structured form.
    #[must_use]
    pub fn with_structured(self, structured: Value) -> Self {
        Self { structured, ..self }
    }

    /// Puts a hook's text in its place. The other forms go too: they hold what was taken out.
    pub fn replace(&mut self, text: String) {
        self.structured = Value::String(text.clone());
        self.images.clear();
        self.text = text;
    }
}

impl From<Result<ToolOutput, String>> for ToolOutput {
    fn from(result: Result<ToolOutput, String>) -> Self {
        result.unwrap_or_else(Self::error)
    }
}
