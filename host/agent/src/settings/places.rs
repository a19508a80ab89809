//! Where `.claude/` files are, which of them are wanted, and which are trusted.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use tenter_runtime::{Folders, Trust, files};

use crate::StartError;

/// The largest settings or context file.
const MAX_FILE: u64 = 4 << 20;

/// A group of settings and context files.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    /// Those in `~/.claude/`.
    User,
    /// Those that a project shares.
    Project,
    /// `.claude/settings.local.json` and `CLAUDE.local.md`.
    Local,
}

impl Source {
    /// All of them, which is the default.
    pub const ALL: [Self; 3] = [Self::User, Self::Project, Self::Local];
}

impl FromStr for Source {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        match name {
            "user" => Ok(Self::User),
            "project" => Ok(Self::Project),
            "local" => Ok(Self::Local),
            _ => Err(format!(
                "{name:?} is no setting source; use user, project or local"
            )),
        }
    }
}

/// The folders that a session's settings and context come from.
#[derive(Clone, Debug)]
pub(crate) struct Places {
    pub folders: Folders,
    /// `~/.claude`, unless it was moved.
    pub config: PathBuf,
    /// The root of the project, to which trust is bound.
    pub project: PathBuf,
    /// Where the session starts: the project, or a folder in it.
    pub cwd: PathBuf,
    pub trust: Trust,
    sources: Vec<Source>,
}

impl Places {
    /// `cwd` is canonical.
    pub fn new(
        folders: &Folders,
        config: &Path,
        project: &Path,
        cwd: &Path,
        sources: &[Source],
    ) -> Result<Self, StartError> {
        let project = project
            .canonicalize()
            .map_err(|e| StartError::file(project, e))?;
        Ok(Self {
            trust: Trust::load(folders, &project)
                .map_err(|e| StartError::Options(e.to_string()))?,
            folders: folders.clone(),
            config: config.canonicalize().unwrap_or_else(|_| config.to_owned()),
            project,
            cwd: cwd.to_owned(),
            sources: sources.to_vec(),
        })
    }

    pub fn uses(&self, source: Source) -> bool {
        self.sources.contains(&source)
    }

    /// The project's `.claude`, unless that is the user's own, as it is in the home folder.
    pub fn project_config(&self) -> Option<PathBuf> {
        Some(self.project.join(".claude")).filter(|folder| *folder != self.config)
    }

    /// Claude Code's policy file, which is beside Tenter's own system folder.
    pub fn managed_settings(&self) -> PathBuf {
        self.folders
            .system
            .with_file_name("claude-code")
            .join("managed-settings.json")
    }
}

/// A file's bytes; `None` if there is no such file.
pub(crate) fn read(path: &Path) -> Result<Option<Vec<u8>>, StartError> {
    match files::read_bounded(path, MAX_FILE) {
        Ok(bytes) => Ok(Some(bytes)),
        Err(e) if matches!(e.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Ok(None),
        Err(error) => Err(StartError::file(path, error)),
    }
}

/// Text without a BOM, and with plain line feeds.
pub(crate) fn decode(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes)
        .trim_start_matches('\u{feff}')
        .replace("\r\n", "\n")
}

/// Parses the JSON file at `path`. An empty one is an empty object.
pub(crate) fn parse<T: serde::de::DeserializeOwned>(
    path: &Path,
    bytes: &[u8],
) -> Result<T, StartError> {
    let text = decode(bytes);
    let broken = |problem: &dyn std::fmt::Display| {
        StartError::file(path, format!("{problem}; mend the file or remove it"))
    };
    match text.trim_start().chars().next() {
        None => serde_json::from_str("{}").map_err(|error| broken(&error)),
        Some('{') => serde_json::from_str(&text).map_err(|error| broken(&error)),
        Some(_) => Err(broken(&"it is no JSON object")),
    }
}

/// The value of a flag that takes JSON or a file's path: the name for messages, and the JSON.
pub(crate) fn json_or_file(
    flag: &str,
    value: &str,
    cwd: &Path,
) -> Result<(PathBuf, Vec<u8>), StartError> {
    if value.trim_start().starts_with('{') {
        return Ok((flag.into(), value.into()));
    }
    let path = cwd.join(value);
    let missing = || StartError::file(&path, format!("no such file; {flag} takes a file or JSON"));
    let bytes = read(&path)?.ok_or_else(missing)?;
    Ok((path, bytes))
}
