//! Reloads in the background when a plugin, a configuration or the trust in them changes.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::{Duration, Instant};

use notify::{EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _};

use crate::loading::Survey;
use crate::{Error, Host};

/// A save or a copy is several events. They count as one until this much quiet follows.
const QUIET: Duration = Duration::from_millis(10);
const LONGEST_BURST: Duration = Duration::from_millis(100);

/// Keeps a host up to date until it is dropped.
#[must_use = "reloading stops when the watcher is dropped"]
pub struct Watcher(Sender<Signal>);

enum Signal {
    Change,
    Stop,
}

impl Host {
    /// Starts reloading in the background. [`subscribe`](Self::subscribe) sees each result.
    pub fn watch(&self) -> Result<Watcher, Error> {
        let (sender, receiver) = mpsc::channel();
        let changes = sender.clone();
        // Without the mask, each file that anyone opens in a watched folder would wake a thread.
        let config = notify::Config::default().with_event_kinds(EventKindMask::CORE);
        let on_event = move |event: notify::Result<notify::Event>| {
            // An error may stand for lost events. Reading a file, as a reload does, changes nothing.
            if !event.is_ok_and(|event| event.kind.is_access()) {
                let _ = changes.send(Signal::Change);
            }
        };
        let watcher = RecommendedWatcher::new(on_event, config)?;
        let host = self.clone();
        let builder = thread::Builder::new().name("tenter-reload".to_owned());
        builder
            .spawn(move || keep_current(&host, watcher, &receiver))
            .map_err(notify::Error::io)?;
        Ok(Watcher(sender))
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        let _ = self.0.send(Signal::Stop);
    }
}

fn keep_current(host: &Host, mut watcher: RecommendedWatcher, signals: &Receiver<Signal>) {
    let mut watched = BTreeSet::new();
    loop {
        // Watch first and look afterwards, so that nothing falls between the two.
        let complete = watch_all(host, &mut watcher, &mut watched);
        host.reload();
        if !wait_for_change(signals, complete) {
            return;
        }
    }
}

/// Watches the folders that matter now. Returns false if the system refused one, as it does when
/// the user's watches run out.
fn watch_all(
    host: &Host,
    watcher: &mut RecommendedWatcher,
    watched: &mut BTreeSet<PathBuf>,
) -> bool {
    // Files are replaced by rename, so their folders are watched. One that does not exist yet is
    // waited for in the nearest that does.
    let wanted = || -> BTreeSet<PathBuf> {
        let nearest = |path: &Path| {
            path.ancestors()
                .find(|folder| folder.is_dir())
                .map(Path::to_owned)
        };
        Survey::take(host.options())
            .places()
            .filter_map(|path| nearest(&path))
            .collect()
    };
    let folders = wanted();
    for gone in watched.difference(&folders) {
        let _ = watcher.unwatch(gone);
    }
    // All are watched again, since a folder may have been deleted and made anew under its name.
    let refused = folders
        .iter()
        .filter(|folder| watcher.watch(folder, RecursiveMode::NonRecursive).is_err())
        .count();
    *watched = folders;
    // `mkdir -p` can outrun the watches.
    if *watched == wanted() {
        refused == 0
    } else {
        watch_all(host, watcher, watched)
    }
}

/// Returns false when it is time to stop. With incomplete watches, it also returns every second.
fn wait_for_change(signals: &Receiver<Signal>, complete: bool) -> bool {
    let mut patience = if complete {
        Duration::MAX
    } else {
        Duration::from_secs(1)
    };
    let mut burst_start = None;
    loop {
        match signals.recv_timeout(patience) {
            Ok(Signal::Change)
                if burst_start.get_or_insert_with(Instant::now).elapsed() < LONGEST_BURST =>
            {
                patience = QUIET
            }
            Ok(Signal::Change) | Err(mpsc::RecvTimeoutError::Timeout) => return true,
            Ok(Signal::Stop) | Err(mpsc::RecvTimeoutError::Disconnected) => return false,
        }
    }
}
