//! Remembers which build each file is, so that an unchanged file is never read, and which build
//! was last good, so that it can go on serving when a bad one replaces it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};
use std::{fs, thread};

use serde::{Deserialize, Serialize};
use tenter_policy::{Manifest, Terms};

use super::survey::{Sighting, Stamp};
use crate::builds::{BuildError, Builds, Job, MAX_PLUGIN_BYTES, Needs, Origin, toolchain};
use crate::{BundledPlugin, Folders, files};

/// A bad file that changed this recently may be a copy in progress, and is given time to finish.
const COPY_PAUSE: Duration = Duration::from_millis(400);
const LONGEST_COPY: Duration = Duration::from_secs(10);

/// A component that passed every check.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Build {
    pub(super) digest: Arc<str>,
    pub(super) manifest: Arc<Manifest>,
}

impl Build {
    /// Checks the settings against it and runs its `init`. Returns the job whose code then serves.
    pub(super) fn configure(
        &self,
        builds: &Builds,
        origin: &Origin,
        terms: &Terms,
    ) -> Result<Job, BuildError> {
        let mut job = Job {
            digest: self.digest.to_string(),
            settings: None,
        };
        let requires_settings = self
            .manifest
            .settings
            .as_ref()
            .is_some_and(|schema| schema.get("required").is_some());
        if terms.enabled && (self.manifest.init || requires_settings || !terms.settings.is_empty())
        {
            job.settings = Some(terms.settings.clone());
            let configured = builds.prepare(&job, origin, None)?;
            let has_snapshot = self.manifest.init && !configured.init;
            job.settings.take_if(|_| !has_snapshot);
        }
        Ok(job)
    }
}

/// Gives the terms under which the plugin of a name would run.
pub(super) type TermsOf<'a> = &'a (dyn Fn(&str) -> Terms + Sync);

/// What is known of one file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Entry {
    /// The identity of the file that was examined. Without one it is examined again.
    stamp: Option<Stamp>,
    /// The last good build at this path.
    pub(super) good: Option<Build>,
    /// Why the file as it is now was rejected.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) rejection: Option<String>,
}

/// Something to look up, under a key that is unique in its index.
pub(super) enum Item {
    Bundled(BundledPlugin),
    File(Sighting),
}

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

impl Entry {
    /// Whether looking again at the same file could give another result.
    pub(super) fn is_final(&self) -> bool {
        self.stamp.is_some() || self.rejection.is_none()
    }

    fn describes(&self, item: &Item) -> bool {
        match item {
            Item::Bundled(plugin) => self
                .good
                .as_ref()
                .is_some_and(|build| *build.digest == *plugin.digest),
            Item::File(file) => self.stamp.is_some() && self.stamp == file.stamp,
        }
    }
}

fn examine(builds: &Builds, item: &Item, last_good: Option<Build>, terms_of: TermsOf<'_>) -> Entry {
    let (stamp, outcome, last_good) = match item {
        Item::Bundled(plugin) => (
            None,
            build(
                builds,
                plugin.digest,
                &Origin::Bundled(plugin.wasm),
                plugin.wasm,
            ),
            None,
        ),
        Item::File(file) => {
            let (stamp, outcome) = examine_file(builds, &file.path);
            let origin = Origin::File(file.path.clone());
            let configure =
                |build: &Build| build.configure(builds, &origin, &terms_of(&build.manifest.name));
            let outcome = outcome.and_then(|build| {
                match last_good.as_ref().map(|last| (last, configure(&build))) {
                    // No lasting refusal, since other settings may suit it.
                    Some((last, Err(why))) if configure(last).is_ok() => {
                        Err(BuildError::Unavailable(format!(
                            "it does not start with today's settings ({why})"
                        )))
                    }
                    _ => Ok(build),
                }
            });
            (stamp, outcome, last_good)
        }
    };
    match outcome {
        Ok(build) => Entry {
            stamp,
            good: Some(build),
            rejection: None,
        },
        Err(BuildError::Refused(why)) => Entry {
            stamp,
            good: last_good,
            rejection: Some(why),
        },
        Err(BuildError::Unavailable(why)) => Entry {
            stamp: None,
            good: last_good,
            rejection: Some(why),
        },
    }
}

fn examine_file(builds: &Builds, path: &Path) -> (Option<Stamp>, Result<Build, BuildError>) {
    let started = Instant::now();
    loop {
        let stamp = Stamp::of(path);
        let settled = stamp.filter(|stamp| stamp.is_settled());
        let outcome = files::read_bounded(path, MAX_PLUGIN_BYTES)
            .map_err(|error| BuildError::Unavailable(format!("it cannot be read ({error})")))
            .and_then(|wasm| {
                build(
                    builds,
                    &files::digest(&wasm),
                    &Origin::File(path.to_owned()),
                    &wasm,
                )
            });
        let still_arriving = || stamp.is_some_and(|stamp| changes_soon(path, stamp));
        if outcome.is_ok() || started.elapsed() > LONGEST_COPY || !still_arriving() {
            return (settled, outcome);
        }
    }
}

fn changes_soon(path: &Path, stamp: Stamp) -> bool {
    while Stamp::of(path) == Some(stamp) {
        if stamp.age() > COPY_PAUSE {
            return false;
        }
        thread::sleep(Duration::from_millis(10));
    }
    true
}

fn build(builds: &Builds, digest: &str, origin: &Origin, wasm: &[u8]) -> Result<Build, BuildError> {
    let manifest = builds.prepare(
        &Job {
            digest: digest.to_owned(),
            settings: None,
        },
        origin,
        Some(wasm),
    )?;
    Ok(Build {
        digest: digest.into(),
        manifest: Arc::new(manifest),
    })
}

/// Maps `work` over `items` on a thread for each core, in no particular order.
fn in_parallel<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    if items.len() < 2 {
        return items.iter().map(work).collect();
    }
    let queue = Mutex::new(items.iter());
    let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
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
