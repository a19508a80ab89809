//! Rebuilds a conversation from a transcript, whether Tenter or Claude Code wrote it.

use std::collections::{HashMap, HashSet};
use std::io::{self, BufRead, Seek};

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;
use serde_json::{Value, json};
use uuid::Uuid;

use super::exchange::Exchange;
use super::{COSTS_RECORD, ENTRYPOINT, PREFIX_RECORD};
use crate::Costs;
use crate::model::{Block, History, Prefix, ToolResult, Usage};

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
    #[serde(borrow)]
    usage: Option<&'a RawValue>,
}

/// A record's place in the tree and in the file.
struct Link {
    uuid: Uuid,
    parent: Option<Uuid>,
    offset: u64,
}

impl<'a> Record<'a> {
    /// A kill can tear a line, and other writers have records of their own. Both are skipped.
    fn parse(line: &'a [u8]) -> Option<Self> {
        serde_json::from_str(str::from_utf8(line).ok()?).ok()
    }

    /// Its id, if it belongs to the main agent's conversation.
    fn own_uuid(&self) -> Option<Uuid> {
        self.uuid.filter(|_| !self.is_sidechain)
    }
}

impl Restored {
    /// Reads up to the record `until`, or to the last one. Most of a long transcript lies before its
    /// last compaction, and that part is only skimmed.
    pub fn read(mut file: impl BufRead + Seek, until: Option<Uuid>) -> io::Result<Self> {
        let mut restored = Self::default();
        let mut links = restored.skim(&mut file)?;
        if let Some(until) = until {
            let end = links.iter().position(|link| link.uuid == until);
            links.truncate(end.map_or(0, |index| index + 1));
        }
        restored.leaf = links.last().map(|link| link.uuid);

        let chain = chain(&links);
        let first = chain.iter().copied().min().unwrap_or_default();
        let (mut exchange, mut line) = (Exchange::default(), Vec::new());
        let mut position = 0;
        file.rewind()?;
        for (index, link) in links.iter().enumerate().skip(first) {
            file.seek_relative((link.offset - position).cast_signed())?;
            line.clear();
            position = link.offset + file.read_until(b'\n', &mut line)? as u64;
            if let Some(record) = Record::parse(&line)
                && let Some(message) = &record.message
                && !record.is_api_error_message
            {
                restored.take(&mut exchange, &record, message, chain.contains(&index));
            }
        }
        restored.open_calls = exchange.close(&mut restored.history);
        Ok(restored)
    }

    /// Takes the prefix and the costs, and lists the records of the conversation.
    fn skim(&mut self, file: &mut impl BufRead) -> io::Result<Vec<Link>> {
        let (mut links, mut line, mut offset) = (Vec::new(), Vec::new(), 0);
        while file.read_until(b'\n', &mut line)? > 0 {
            if let Some(record) = Record::parse(&line) {
                match record.r#type {
                    PREFIX_RECORD => self.prefix = record.prefix.and_then(parsed),
                    COSTS_RECORD => self.costs = serde_json::from_slice(&line).unwrap_or_default(),
                    _ => links.extend(record.own_uuid().map(|uuid| Link {
                        uuid,
                        parent: record.parent_uuid,
                        offset,
                    })),
                }
            }
            offset += line.len() as u64;
            line.clear();
        }
        Ok(links)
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
            usage.update(&message.usage.and_then(parsed).unwrap_or_default());
            self.context_tokens = usage.total_tokens();
            // Another program's thinking is bound to a system prompt that is not Tenter's.
            let keeps_thinking = self.prefix.is_some() && record.entrypoint == Some(ENTRYPOINT);
            let blocks = blocks(message.content)
                .into_iter()
                .filter_map(|block| Block::deserialize(block).ok());
            blocks
                .filter(|block| !block.is_blank() && (keeps_thinking || !block.is_thinking()))
                .for_each(|block| exchange.add_reply(block));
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
fn chain(links: &[Link]) -> HashSet<usize> {
    let places: HashMap<_, _> = links.iter().map(|link| link.uuid).zip(0..).collect();
    let parent = |&index: &usize| {
        let place = places.get(&links[index].parent?).copied();
        // If the parent's line is damaged, the record before it is the best guess.
        place
            .filter(|&place| place < index)
            .or(index.checked_sub(1))
    };
    std::iter::successors(links.len().checked_sub(1), parent).collect()
}

fn parsed<T: DeserializeOwned>(json: &RawValue) -> Option<T> {
    serde_json::from_str(json.get()).ok()
}

fn blocks(content: &RawValue) -> Vec<Value> {
    match parsed(content) {
        Some(Value::Array(blocks)) => blocks
            .into_iter()
            .filter(|block| block["type"].is_string())
            .collect(),
        Some(Value::String(text)) if !text.trim().is_empty() => {
            vec![json!({"type": "text", "text": text})]
        }
        _ => Vec::new(),
    }
}
