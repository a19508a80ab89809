//! Chooses a session's id and transcript, and reads what came before.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use tempfile::TempDir;
use uuid::Uuid;

use super::{Options, Resume};
use crate::StartError;
use crate::tools::RawOutputs;
use crate::transcript::{Restored, Shelf, Stamp, Transcript};

/// Where long outputs are saved, in a session's folder.
const RESULTS: &str = "tool-results";

pub(super) struct Opened {
    pub id: Uuid,
    pub transcript: Transcript,
    /// `None` for a new conversation.
    pub restored: Option<Restored>,
    /// Where long outputs are saved.
    pub results: PathBuf,
    /// Holds `results` for a session that is to leave nothing behind.
    pub scratch: Option<TempDir>,
}

pub(super) fn open(options: &Options, config_dir: &Path, cwd: &Path) -> Result<Opened, StartError> {
    let shelf = Shelf::new(config_dir, cwd);
    sweep_raw_outputs(&shelf);
    let earlier = match options.resume {
        Resume::No => None,
        Resume::Latest => shelf.latest(),
        Resume::Session(id) => Some(id),
    };
    let earlier = earlier
        .map(|id| {
            shelf
                .find(id)
                .map(|path| (id, path))
                .ok_or(StartError::NoSuchSession(id))
        })
        .transpose()?;
    let transcript = |session_id, path| {
        let stamp = Stamp {
            session_id,
            cwd: cwd.to_string_lossy().into_owned(),
            agent_id: None,
        };
        Transcript::new(path, stamp, options.persist, options.mirror.clone())
    };
    let (id, mut transcript, text) = match earlier {
        Some((id, path)) if !options.fork => {
            if options.session_id.is_some_and(|wanted| wanted != id) {
                return Err(StartError::Options(
                    "a resumed session keeps its id; add --fork-session to give it another".into(),
                ));
            }
            let mut transcript = transcript(id, path);
            let text = transcript.reopen()?;
            (id, transcript, Some(text))
        }
        source => {
            let id = options.session_id.unwrap_or_else(Uuid::new_v4);
            if options.session_id.is_some() && shelf.find(id).is_some() {
                return Err(StartError::Options(format!(
                    "session {id} exists already; go on with it by --resume {id}"
                )));
            }
            let text = source
                .map(|(_, path)| {
                    std::fs::read(&path).map_err(|error| StartError::file(&path, error))
                })
                .transpose()?;
            let mut transcript = transcript(id, shelf.path(id));
            transcript.copy_from(text.as_deref().unwrap_or_default());
            (id, transcript, text)
        }
    };
    let restored = text.map(|text| Restored::parse(&text, options.resume_at));
    let leaf = restored.as_ref().and_then(|restored| restored.leaf);
    if let Some(record) = options.resume_at.filter(|record| leaf != Some(*record)) {
        return Err(StartError::Options(format!(
            "the session to be resumed has no message {record}"
        )));
    }
    transcript.continue_from(leaf);
    let scratch = (!options.persist)
        .then(|| TempDir::with_prefix("tenter-"))
        .transpose();
    let scratch = scratch.map_err(|error| StartError::file(&std::env::temp_dir(), error))?;
    let folder = scratch.as_ref().map_or_else(
        || transcript.path().with_extension(""),
        |folder| folder.path().to_owned(),
    );
    Ok(Opened {
        id,
        transcript,
        restored,
        results: folder.join(RESULTS),
        scratch,
    })
}

/// Deletes what sessions left when their whole machine or container stopped. One that still runs
/// holds the lock on its transcript.
fn sweep_raw_outputs(shelf: &Shelf) {
    for session in shelf.session_folders() {
        let left = RawOutputs::folder(&session.join(RESULTS));
        if left.exists()
            && let Ok(transcript) = File::open(session.with_extension("jsonl"))
            && transcript.try_lock_shared().is_ok()
        {
            // The next session tries again.
            let _ = fs::remove_dir_all(left);
        }
    }
}
