//! Files of output that no hook has seen. They may hold secrets, so they last only as long as the
//! session, however it ends.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use super::process::{self, Group};
use super::workspace::new_private_file;
use crate::lock;

/// Its input ends when Tenter does, even if Tenter is killed.
const JANITOR: &str = r#"read -r; rm -rf -- "$0""#;

pub(crate) struct RawOutputs {
    folder: PathBuf,
    /// Runs from the first file on.
    janitor: Mutex<Option<Group>>,
}

impl RawOutputs {
    /// Where they are, among a session's saved results.
    pub fn folder(results: &Path) -> PathBuf {
        results.join("background")
    }

    pub fn new(results: &Path) -> Self {
        Self {
            folder: Self::folder(results),
            janitor: Mutex::default(),
        }
    }

    pub fn create(&self) -> io::Result<(File, PathBuf)> {
        let mut janitor = lock(&self.janitor);
        if janitor.is_none() {
            let mut command = process::command("bash", &[]);
            command.args(["-c", JANITOR]).arg(&self.folder);
            *janitor = Some(Group::spawn(&mut command)?);
        }
        new_private_file(&self.folder)
    }

    pub fn delete(&self) {
        if let Some(_janitor) = lock(&self.janitor).take() {
            // What cannot be deleted now is swept up by the next session.
            let _ = fs::remove_dir_all(&self.folder);
        }
    }
}

impl Drop for RawOutputs {
    fn drop(&mut self) {
        self.delete();
    }
}
