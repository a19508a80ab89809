//! Turns transcripts and decision logs into events, a line at a time.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use jiff::Timestamp;
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;
use tenter_runtime::log::Record;
use tenter_runtime::policy::{Event, Hook, Moment, Session, ToolCall};

/// How many calls wait for their results. An interrupted call never gets one.
const MOST_PENDING: usize = 64;

/// Something that happened, and where that is written.
pub struct Past {
    pub event: Event,
    pub time: Option<Timestamp>,
    pub file: Arc<Path>,
    pub line: u64,
    /// Whether its record lacks content, as the decision log's do.
    pub partial: bool,
}

/// Why a line gave no events.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flaw {
    /// It is not whole JSON.
    Torn,
    /// It is JSON, but no record of a transcript or of the log.
    Unknown,
}

/// Reads the lines of one file, in order.
pub struct Parser {
    file: Arc<Path>,
    with_outputs: bool,
    /// The last record's session. Its project is the folder that the file's first record names.
    session: Option<Arc<Session>>,
    pending: VecDeque<Arc<ToolCall>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Line<'a> {
    #[serde(borrow, rename = "type")]
    kind: Cow<'a, str>,
    cwd: Option<PathBuf>,
    session_id: Option<String>,
    agent_id: Option<String>,
    entrypoint: Option<String>,
    #[serde(borrow)]
    timestamp: Option<&'a RawValue>,
    #[serde(borrow)]
    message: Option<&'a RawValue>,
}

#[derive(Deserialize)]
struct Message<'a> {
    #[serde(borrow)]
    content: &'a RawValue,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Block {
    ToolUse {
        #[serde(default)]
        id: String,
        name: String,
        input: Value,
    },
    ToolResult {
        tool_use_id: String,
        #[serde(default)]
        content: Value,
        is_error: Option<bool>,
    },
    #[serde(other)]
    Other,
}

impl Parser {
    pub fn new(file: &Path, with_outputs: bool) -> Parser {
        Parser {
            file: file.into(),
            with_outputs,
            session: None,
            pending: VecDeque::new(),
        }
    }

    /// The events on one line. Most kinds of record have none.
    pub fn parse(&mut self, text: &[u8], number: u64) -> Result<Vec<Past>, Flaw> {
        let flaw = |error: serde_json::Error| {
            if error.is_data() {
                Flaw::Unknown
            } else {
                Flaw::Torn
            }
        };
        let line: Line<'_> = match serde_json::from_slice(text) {
            Ok(line) => line,
            Err(error) => {
                let record = Record::parse(text).ok_or_else(|| flaw(error))?;
                return Ok(Vec::from_iter(self.logged(record, number)));
            }
        };
        let is_wanted = line.kind == "assistant" || (line.kind == "user" && self.with_outputs);
        if !is_wanted && (self.session.is_some() || line.cwd.is_none()) {
            return Ok(Vec::new());
        }
        let session = self.session_of(&line);
        let Some(message) = line.message.filter(|_| is_wanted) else {
            return Ok(Vec::new());
        };
        let content = serde_json::from_str::<Message<'_>>(message.get())
            .map_err(flaw)?
            .content
            .get();
        if !content.starts_with('[') {
            return Ok(Vec::new());
        }
        let blocks: Vec<Block> = serde_json::from_str(content).map_err(flaw)?;
        let time = line
            .timestamp
            .and_then(|time| serde_json::from_str(time.get()).ok());
        let past = |block| {
            Some(Past {
                event: Event {
                    session: session.clone(),
                    moment: self.moment_of(block)?,
                },
                time,
                file: self.file.clone(),
                line: number,
                partial: false,
            })
        };
        Ok(blocks.into_iter().filter_map(past).collect())
    }

    fn session_of(&mut self, line: &Line<'_>) -> Arc<Session> {
        let last = self.session.as_deref();
        let cwd = line.cwd.clone().filter(|cwd| cwd.has_root());
        let cwd = cwd.or_else(|| Some(last?.cwd.clone()));
        let cwd = cwd.unwrap_or_else(|| crate::commands::test::world::PROJECT.into());
        let is_own = line
            .entrypoint
            .as_ref()
            .is_some_and(|name| name.starts_with("tenter"));
        let session = Arc::new(Session {
            id: line.session_id.clone().unwrap_or_default(),
            agent: if is_own { "tenter" } else { "claude-code" }.to_owned(),
            subagent: line.agent_id.clone(),
            project: last.map_or(&cwd, |last| &last.project).clone(),
            cwd,
        });
        self.session.insert(session).clone()
    }

    fn moment_of(&mut self, block: Block) -> Option<Moment> {
        match block {
            Block::ToolUse { id, name, input } => {
                let call = Arc::new(ToolCall { id, name, input });
                if self.with_outputs {
                    self.pending.truncate(MOST_PENDING - 1);
                    self.pending.push_front(call.clone());
                }
                Some(Moment::PreToolUse(call))
            }
            Block::ToolResult {
                tool_use_id,
                content,
                is_error,
            } => {
                let at = self
                    .pending
                    .iter()
                    .position(|call| call.id == tool_use_id)?;
                let parts = content
                    .as_array()
                    .into_iter()
                    .flatten()
                    .map(|part| &part["text"]);
                let texts = Vec::from_iter(parts.chain([&content]).filter_map(Value::as_str));
                Some(Moment::PostToolUse {
                    call: self.pending.remove(at)?,
                    output: texts.join("\n").into(),
                    failed: is_error.unwrap_or(false),
                })
            }
            Block::Other => None,
        }
    }

    fn logged(&self, record: Record, number: u64) -> Option<Past> {
        let call = ToolCall {
            id: String::new(),
            name: record.tool.filter(|_| record.event == Hook::PreToolUse)?,
            input: record.input,
        };
        let session = Session {
            id: record.session,
            agent: record.agent,
            subagent: record.subagent,
            project: record.project.into(),
            cwd: record.cwd.into(),
        };
        Some(Past {
            event: Event {
                session: session.into(),
                moment: Moment::PreToolUse(call.into()),
            },
            time: Some(record.time),
            file: self.file.clone(),
            line: number,
            partial: record.partial,
        })
    }
}
