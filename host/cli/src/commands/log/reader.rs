//! Reads the decision log while others write and rename its files.

use std::collections::VecDeque;
use std::fs::File;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::Context;
use tenter_runtime::log::{Log, Record};

use crate::lines::Lines;
use crate::walk;

/// The records of some files, oldest first.
pub struct Reader {
    files: VecDeque<Lines<File>>,
    /// The log whose current file is the last of `files`, if there is one yet.
    log: Option<Log>,
    /// The newest file that had been set aside when `files` were opened.
    newest_old: Option<PathBuf>,
    /// How many records have been read.
    pub records: u64,
    /// How many lines were torn, or of another format.
    pub unreadable: u64,
}

impl Reader {
    /// Reads the user's log, from this many files before the current one.
    pub fn of_log(log: Log, old_files: usize) -> anyhow::Result<Reader> {
        let mut reader = Reader::of_files(&[])?;
        reader.newest_old = log.old_files()?.into_iter().nth_back(old_files);
        reader.log = Some(log);
        reader.look_for_files()?;
        Ok(reader)
    }

    /// Reads these files and folders, such as logs from other machines.
    pub fn of_files(paths: &[PathBuf]) -> anyhow::Result<Reader> {
        let mut files = VecDeque::new();
        for path in paths {
            for path in walk::files(path, walk::is_history)? {
                let file = File::open(&path).with_context(|| cannot_read(&path))?;
                files.push_back(Lines::new(file));
            }
        }
        Ok(Reader {
            files,
            log: None,
            newest_old: None,
            records: 0,
            unreadable: 0,
        })
    }

    /// The next record. After `None`, ask again for those that were written since.
    pub fn next(&mut self) -> anyhow::Result<Option<Record>> {
        loop {
            let growing = self.files.len() == 1 && self.log.is_some();
            let lines = self.files.front_mut().map(|lines| lines.next(growing));
            match lines
                .transpose()?
                .flatten()
                .map(|(_, line)| Record::parse(line))
            {
                Some(Some(record)) => {
                    self.records += 1;
                    return Ok(Some(record));
                }
                Some(None) => self.unreadable += 1,
                None if !growing && self.files.pop_front().is_some() => {}
                None if self.look_for_files()? => {}
                None => return Ok(None),
            }
        }
    }

    /// Opens the files that have appeared, and says whether there were any.
    fn look_for_files(&mut self) -> anyhow::Result<bool> {
        let Some(log) = &self.log else {
            return Ok(false);
        };
        loop {
            let old = log.old_files()?;
            let newer = old
                .iter()
                .filter(|path| Some(*path) > self.newest_old.as_ref());
            // A file that is open here was the current one, so it is the first under its new name.
            let unread = newer.cloned().chain([log.current()]).skip(self.files.len());
            let opened: Vec<_> = unread
                .map(|path| open_if_there(&path))
                .collect::<Result<_, _>>()?;
            if old != log.old_files()? {
                continue;
            }
            // Until a new current file exists, the last one open goes on standing for it.
            if !matches!(opened.last(), Some(Some(_))) && !self.files.is_empty() {
                return Ok(false);
            }
            let has_current = matches!(opened.last(), Some(Some(_)));
            self.files
                .extend(opened.into_iter().flatten().map(Lines::new));
            self.newest_old = old.into_iter().nth_back(usize::from(!has_current));
            return Ok(!self.files.is_empty());
        }
    }
}

fn open_if_there(path: &Path) -> anyhow::Result<Option<File>> {
    match File::open(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        opened => opened.map(Some).with_context(|| cannot_read(path)),
    }
}

fn cannot_read(path: &Path) -> String {
    format!("cannot read {}", path.display())
}
