//! Reads the history on a thread of its own, a bounded way ahead of the judging.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread::{self, JoinHandle};

use anyhow::Context;
use indicatif::ProgressBar;
use jiff::Timestamp;
use serde::Serialize;

use super::history::{Flaw, Parser, Past};
use crate::lines::Lines;
use crate::walk;

const BATCH_EVENTS: usize = 1024;
const BATCH_BYTES: usize = 4 << 20;
const MOST_PLACES: usize = 5;

/// What to read.
pub struct Feed {
    pub files: Vec<PathBuf>,
    pub since: Option<Timestamp>,
    pub with_outputs: bool,
    /// Counts bytes.
    pub progress: ProgressBar,
}

/// What was read.
#[derive(Default, Serialize)]
pub struct Intake {
    pub files: u64,
    pub lines: u64,
    pub torn: u64,
    pub unknown: u64,
    /// Where the first few torn or unknown lines are.
    pub first_skipped: Vec<String>,
}

/// The files that were named, and the `.jsonl` files in the folders that were, with their total size.
pub fn find_files(paths: &[PathBuf]) -> anyhow::Result<(Vec<PathBuf>, u64)> {
    let mut files = Vec::new();
    for path in paths {
        if path == Path::new("-") {
            files.push(path.clone());
        } else {
            files.extend(walk::files(path, walk::is_history)?);
        }
    }
    let sizes = files.iter().flat_map(|file| file.metadata());
    let bytes = sizes.map(|file| file.len()).sum();
    Ok((files, bytes))
}

impl Feed {
    /// Starts reading. The thread ends when the files do, or when the receiver is dropped.
    pub fn start(self) -> (Receiver<Vec<Past>>, JoinHandle<anyhow::Result<Intake>>) {
        let (sender, receiver) = mpsc::sync_channel(2);
        let read = move || {
            let mut intake = Intake::default();
            let mut batch = Batch {
                sender,
                events: Vec::new(),
                bytes: 0,
            };
            for path in &self.files {
                self.read(path, &mut batch, &mut intake)
                    .with_context(|| format!("cannot read {}", path.display()))?;
            }
            batch.send()?;
            Ok(intake)
        };
        (receiver, thread::spawn(read))
    }

    fn read(&self, path: &Path, batch: &mut Batch, intake: &mut Intake) -> anyhow::Result<()> {
        let source: Box<dyn Read> = match path.to_str() {
            Some("-") => Box::new(io::stdin()),
            _ => Box::new(File::open(path)?),
        };
        let mut lines = Lines::new(self.progress.wrap_read(source));
        let mut parser = Parser::new(path, self.with_outputs);
        let is_recent = |past: &Past| self.since.is_none() || past.time >= self.since;
        intake.files += 1;
        while let Some((number, line)) = lines.next(false)? {
            intake.lines += 1;
            match parser.parse(line, number) {
                Ok(events) if events.is_empty() => {}
                Ok(events) => batch.add(events.into_iter().filter(is_recent), line.len())?,
                Err(flaw) => intake.skip(flaw, path, number),
            }
        }
        Ok(())
    }
}

/// The events that have been read and not yet sent.
struct Batch {
    sender: SyncSender<Vec<Past>>,
    events: Vec<Past>,
    bytes: usize,
}

impl Batch {
    fn add(&mut self, events: impl Iterator<Item = Past>, bytes: usize) -> anyhow::Result<()> {
        self.events.extend(events);
        self.bytes += bytes;
        if self.events.len() >= BATCH_EVENTS || self.bytes >= BATCH_BYTES {
            self.send()?;
        }
        Ok(())
    }

    fn send(&mut self) -> anyhow::Result<()> {
        self.bytes = 0;
        Ok(self.sender.send(std::mem::take(&mut self.events))?)
    }
}

impl Intake {
    fn skip(&mut self, flaw: Flaw, path: &Path, line: u64) {
        match flaw {
            Flaw::Torn => self.torn += 1,
            Flaw::Unknown => self.unknown += 1,
        }
        if self.first_skipped.len() < MOST_PLACES {
            self.first_skipped
                .push(format!("{}:{line}", path.display()));
        }
    }
}
