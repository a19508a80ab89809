//! What must outlive a hook process: each session's project, and how often it was sent back.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tenter_dialects::Request;
use tenter_runtime::{Error, Folders, files};

/// A session that was killed leaves its files behind. They are swept up after this long.
const KEPT_FOR: Duration = Duration::from_secs(30 * 24 * 60 * 60);
/// Enough of a reason to know it again.
const REASON_BYTES: usize = 200;

/// The files of one agent's session, in the state folder.
pub struct SessionRecord {
    /// The file that names its project. The others differ from it in their extension.
    path: PathBuf,
    project: Option<PathBuf>,
    anonymous: bool,
}

/// The continuations since the person's last prompt.
#[derive(Default, Serialize, Deserialize)]
struct Continuations {
    /// The agent's id for that prompt, if it has such ids.
    turn: Option<String>,
    /// By subagent; the empty name is the main agent.
    counts: BTreeMap<String, u32>,
    /// How the last reason began.
    reason: String,
}

impl SessionRecord {
    /// The record of the session that `request` belongs to. Nothing is read yet.
    pub fn of(request: &Request, folders: &Folders) -> SessionRecord {
        let id = format!("{} {}", request.agent(), request.session_id());
        SessionRecord {
            path: folders
                .state
                .join("sessions")
                .join(files::name_for(Path::new(&id))),
            project: None,
            anonymous: request.session_id().is_empty(),
        }
    }

    /// The project that the session began in, so that a `cd` loses no guard. The first time, that
    /// is what `find` gives, and [`Judge`](crate::Judge) stores it.
    pub fn project(&mut self, request: &Request, find: impl FnOnce() -> PathBuf) -> PathBuf {
        let stored = (!request.begins_session() && !self.anonymous).then(|| fs::read(&self.path));
        let stored = stored.and_then(|bytes| serde_json::from_slice(&bytes.ok()?).ok());
        stored.unwrap_or_else(|| self.project.insert(find()).clone())
    }

    /// Stores a project that was just found.
    pub(crate) fn keep_project(&self) -> Result<(), Error> {
        match &self.project {
            Some(project) if !self.anonymous => write(&self.path, project),
            _ => Ok(()),
        }
    }

    /// How often this agent or subagent has been sent back since the person's prompt.
    pub(crate) fn continuations(&self, request: &Request) -> u32 {
        let counts = self.read_continuations(request).counts;
        counts
            .get(request.subagent().unwrap_or_default())
            .copied()
            .unwrap_or_default()
    }

    /// Counts one more continuation.
    pub(crate) fn count_continuation(&self, request: &Request, reason: &str) -> Result<(), Error> {
        // Subagents stop side by side.
        let _lock = files::lock(&self.path.with_extension("lock"))?;
        let mut continuations = self.read_continuations(request);
        let who = request.subagent().unwrap_or_default().to_owned();
        *continuations.counts.entry(who).or_default() += 1;
        if request.subagent().is_none() {
            continuations.turn = request.turn().map(str::to_owned);
        }
        continuations.reason = reason[..reason.floor_char_boundary(REASON_BYTES)].to_owned();
        let json = serde_json::to_vec(&continuations).unwrap_or_default();
        files::write_atomically(&self.continuations_path(), &json)
    }

    /// Starts the count afresh, unless the prompt is the last reason: Gemini CLI and Cursor submit
    /// that as if a person had.
    pub(crate) fn note_prompt(&self, request: &Request, prompt: &str) {
        let Continuations { reason, .. } = self.read_continuations(request);
        if reason.is_empty() || !prompt.contains(reason.trim()) {
            let _ = fs::remove_file(self.continuations_path());
        }
    }

    /// Deletes this session's files, and those of sessions that never said that they had ended.
    pub(crate) fn end(&self) {
        for extension in ["", "stops", "lock"] {
            let _ = fs::remove_file(self.path.with_extension(extension));
        }
        let others = self.path.parent().and_then(|folder| folder.read_dir().ok());
        for entry in others.into_iter().flatten().flatten() {
            let modified = entry.metadata().and_then(|metadata| metadata.modified());
            if modified.is_ok_and(|time| time.elapsed().is_ok_and(|age| age > KEPT_FOR)) {
                let _ = fs::remove_file(entry.path());
            }
        }
    }

    fn continuations_path(&self) -> PathBuf {
        self.path.with_extension("stops")
    }

    fn read_continuations(&self, request: &Request) -> Continuations {
        let bytes = fs::read(self.continuations_path()).unwrap_or_default();
        let stored: Continuations = serde_json::from_slice(&bytes).unwrap_or_default();
        // A prompt that no hook reported shows as another id, on a turn that was never sent back.
        let another_prompt = request.subagent().is_none()
            && !request.was_sent_back()
            && stored
                .turn
                .as_deref()
                .is_some_and(|turn| Some(turn) != request.turn());
        if another_prompt {
            Continuations::default()
        } else {
            stored
        }
    }
}

/// Not atomic, since a reader that finds half of it takes it for none, and a sync would cost more
/// than the whole process.
fn write(path: &Path, project: &Path) -> Result<(), Error> {
    files::ensure_private_folder(path.parent().unwrap_or(path))?;
    let write = || fs::write(path, serde_json::to_vec(project)?);
    write().map_err(Error::io("write", path))
}
