//! Where transcripts live: `CONFIG/projects/KEY/SESSION_ID.jsonl`, as in Claude Code.

use std::fs;
use std::path::{Path, PathBuf};

use uuid::Uuid;

const LONGEST_KEY: usize = 200;

/// The transcripts of every project, seen from one working directory.
#[derive(Debug, Clone)]
pub(crate) struct Shelf {
    projects: PathBuf,
    folder: PathBuf,
}

impl Shelf {
    pub fn new(config_dir: &Path, cwd: &Path) -> Self {
        let projects = config_dir.join("projects");
        Self {
            folder: projects.join(project_key(&cwd.to_string_lossy())),
            projects,
        }
    }

    /// The place for a session that starts here.
    pub fn path(&self, id: Uuid) -> PathBuf {
        self.folder.join(format!("{id}.jsonl"))
    }

    /// A session's file, in this project or else in any other.
    pub fn find(&self, id: Uuid) -> Option<PathBuf> {
        let elsewhere = entries(&self.projects).map(|folder| folder.join(format!("{id}.jsonl")));
        std::iter::once(self.path(id))
            .chain(elsewhere)
            .find(|path| path.is_file())
    }

    /// This project's session that was written to last.
    pub fn latest(&self) -> Option<Uuid> {
        let sessions = entries(&self.folder).filter_map(|path| {
            let id = path
                .file_name()?
                .to_str()?
                .strip_suffix(".jsonl")?
                .parse()
                .ok()?;
            let file = path.metadata().ok().filter(|file| file.len() > 0)?;
            Some((file.modified().ok()?, id))
        });
        sessions.max().map(|(_, id)| id)
    }

    /// The folders that this project's sessions keep beside their transcripts.
    pub fn session_folders(&self) -> impl Iterator<Item = PathBuf> + use<> {
        entries(&self.folder).filter(|path| path.extension().is_none())
    }
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path())
}

/// The Agent SDKs work this name out for themselves, over UTF-16 units and with Java's string hash.
fn project_key(cwd: &str) -> String {
    let plain = |unit: u16| {
        u8::try_from(unit)
            .ok()
            .filter(u8::is_ascii_alphanumeric)
            .map_or('-', char::from)
    };
    let key: String = cwd.encode_utf16().map(plain).collect();
    if key.len() <= LONGEST_KEY {
        return key;
    }
    let hash = cwd.encode_utf16().fold(0i32, |hash, unit| {
        hash.wrapping_mul(31).wrapping_add(unit.into())
    });
    let quotients = std::iter::successors(Some(hash.unsigned_abs()), |rest| {
        Some(rest / 36).filter(|rest| *rest > 0)
    });
    let digits: Vec<char> = quotients
        .filter_map(|rest| char::from_digit(rest % 36, 36))
        .collect();
    format!(
        "{}-{}",
        &key[..LONGEST_KEY],
        digits.iter().rev().collect::<String>()
    )
}
