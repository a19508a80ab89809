//! Rebuilds a conversation from a transcript, whether Tenter or Claude Code wrote it.

use std::collections::{HashMap, HashSet};

use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};
use uuid::Uuid;

use super::{ENTRYPOINT, PREFIX_RECORD};
use crate::Costs;
use crate::model::{Block, History, Prefix, Role, ToolResult, Usage};

/// A conversation as it stood at the end of a transcript.
#[derive(Debug, Default)]
pub(crate) struct Restored {
    pub history: History,
    /// Absent if Tenter has never run this session.
    pub prefix: Option<Prefix>,
    pub costs: Costs,
    pub leaf: Option<Uuid>,
    /// Results for the calls that were open at the end. They are not yet in the history.
    pub open_calls: Vec<ToolResult>,
    /// The size of the context at the last reply.
    pub context_tokens: u64,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Record<'a> {
    r#type: &'a str,
    uuid: Option<Uuid>,
    parent_uuid: Option<Uuid>,
    #[serde(default)]
    is_sidechain: bool,
    #[serde(default)]
    is_api_error_message: bool,
    entrypoint: Option<&'a str>,
    api_block_index: Option<u64>,
    #[serde(borrow)]
    message: Option<Message<'a>>,
    #[serde(borrow)]
    prefix: Option<&'a RawValue>,
}

#[derive(Deserialize)]
struct Message<'a> {
    id: Option<String>,
    #[serde(borrow)]
    content: &'a RawValue,
    #[serde(default)]
    usage: Value,
}

impl Restored {
    /// Reads up to the record `until`, or to the last one. Lines that cannot be read are skipped:
    /// a kill can tear one, and other writers have record types of their own.
    pub fn parse(text: &[u8], until: Option<Uuid>) -> Self {
        let mut restored = Self::default();
        let mut records = Vec::new();
        for line in text.split(|byte| *byte == b'\n') {
            let Ok(record) = serde_json::from_slice::<Record<'_>>(line) else {
                continue;
            };
            match record.r#type {
                PREFIX_RECORD => {
                    restored.prefix = record
                        .prefix
                        .and_then(|raw| serde_json::from_str(raw.get()).ok())
                }
                "cost-state" => restored.costs = serde_json::from_slice(line).unwrap_or_default(),
                _ if record.uuid.is_some() && !record.is_sidechain => records.push(record),
                _ => {}
            }
        }
        if until.is_some() {
            let end = records.iter().position(|record| record.uuid == until);
            records.truncate(end.map_or(0, |index| index + 1));
        }
        restored.leaf = records.last().and_then(|record| record.uuid);

        let chain = chain(&records);
        let mut exchange = Exchange::default();
        for (index, record) in records.iter().enumerate() {
            if let Some(message) = record
                .message
                .as_ref()
                .filter(|_| !record.is_api_error_message)
            {
                restored.take(&mut exchange, record, message, chain.contains(&index));
            }
        }
        restored.open_calls = exchange.close(&mut restored.history);
        restored
    }

    /// Parallel calls make the chain a tree, so a record off the chain counts too if it belongs to
    /// the exchange at hand.
    fn take(
        &mut self,
        exchange: &mut Exchange,
        record: &Record<'_>,
        message: &Message<'_>,
        on_chain: bool,
    ) {
        if record.r#type == "assistant" {
            let continues = message.id.is_some()
                && message.id == exchange.id
                && record.api_block_index != Some(0);
            if !continues && !on_chain {
                return;
            }
            if !continues {
                exchange.close_and_answer(&mut self.history);
                exchange.id.clone_from(&message.id);
            }
            let mut usage = Usage::default();
            usage.update(&message.usage);
            self.context_tokens = usage.total_tokens();
            // Another program's thinking is bound to a system prompt that is not Tenter's.
            let keeps_thinking = self.prefix.is_some() && record.entrypoint == Some(ENTRYPOINT);
            let blocks = blocks(message.content)
                .into_iter()
                .filter_map(|block| Block::deserialize(block).ok());
            exchange.reply.extend(
                blocks
                    .filter(|block| !block.is_blank() && (keeps_thinking || !block.is_thinking())),
            );
        } else if record.r#type == "user" {
            for block in blocks(message.content) {
                if block["type"] == "tool_result" {
                    exchange.answer(block);
                } else if on_chain {
                    exchange.after.push(block);
                }
            }
        }
    }
}

/// The places of the last record and of its ancestors.
fn chain(records: &[Record<'_>]) -> HashSet<usize> {
    let places: HashMap<_, _> = records
        .iter()
        .enumerate()
        .map(|(index, record)| (record.uuid, index))
        .collect();
    let parent = |index: &usize| {
        let parent = records[*index].parent_uuid?;
        // If the parent's line is damaged, the record before it is the best guess.
        let place = places
            .get(&Some(parent))
            .copied()
            .filter(|place| place < index);
        place.or(index.checked_sub(1))
    };
    std::iter::successors(records.len().checked_sub(1), parent).collect()
}

fn blocks(content: &RawValue) -> Vec<Value> {
    match serde_json::from_str(content.get()) {
        Ok(Value::Array(blocks)) => blocks
            .into_iter()
            .filter(|block| block["type"].is_string())
            .collect(),
        Ok(Value::String(text)) if !text.trim().is_empty() => {
            vec![json!({"type": "text", "text": text})]
        }
        _ => Vec::new(),
    }
}

/// One reply, and what the user's side said to it.
#[derive(Default)]
struct Exchange {
    id: Option<String>,
    reply: Vec<Block>,
    results: Vec<Value>,
    after: Vec<Value>,
}

impl Exchange {
    fn open_calls(&self) -> impl Iterator<Item = &str> {
        let calls = self.reply.iter().filter_map(|block| match block {
            Block::ToolUse(call) => Some(call.id.as_str()),
            _ => None,
        });
        calls.filter(|id| {
            !self
                .results
                .iter()
                .any(|result| result["tool_use_id"] == *id)
        })
    }

    fn answer(&mut self, result: Value) {
        if self.open_calls().any(|id| result["tool_use_id"] == id) {
            self.results.push(result);
        }
    }

    /// Moves the exchange into the history. Returns the results that are still owed.
    fn close(&mut self, history: &mut History) -> Vec<ToolResult> {
        const LOST: &str = "The session ended before this call returned. It may or may not have run; check before repeating it.";
        let mut owed: Vec<_> = self
            .open_calls()
            .map(|id| ToolResult::error(id, LOST))
            .collect();
        let Self {
            reply,
            mut results,
            after,
            ..
        } = std::mem::take(self);
        if !after.is_empty() {
            // The API wants results before any other block.
            results.extend(owed.drain(..).map(|result| json!(result)));
        }
        if !reply.iter().all(Block::is_thinking) {
            reply
                .iter()
                .for_each(|block| history.push(Role::Assistant, &json!(block).to_string()));
        }
        results
            .iter()
            .chain(&after)
            .for_each(|block| history.push(Role::User, &block.to_string()));
        owed
    }

    fn close_and_answer(&mut self, history: &mut History) {
        for result in self.close(history) {
            history.push(Role::User, &json!(result).to_string());
        }
    }
}
