//! One agent's history, kept in step with its transcript.

use bytes::Bytes;
use serde::Serialize;
use serde_json::Value;
use serde_json::value::RawValue;
use uuid::Uuid;

use crate::model::{
    BYTES_PER_TOKEN, Block, History, Prefix, Purpose, Reply, Request, Role, ToolResult,
};
use crate::transcript::{Transcript, UserRecord};

/// The most that one image adds to the context, however many bytes it has.
const TOKENS_PER_IMAGE: u64 = 5_000;

pub(crate) struct Conversation {
    pub transcript: Transcript,
    /// Picks a scripted model's route.
    pub first_prompt: Option<String>,
    prefix: Bytes,
    history: History,
    /// Counted by the server at the last reply, and estimated for what came since.
    tokens: u64,
}

impl Conversation {
    pub fn new(transcript: Transcript, prefix: &Prefix, history: History, tokens: u64) -> Self {
        let mut conversation = Self {
            transcript,
            first_prompt: None,
            prefix: prefix.encode(),
            history,
            tokens,
        };
        if tokens == 0 {
            conversation.tokens = conversation.request().estimated_tokens();
        }
        conversation
    }

    pub fn request(&self) -> Request<'_> {
        let purpose = Purpose::Turn {
            first_prompt: self.first_prompt.as_deref().unwrap_or_default(),
        };
        Request {
            prefix: &self.prefix,
            history: &self.history,
            purpose,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.history.is_empty()
    }

    /// How full the context window is.
    pub fn tokens(&self) -> u64 {
        self.tokens
    }

    /// Adds the user's own blocks.
    pub fn add_prompt(&mut self, blocks: &[Value]) {
        for block in blocks {
            self.push(Role::User, block, usize::from(block["type"] == "image"));
        }
        match blocks {
            [block] if block["type"] == "text" => {
                self.transcript.user(&block["text"], UserRecord::default())
            }
            _ => self.transcript.user(blocks, UserRecord::default()),
        };
    }

    /// Adds something that the model should know, and that the user did not say.
    pub fn add_note(&mut self, text: &str) {
        if text.trim().is_empty() {
            return;
        }
        // A report or a file must not be able to close the note, and go on as the user.
        let text = text.replace("</system-reminder>", "<\\/system-reminder>");
        let block = self.push(
            Role::User,
            &Block::text(format!("<system-reminder>\n{text}\n</system-reminder>")),
            0,
        );
        self.transcript.user(
            [block],
            UserRecord {
                is_meta: true,
                ..UserRecord::default()
            },
        );
    }

    /// Returns the record of each block.
    pub fn add_reply(&mut self, reply: &Reply) -> Vec<Uuid> {
        let record = |(index, block)| {
            let block = self.push(Role::Assistant, block, 0);
            self.transcript.assistant(reply, index, &block)
        };
        let records = reply.content.iter().enumerate().map(record).collect();
        self.tokens = reply.usage.total_tokens();
        records
    }

    pub fn add_result(&mut self, result: &ToolResult, structured: &Value) -> Uuid {
        let images = result
            .content
            .as_array()
            .into_iter()
            .flatten()
            .filter(|block| block["type"] == "image");
        let block = self.push(Role::User, result, images.count());
        self.transcript.user(
            [block],
            UserRecord {
                tool_use_result: Some(structured),
                ..UserRecord::default()
            },
        )
    }

    /// Starts afresh from a summary, under the same system prompt and tools.
    pub fn restart(&mut self, summary: &str, automatic: bool) {
        self.transcript
            .compact_boundary(if automatic { "auto" } else { "manual" }, self.tokens);
        self.history = History::default();
        self.tokens = self.request().estimated_tokens();
        self.push(Role::User, &Block::text(summary), 0);
        self.transcript.user(
            summary,
            UserRecord {
                is_compact_summary: true,
                ..UserRecord::default()
            },
        );
    }

    /// Serialises a block, once for both the history and the transcript.
    fn push(&mut self, role: Role, block: &impl Serialize, images: usize) -> Box<RawValue> {
        let json = serde_json::value::to_raw_value(block).expect("blocks have only string keys");
        self.history.push(role, json.get());
        let tokens = if images > 0 {
            images as u64 * TOKENS_PER_IMAGE
        } else {
            json.get().len() as u64 / BYTES_PER_TOKEN
        };
        self.tokens = self.tokens.saturating_add(tokens);
        json
    }
}
