//! Gives the model a `count_words` tool.

use serde::Deserialize;
use tenter_sdk::{Plugin, Result, Tool};

const SCHEMA: &str = r#"{
    "type": "object",
    "properties": { "text": { "type": "string" } },
    "required": ["text"]
}"#;

#[derive(Deserialize)]
struct Arguments {
    text: String,
}

fn count(Arguments { text }: Arguments) -> Result<String> {
    Ok(format!("{} words", text.split_whitespace().count()))
}

tenter_sdk::plugin!(
    Plugin::new("word-count")
        .tool(Tool::new("count_words", "Counts the words in a text.", SCHEMA, count).read_only())
);
