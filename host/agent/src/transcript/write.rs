//! Appends records to a transcript as things happen.

use std::fs::{self, File, TryLockError};
use std::io::{self, BufRead, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Serialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};
use uuid::Uuid;

use super::{COSTS_RECORD, ENTRYPOINT, PREFIX_RECORD};
use crate::model::{Prefix, Reply, Role, StopReason, Usage};
use crate::{Costs, StartError};

/// What stays allocated after a large record, or the copy for a fork, has been written.
const KEPT_BUFFER: usize = 1 << 20;

/// Gets the transcript's path and each batch of whole JSON lines, just after they are written.
pub type Mirror = Arc<dyn Fn(&Path, &str) + Send + Sync>;

/// What every chained record of one file repeats.
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Stamp {
    pub session_id: Uuid,
    pub cwd: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub agent_id: Option<String>,
}

/// The body of a `user` record.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct UserRecord<'a> {
    /// Context that Tenter added, which readers do not show as the user's words.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_meta: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_compact_summary: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tool_use_result: Option<&'a Value>,
}

pub(crate) struct Transcript {
    path: PathBuf,
    sink: Sink,
    mirror: Option<Mirror>,
    stamp: Stamp,
    leaf: Option<Uuid>,
    /// Records wait here for [`Self::flush`], so that a reply reaches the file in one write.
    pending: Vec<u8>,
}

enum Sink {
    Off,
    /// A session that never gets a prompt leaves no file.
    Unopened,
    /// Locked for as long as it is open.
    Open(File),
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Chained<'a, Body> {
    parent_uuid: Option<Uuid>,
    is_sidechain: bool,
    r#type: &'a str,
    #[serde(flatten)]
    body: Body,
    uuid: Uuid,
    timestamp: String,
    user_type: &'a str,
    entrypoint: &'a str,
    version: &'a str,
    #[serde(flatten)]
    stamp: &'a Stamp,
}

impl Transcript {
    pub fn new(path: PathBuf, stamp: Stamp, persist: bool, mirror: Option<Mirror>) -> Self {
        let sink = if persist { Sink::Unopened } else { Sink::Off };
        Self {
            path,
            sink,
            mirror,
            stamp,
            leaf: None,
            pending: Vec::new(),
        }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn sidechains(&self) -> Sidechains {
        Sidechains {
            folder: self.path.with_extension("").join("subagents"),
            stamp: self.stamp.clone(),
            persist: !matches!(self.sink, Sink::Off),
            mirror: self.mirror.clone(),
        }
    }

    /// Takes over the existing file, so that no other process writes to it.
    pub fn reopen(&mut self) -> Result<(), StartError> {
        let failed = |error| StartError::file(&self.path, error);
        if let Sink::Off = self.sink {
            return Ok(());
        }
        let mut file = File::options()
            .read(true)
            .append(true)
            .open(&self.path)
            .map_err(failed)?;
        match file.try_lock() {
            Ok(()) => {}
            Err(TryLockError::WouldBlock) => {
                return Err(StartError::SessionInUse(self.stamp.session_id));
            }
            Err(TryLockError::Error(error)) => return Err(failed(error)),
        }
        end_last_line(&mut file).map_err(failed)?;
        self.sink = Sink::Open(file);
        Ok(())
    }

    /// Copies another session's records under this session's id.
    pub fn copy_from(&mut self, file: impl BufRead) -> io::Result<()> {
        for line in file.split(b'\n') {
            if let Ok(record @ Value::Object(_)) = serde_json::from_slice(&line?) {
                self.unchained(record);
            }
        }
        Ok(())
    }

    pub fn continue_from(&mut self, leaf: Option<Uuid>) {
        self.leaf = leaf;
    }

    pub fn user(&mut self, content: impl Serialize, record: UserRecord<'_>) -> Uuid {
        #[derive(Serialize)]
        struct Message<Content> {
            role: Role,
            content: Content,
        }
        #[derive(Serialize)]
        struct Body<'a, Content> {
            message: Message<Content>,
            #[serde(flatten)]
            record: UserRecord<'a>,
        }
        self.chained(
            "user",
            Body {
                message: Message {
                    role: Role::User,
                    content,
                },
                record,
            },
        )
    }

    /// One block of a reply. The records of a reply share its id, and each repeats its usage.
    pub fn assistant(&mut self, reply: &Reply, index: usize, block: &RawValue) -> Uuid {
        #[derive(Serialize)]
        struct Message<'a> {
            id: &'a str,
            r#type: &'a str,
            role: Role,
            model: &'a str,
            content: [&'a RawValue; 1],
            stop_reason: &'a StopReason,
            stop_sequence: (),
            usage: &'a Usage,
        }
        #[derive(Serialize)]
        #[serde(rename_all = "camelCase")]
        struct Body<'a> {
            message: Message<'a>,
            api_block_index: usize,
        }
        let Reply {
            id,
            model,
            stop_reason,
            usage,
            ..
        } = reply;
        let message = Message {
            id,
            r#type: "message",
            role: Role::Assistant,
            model,
            content: [block],
            stop_reason,
            stop_sequence: (),
            usage,
        };
        self.chained(
            "assistant",
            Body {
                message,
                api_block_index: index,
            },
        )
    }

    /// Starts a new chain: a resume reads nothing from before this point.
    pub fn compact_boundary(&mut self, trigger: &str, tokens_before: u64) {
        let body = json!({
            "subtype": "compact_boundary",
            "content": "Conversation compacted",
            "logicalParentUuid": self.leaf.take(),
            "compactMetadata": {"trigger": trigger, "preTokens": tokens_before},
        });
        self.chained("system", body);
    }

    pub fn prefix(&mut self, prefix: &Prefix) {
        self.unchained(json!({"type": PREFIX_RECORD, "prefix": prefix}));
    }

    pub fn costs(&mut self, costs: &Costs) {
        #[derive(Serialize)]
        #[serde(rename_all = "camelCase")]
        struct Record<'a> {
            r#type: &'a str,
            session_id: Uuid,
            #[serde(flatten)]
            costs: &'a Costs,
        }
        append(
            &mut self.pending,
            &Record {
                r#type: COSTS_RECORD,
                session_id: self.stamp.session_id,
                costs,
            },
        );
    }

    /// Session lists take their title from this record.
    pub fn last_prompt(&mut self, prompt: &str) {
        let title: String = prompt.chars().take(200).collect();
        self.unchained(json!({"type": "last-prompt", "lastPrompt": title, "leafUuid": self.leaf}));
    }

    fn unchained(&mut self, mut record: Value) {
        record["sessionId"] = json!(self.stamp.session_id);
        append(&mut self.pending, &record);
    }

    fn chained(&mut self, r#type: &str, body: impl Serialize) -> Uuid {
        let uuid = Uuid::new_v4();
        let record = Chained {
            parent_uuid: self.leaf.replace(uuid),
            is_sidechain: self.stamp.agent_id.is_some(),
            r#type,
            body,
            uuid,
            timestamp: format!("{:.3}", jiff::Timestamp::now()),
            user_type: "external",
            entrypoint: ENTRYPOINT,
            version: env!("CARGO_PKG_VERSION"),
            stamp: &self.stamp,
        };
        append(&mut self.pending, &record);
        uuid
    }

    /// Writes the waiting records. After a failure nothing more is written, since a chain with a
    /// gap in it would lose all that came before the gap.
    pub fn flush(&mut self) -> io::Result<()> {
        if self.pending.is_empty() {
            return Ok(());
        }
        let written = self.write_pending();
        if written.is_err() {
            self.sink = Sink::Off;
        }
        if let Some(mirror) = &self.mirror {
            mirror(&self.path, &String::from_utf8_lossy(&self.pending));
        }
        self.pending.clear();
        self.pending.shrink_to(KEPT_BUFFER);
        written
    }

    fn write_pending(&mut self) -> io::Result<()> {
        if let Sink::Unopened = self.sink {
            self.sink = Sink::Open(create_private(&self.path)?);
        }
        match &mut self.sink {
            Sink::Open(file) => file.write_all(&self.pending),
            Sink::Off | Sink::Unopened => Ok(()),
        }
    }
}

/// Makes the transcripts of a session's subagents.
pub(crate) struct Sidechains {
    folder: PathBuf,
    stamp: Stamp,
    persist: bool,
    mirror: Option<Mirror>,
}

impl Sidechains {
    pub fn open(
        &self,
        id: &str,
        agent_type: &str,
        description: &str,
        tool_use_id: &str,
    ) -> Transcript {
        let path = self.folder.join(format!("agent-{id}.jsonl"));
        if self.persist {
            let label = json!({"agentType": agent_type, "description": description, "toolUseId": tool_use_id});
            // If this fails, so does the transcript beside it, which tells the user.
            let _ = create_private(&path.with_extension("meta.json"))
                .and_then(|mut file| file.write_all(label.to_string().as_bytes()));
        }
        let stamp = Stamp {
            agent_id: Some(id.to_owned()),
            ..self.stamp.clone()
        };
        Transcript::new(path, stamp, self.persist, self.mirror.clone())
    }
}

fn append(buffer: &mut Vec<u8>, record: &impl Serialize) {
    serde_json::to_writer(&mut *buffer, record).expect("records have only string keys");
    buffer.push(b'\n');
}

/// A kill can tear the last line, which must not swallow the next record.
fn end_last_line(file: &mut File) -> io::Result<()> {
    let mut last = *b"\n";
    if file.metadata()?.len() > 0 {
        file.seek(SeekFrom::End(-1))?;
        file.read_exact(&mut last)?;
    }
    if last != *b"\n" {
        file.write_all(b"\n")?;
    }
    Ok(())
}

fn create_private(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    let file = options
        .read(true)
        .append(true)
        .create_new(true)
        .open(path)?;
    file.try_lock()?;
    Ok(file)
}
