//! The state that an agent's tools share between calls.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use tenter_policy::paths;

use super::{RawOutputs, Tasks};
use crate::lock;
use crate::permissions::Place;

/// How much of a text that was saved to a file the model is shown.
const PREVIEW_BYTES: usize = 2_000;

/// Where one agent works.
pub struct Workspace {
    project: PathBuf,
    home: PathBuf,
    results: PathBuf,
    /// Those of all the session's agents.
    pub(crate) raw_outputs: Arc<RawOutputs>,
    env: Vec<(String, String)>,
    cwd: Mutex<PathBuf>,
    tasks: Tasks,
}

impl Workspace {
    /// `project` is canonical. Long outputs go to `results`, which is made when it is first
    /// needed and should be passed to `Permissions::allow_reading`. `env` is added for commands.
    pub fn new(
        project: PathBuf,
        home: PathBuf,
        results: PathBuf,
        env: Vec<(String, String)>,
    ) -> Self {
        Self {
            tasks: Tasks::default(),
            cwd: Mutex::new(project.clone()),
            project,
            home,
            raw_outputs: Arc::new(RawOutputs::new(&results)),
            results,
            env,
        }
    }

    /// The same place, with a working directory of its own.
    #[must_use]
    pub fn for_subagent(&self) -> Self {
        Self {
            project: self.project.clone(),
            home: self.home.clone(),
            results: self.results.clone(),
            raw_outputs: Arc::clone(&self.raw_outputs),
            env: self.env.clone(),
            tasks: Tasks::default(),
            cwd: Mutex::new(self.cwd()),
        }
    }

    /// The folder in which the session started.
    pub fn project(&self) -> &Path {
        &self.project
    }

    /// The user's home folder.
    pub fn home(&self) -> &Path {
        &self.home
    }

    /// Where relative paths and the next command start, and so the `cwd` of events. `cd` moves it.
    pub fn cwd(&self) -> PathBuf {
        let cwd = lock(&self.cwd).clone();
        // A command may have removed it.
        if cwd.is_dir() {
            cwd
        } else {
            self.project.clone()
        }
    }

    pub(super) fn set_cwd(&self, cwd: PathBuf) {
        *lock(&self.cwd) = cwd;
    }

    pub(super) fn env(&self) -> &[(String, String)] {
        &self.env
    }

    /// What this agent has running in the background.
    pub fn tasks(&self) -> &Tasks {
        &self.tasks
    }

    /// Where a path from the model leads.
    pub fn locate(&self, path: &str) -> Place {
        Place::of(&paths::join(path, &self.cwd(), &self.home))
    }

    /// Returns `text` if it is within `limit` bytes, and else saves it and returns a preview.
    ///
    /// Call it after the hooks have seen the text, so that only what they let through is saved.
    pub fn fit(&self, text: String, limit: usize) -> String {
        if text.len() <= limit {
            return text;
        }
        let size = text.len();
        let head = &text[..text.floor_char_boundary(PREVIEW_BYTES / 2)];
        let tail = &text[text.ceil_char_boundary(size.saturating_sub(PREVIEW_BYTES / 2))..];
        let whole = match self.save(&text) {
            Ok(path) => format!("Read or Grep {} for all of it", path.display()),
            Err(error) => format!("It could not be saved ({error})"),
        };
        format!("The output has {size} bytes. {whole}. Its start and end:\n\n{head}\n[...]\n{tail}")
    }

    fn save(&self, text: &str) -> io::Result<PathBuf> {
        let (mut file, path) = new_private_file(&self.results)?;
        file.write_all(text.as_bytes())?;
        Ok(path)
    }
}

/// A file that only the user can read.
pub(super) fn new_private_file(folder: &Path) -> io::Result<(File, PathBuf)> {
    std::fs::create_dir_all(folder)?;
    let mut name = tempfile::Builder::new();
    name.prefix("output-").suffix(".txt");
    Ok(name.tempfile_in(folder)?.keep()?)
}
