//! The log's files. Each record is one append, which the system keeps whole among many writers.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use super::Record;
use crate::{Error, Folders, platform};

/// The size at which the current file is set aside.
const FILE_BYTES: u64 = 8 << 20;
/// How many files that were set aside are kept.
const OLD_FILES: usize = 15;

/// The user's decision log.
#[derive(Clone, Debug)]
pub struct Log {
    folder: PathBuf,
}

impl Log {
    /// The log in these folders.
    pub fn new(folders: &Folders) -> Log {
        Log {
            folder: folders.state.join("log"),
        }
    }

    /// The folder that holds its files.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The file that is being written. When it is full it is renamed, and a new one begun.
    pub fn current(&self) -> PathBuf {
        self.folder.join("decisions.jsonl")
    }

    /// The files that were set aside, oldest first. Their names sort in that order too.
    pub fn old_files(&self) -> Result<Vec<PathBuf>, Error> {
        let numbers = self.numbers().map_err(Error::io("read", &self.folder))?;
        Ok(numbers.into_iter().map(|n| self.old_file(n)).collect())
    }

    pub(crate) fn append(&self, record: &Record) -> Result<(), Error> {
        let path = self.current();
        let append = || -> io::Result<()> {
            let mut line = Vec::with_capacity(1024);
            serde_json::to_writer(&mut line, record)?;
            line.push(b'\n');
            // Opened afresh each time, so that no writer is left holding a renamed or deleted file.
            let mut file = self.open(&path)?;
            let length = file.metadata()?.len();
            if length >= FILE_BYTES {
                if self.set_aside(&path)? {
                    file = self.open(&path)?;
                } else if length >= 2 * FILE_BYTES {
                    return Err(io::Error::other("it is full, and another process locks it"));
                }
            }
            file.write_all(&line)
        };
        append().map_err(Error::io("write", &path))
    }

    fn open(&self, path: &Path) -> io::Result<File> {
        platform::open_private_for_append(path).or_else(|_| {
            platform::create_private_folder(&self.folder)?;
            platform::open_private_for_append(path)
        })
    }

    /// Renames the full file and deletes the oldest. Returns false if another writer is at it,
    /// since no verdict should wait for one that may be suspended.
    fn set_aside(&self, path: &Path) -> io::Result<bool> {
        let lock = platform::open_private_for_append(&self.folder.join("lock"))?;
        if lock.try_lock().is_err() {
            return Ok(false);
        }
        if path.metadata().is_ok_and(|now| now.len() >= FILE_BYTES) {
            let numbers = self.numbers()?;
            for &number in numbers.iter().rev().skip(OLD_FILES - 1) {
                fs::remove_file(self.old_file(number))?;
            }
            fs::rename(path, self.old_file(numbers.last().map_or(1, |n| n + 1)))?;
        }
        Ok(true)
    }

    fn old_file(&self, number: u64) -> PathBuf {
        self.folder.join(format!("decisions-{number:08}.jsonl"))
    }

    fn numbers(&self) -> io::Result<Vec<u64>> {
        let entries = match fs::read_dir(&self.folder) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
            entries => entries?,
        };
        let number = |entry: fs::DirEntry| {
            let name = entry.file_name();
            let name = name.to_str()?.strip_prefix("decisions-")?;
            name.strip_suffix(".jsonl")?.parse().ok()
        };
        let mut numbers: Vec<u64> = entries.flatten().filter_map(number).collect();
        numbers.sort_unstable();
        Ok(numbers)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    fn log_in(folder: &Path) -> Log {
        Log {
            folder: folder.join("log"),
        }
    }

    fn record(session: String, bytes: usize) -> Record {
        Record {
            session,
            cwd: "x".repeat(bytes),
            ..Record::example()
        }
    }

    #[test]
    fn concurrent_writers_lose_and_tear_nothing_while_files_are_set_aside() {
        let folder = tempfile::tempdir().unwrap();
        let log = &log_in(folder.path());
        std::thread::scope(|scope| {
            for writer in 0..4 {
                scope.spawn(move || {
                    for n in 0..150 {
                        log.append(&record(format!("{writer}-{n}"), 20_000))
                            .unwrap();
                    }
                });
            }
        });
        let mut files = log.old_files().unwrap();
        assert_eq!(files.len(), 1);
        files.push(log.current());
        let text: String = files
            .iter()
            .map(|f| fs::read_to_string(f).unwrap())
            .collect();
        let records = text.lines().map(serde_json::from_str::<Record>);
        let sessions: BTreeSet<_> = records.map(|record| record.unwrap().session).collect();
        assert_eq!(sessions.len(), 600);
    }

    #[test]
    fn only_the_newest_files_are_kept() {
        let folder = tempfile::tempdir().unwrap();
        let log = log_in(folder.path());
        for _ in 0..20 {
            log.open(&log.current())
                .unwrap()
                .set_len(FILE_BYTES)
                .unwrap();
            log.append(&Record::example()).unwrap();
        }
        assert_eq!(log.numbers().unwrap(), Vec::from_iter(6..=20));
        assert!(log.current().metadata().unwrap().len() < 1000);
    }
}
