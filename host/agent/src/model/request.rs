//! The body of a request. Each block is serialised once, and the history is never copied.

use std::sync::Arc;

use bytes::Bytes;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

/// Roughly how many bytes of JSON make a token.
pub(crate) const BYTES_PER_TOKEN: u64 = 4;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Role {
    User,
    Assistant,
}

/// The messages of a conversation, as the JSON that is sent. Nothing can be changed, only added:
/// a thinking block's signature covers all that came before it.
#[derive(Debug, Clone, Default)]
pub(crate) struct History {
    /// The last message is left open, so that a block of the same role can join it.
    json: Arc<Vec<u8>>,
    last_role: Option<Role>,
}

impl History {
    /// Adds one content block, given as a JSON object.
    pub fn push(&mut self, role: Role, block: &str) {
        // Copies only if a request that was given up still holds the buffer.
        let json = Arc::make_mut(&mut self.json);
        if self.last_role == Some(role) {
            json.push(b',');
        } else {
            if self.last_role.is_some() {
                json.extend_from_slice(b"]},");
            }
            json.extend_from_slice(match role {
                Role::User => br#"{"role":"user","content":["#,
                Role::Assistant => br#"{"role":"assistant","content":["#,
            });
        }
        json.extend_from_slice(block.trim_end().as_bytes());
        self.last_role = Some(role);
    }

    pub fn push_user_text(&mut self, text: &str) {
        self.push(
            Role::User,
            &json!({"type": "text", "text": text}).to_string(),
        );
    }

    pub fn is_empty(&self) -> bool {
        self.json.is_empty()
    }

    /// Parses the whole history, so it is for rare uses.
    pub fn messages(&self) -> Vec<Value> {
        serde_json::from_slice(&[b"[", &self.json[..], b"]}]"].concat()).unwrap_or_default()
    }

    /// The messages up to the end of their array, with a cache marker in a closing user block.
    fn parts(&self) -> [Bytes; 2] {
        struct Shared(Arc<Vec<u8>>);
        impl AsRef<[u8]> for Shared {
            fn as_ref(&self) -> &[u8] {
                &self.0
            }
        }
        let json = Bytes::from_owner(Shared(Arc::clone(&self.json)));
        match self.last_role {
            Some(Role::User) => [
                json.slice(..json.len() - 1),
                r#","cache_control":{"type":"ephemeral"}}]}]"#.into(),
            ],
            Some(Role::Assistant) => [json, "]}]".into()],
            None => [json, "]".into()],
        }
    }
}

/// A tool as the model is told of it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Offer {
    pub name: String,
    pub description: String,
    pub input_schema: Value,
}

/// The system prompt and the tools, which are fixed for a whole conversation.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Prefix {
    pub system: String,
    pub tools: Vec<Offer>,
}

impl Prefix {
    /// The members of the body that precede the first message.
    pub fn encode(&self) -> Bytes {
        let mut members = String::new();
        if !self.system.trim().is_empty() {
            let block = json!({"type": "text", "text": self.system, "cache_control": {"type": "ephemeral"}});
            members += &format!(r#""system":[{block}],"#);
        }
        if !self.tools.is_empty() {
            members += &format!(r#""tools":{},"#, json!(self.tools));
        }
        (members + r#""messages":["#).into()
    }
}

/// What may change from one request to the next.
#[derive(Debug, Clone, Serialize)]
pub(crate) struct Params {
    pub model: String,
    pub max_tokens: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub thinking: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output_config: Option<Value>,
}

/// What a request is for. Only a scripted model needs to know.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Purpose<'a> {
    /// The next step of the conversation that began with this prompt.
    Turn { first_prompt: &'a str },
    /// A summary or a permission verdict.
    Aside,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Request<'a> {
    /// From [`Prefix::encode`].
    pub prefix: &'a Bytes,
    pub history: &'a History,
    pub purpose: Purpose<'a>,
}

impl Request<'_> {
    /// The JSON body, in pieces that share the conversation's buffers.
    pub fn body(&self, params: &Params) -> [Bytes; 5] {
        let mut head = json!(params).to_string();
        head.pop();
        head += r#","stream":true,"#;
        let [messages, end] = self.history.parts();
        [head.into(), self.prefix.clone(), messages, end, "}".into()]
    }

    pub fn estimated_tokens(&self) -> u64 {
        (self.prefix.len() + self.history.json.len()) as u64 / BYTES_PER_TOKEN
    }
}
