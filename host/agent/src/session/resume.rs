//! Chooses a session's id and transcript, and reads what came before.

use std::fs::{self, File};
use std::io::{self, BufReader, Read, Seek};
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
    let earlier = earlier(options, &shelf)?;
    let (id, path) = choose_file(options, &shelf, earlier.as_ref())?;
    let stamp = Stamp {
        session_id: id,
        cwd: cwd.to_string_lossy().into_owned(),
        agent_id: None,
    };
    let mut transcript = Transcript::new(path, stamp, options.persist, options.mirror.clone());

    let mut restored = None;
    if let Some((_, path)) = earlier {
        if !options.fork {
            transcript.reopen()?;
        }
        let read = restore(&path, options, &mut transcript);
        restored = Some(read.map_err(|error| StartError::file(&path, error))?);
    }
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

/// The id and the file of the session to go on from.
fn earlier(options: &Options, shelf: &Shelf) -> Result<Option<(Uuid, PathBuf)>, StartError> {
    let id = match options.resume {
        Resume::No => None,
        Resume::Latest => shelf.latest(),
        Resume::Session(id) => Some(id),
    };
    let locate = |id| Ok((id, shelf.find(id).ok_or(StartError::NoSuchSession(id))?));
    id.map(locate).transpose()
}

/// The id and the file under which this session is written.
fn choose_file(
    options: &Options,
    shelf: &Shelf,
    earlier: Option<&(Uuid, PathBuf)>,
) -> Result<(Uuid, PathBuf), StartError> {
    match (earlier.filter(|_| !options.fork), options.session_id) {
        (Some((id, _)), Some(wanted)) if wanted != *id => Err(StartError::Options(
            "a resumed session keeps its id; add --fork-session to give it another".into(),
        )),
        (Some(earlier), _) => Ok(earlier.clone()),
        (None, Some(id)) if shelf.find(id).is_some() => Err(StartError::Options(format!(
            "session {id} exists already; go on with it by --resume {id}"
        ))),
        (None, wanted) => {
            let id = wanted.unwrap_or_else(Uuid::new_v4);
            Ok((id, shelf.path(id)))
        }
    }
}

fn restore(path: &Path, options: &Options, transcript: &mut Transcript) -> io::Result<Restored> {
    let file = File::open(path)?;
    // The source of a fork may still be growing.
    let length = file.metadata()?.len();
    let mut file = BufReader::with_capacity(1 << 16, file).take(length);
    let restored = Restored::read(&mut file, options.resume_at)?;
    if options.fork {
        file.rewind()?;
        transcript.copy_from(file)?;
    }
    Ok(restored)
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
