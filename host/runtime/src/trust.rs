//! Which of a project's files the user has trusted, each bound to its content.

use std::collections::BTreeMap;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::{Error, Folders, files};

const FORMAT: u32 = 1;

/// The user's trust in one project.
///
/// A copy of each trusted file is kept, so that it can go on serving when the project's changes.
#[derive(Clone, Debug)]
pub struct Trust {
    project: PathBuf,
    folder: PathBuf,
    digests: BTreeMap<PathBuf, String>,
}

#[derive(Serialize, Deserialize)]
struct Record {
    format: u32,
    /// For people who look in the folder; the folder's name is what binds it.
    project: String,
    /// Digests by path within the project.
    files: BTreeMap<PathBuf, String>,
}

impl Trust {
    /// Reads what is trusted in `project`.
    pub fn load(folders: &Folders, project: &Path) -> Result<Trust, Error> {
        let folder = Trust::folder(folders, project);
        let digests = read_record(&folder.join("trust.json"))?;
        Ok(Trust {
            project: project.to_owned(),
            folder,
            digests,
        })
    }

    /// Whether the project's file at `path` was trusted with exactly this content.
    pub fn covers(&self, path: &Path, content: &[u8]) -> bool {
        self.digest_of(path)
            .is_some_and(|trusted| trusted == files::digest(content))
    }

    /// The digest of the content that was last trusted at `path`.
    pub fn digest_of(&self, path: &Path) -> Option<&str> {
        self.digests
            .get(path.strip_prefix(&self.project).ok()?)
            .map(String::as_str)
    }

    /// Where the content that was last trusted at `path` is kept.
    pub fn copy_of(&self, path: &Path) -> Option<PathBuf> {
        self.digest_of(path).map(|digest| self.folder.join(digest))
    }

    /// Trusts each of these files of the project with the given content, or withdraws the trust
    /// in it if there is none. Other files stay as they are.
    pub fn update<'a>(
        &mut self,
        changes: impl IntoIterator<Item = (&'a Path, Option<&'a [u8]>)>,
    ) -> Result<(), Error> {
        let _lock = files::lock(&self.folder.join("lock"))?;
        let record_file = self.folder.join("trust.json");
        let before = read_record(&record_file)?;
        let mut after = before.clone();
        for (path, content) in changes {
            let relative = path.strip_prefix(&self.project).unwrap_or(path);
            let Some(content) = content else {
                after.remove(relative);
                continue;
            };
            let digest = files::digest(content);
            files::write_atomically(&self.folder.join(&digest), content)?;
            after.insert(relative.to_owned(), digest);
        }
        let record = Record {
            format: FORMAT,
            project: self.project.display().to_string(),
            files: after,
        };
        let json = serde_json::to_vec_pretty(&record)
            .map_err(|error| Error::io("write", &record_file)(error.into()))?;
        files::write_atomically(&record_file, &json)?;
        for stale in before
            .values()
            .filter(|old| !record.files.values().any(|new| new == *old))
        {
            // A copy that stays behind only takes up room.
            let _ = fs::remove_file(self.folder.join(stale));
        }
        self.digests = record.files;
        Ok(())
    }

    /// Every trusted file's path.
    pub fn files(&self) -> impl Iterator<Item = PathBuf> {
        self.digests
            .keys()
            .map(|relative| self.project.join(relative))
    }

    /// The file that changes whenever the trust in `project` does.
    pub(crate) fn record_file(folders: &Folders, project: &Path) -> PathBuf {
        Trust::folder(folders, project).join("trust.json")
    }

    fn folder(folders: &Folders, project: &Path) -> PathBuf {
        // One project has one record, whichever link it was entered through.
        let project = fs::canonicalize(project).unwrap_or_else(|_| project.to_owned());
        folders.state.join("trust").join(files::name_for(&project))
    }
}

fn read_record(path: &Path) -> Result<BTreeMap<PathBuf, String>, Error> {
    let damaged = |cause: String| Error::Record {
        path: path.to_owned(),
        cause,
    };
    let record: Record = match fs::read(path) {
        Ok(json) => serde_json::from_slice(&json).map_err(|error| damaged(error.to_string()))?,
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(BTreeMap::new()),
        Err(error) => return Err(Error::io("read", path)(error)),
    };
    if record.format == FORMAT {
        Ok(record.files)
    } else {
        Err(damaged(format!("format {}", record.format)))
    }
}
