//! Remembers which build each file is, so that an unchanged file is never read, and which build
//! was last good, so that it can go on serving when a bad one replaces it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::{fs, thread};

use serde::{Deserialize, Serialize};

use super::entry::{Entry, Item, TermsOf, examine};
use crate::builds::{Builds, Needs, toolchain};
use crate::support::lock;
use crate::{Folders, files};

/// The entries of one plugins folder.
pub(super) struct Index {
    file: PathBuf,
    record: Record,
}

#[derive(Default, Serialize, Deserialize)]
struct Record {
    toolchain: String,
    entries: BTreeMap<String, Entry>,
}

impl Index {
    pub(super) fn open(folders: &Folders, location: &Path) -> Index {
        let file = folders.cache.join("index").join(files::name_for(location));
        // An index that is lost or damaged is simply made again.
        let stored = fs::read(&file)
            .ok()
            .and_then(|json| serde_json::from_slice(&json).ok());
        let mut record: Record = stored.unwrap_or_default();
        if record.toolchain != toolchain() {
            record.toolchain = toolchain();
            record
                .entries
                .values_mut()
                .for_each(|entry| entry.stamp = None);
        }
        Index { file, record }
    }

    /// The entry for each item, examining those that are new or changed. Items not asked for are forgotten.
    pub(super) fn look_up(
        &mut self,
        builds: &Builds,
        items: &[(String, Item)],
        terms_of: TermsOf<'_>,
    ) -> Vec<Entry> {
        let known = &mut self.record.entries;
        let stale: Vec<_> = items
            .iter()
            .filter(|(key, item)| !known.get(key).is_some_and(|entry| entry.describes(item)))
            .collect();
        let examined = in_parallel(&stale, |(key, item)| {
            let last_good = known.get(key).and_then(|entry| entry.good.clone());
            (key.clone(), examine(builds, item, last_good, terms_of))
        });
        let mut changed = false;
        for (key, entry) in examined {
            changed |= known.insert(key, entry.clone()) != Some(entry);
        }
        if known.len() > items.len() {
            known.retain(|key, _| items.iter().any(|(wanted, _)| wanted == key));
            changed = true;
        }
        let entries = items.iter().map(|(key, _)| known[key].clone()).collect();
        if changed && let Ok(json) = serde_json::to_vec(&self.record) {
            // Without it the next process only has more to do.
            let _ = files::publish(&self.file, &json, |_| Ok(()));
            // What a failed sweep leaves only takes up room.
            let _ = self
                .file
                .parent()
                .map(|indexes| builds.sweep(indexes, Record::needs));
        }
        entries
    }
}

impl Record {
    fn needs(json: &[u8]) -> Option<Needs> {
        let Record { entries, .. } = serde_json::from_slice(json).ok()?;
        let good = entries.values().filter_map(|entry| entry.good.as_ref());
        Some(Needs {
            digests: good.map(|build| build.digest.to_string()).collect(),
            is_only_record: entries
                .values()
                .any(|entry| entry.good.is_some() && entry.rejection.is_some()),
        })
    }
}

/// Maps `work` over `items` on a thread for each core, in no particular order.
fn in_parallel<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    if items.len() < 2 {
        return items.iter().map(work).collect();
    }
    let queue = Mutex::new(items.iter());
    let next = || lock(&queue).next();
    let threads = thread::available_parallelism()
        .map_or(1, usize::from)
        .min(items.len());
    thread::scope(|scope| {
        let workers: Vec<_> = (0..threads)
            .map(|_| scope.spawn(|| std::iter::from_fn(next).map(&work).collect::<Vec<R>>()))
            .collect();
        workers
            .into_iter()
            .flat_map(|worker| {
                worker
                    .join()
                    .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            })
            .collect()
    })
}
