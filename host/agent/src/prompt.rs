//! What the user says.

use serde_json::{Value, json};

/// One message from the user: text, or the API's content blocks.
///
/// Text of the form `/name arguments` runs `/compact`, or the command or skill of that name.
#[derive(Debug, Clone, PartialEq)]
pub struct Prompt {
    pub(crate) blocks: Vec<Value>,
    is_verbatim: bool,
}

impl Prompt {
    /// Takes the `content` of a user message: a string, or a list of text, image and document blocks.
    ///
    /// Anything else is refused, since one bad block would make the API refuse every later request.
    pub fn from_content(content: Value) -> Result<Self, String> {
        let is_valid = |block: &Value| match block["type"].as_str() {
            Some("text") => block["text"].is_string(),
            Some("image" | "document") => block["source"].is_object(),
            _ => false,
        };
        match content {
            Value::String(text) => Ok(text.into()),
            Value::Array(blocks) if blocks.iter().all(is_valid) => Ok(Self::new(blocks)),
            _ => Err(
                "a prompt must be a string, or a list of text, image and document blocks".into(),
            ),
        }
    }

    fn new(mut blocks: Vec<Value>) -> Self {
        blocks.retain(|block| {
            block["text"]
                .as_str()
                .is_none_or(|text| !text.trim().is_empty())
        });
        // The API allows four cache markers, and the session places its own.
        for block in blocks.iter_mut().filter_map(Value::as_object_mut) {
            block.shift_remove("cache_control");
        }
        Self {
            blocks,
            is_verbatim: false,
        }
    }

    /// The same words, never taken for a command. For text that the user did not type.
    #[must_use]
    pub fn verbatim(self) -> Self {
        Self {
            is_verbatim: true,
            ..self
        }
    }

    /// Its text blocks, joined.
    pub fn text(&self) -> String {
        self.blocks
            .iter()
            .filter_map(|block| block["text"].as_str())
            .collect::<Vec<_>>()
            .join("\n")
    }

    /// The name and arguments, if it is of the form `/name arguments`.
    pub(crate) fn command(&self) -> Option<(&str, &str)> {
        let ([block], false) = (&self.blocks[..], self.is_verbatim) else {
            return None;
        };
        let line = block["text"].as_str()?.trim().strip_prefix('/')?;
        let (name, arguments) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        Some((name, arguments.trim()))
    }
}

impl From<String> for Prompt {
    fn from(text: String) -> Self {
        Self::new(vec![json!({"type": "text", "text": text})])
    }
}

impl From<&str> for Prompt {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}
