//! Tells the person once what has changed among the plugins, however many processes see it.

use std::fs;
use std::path::{Path, PathBuf};

use tenter_runtime::{Announced, Notice, Options, Roster, files};

/// What the person has not been told of `roster`, which then counts as told.
pub(crate) fn take(options: &Options, roster: &Roster) -> Vec<Notice> {
    let path = record_path(options);
    if catch_up(&path, roster).is_none() {
        return Vec::new();
    }
    // If nothing can be stored, the person is told again, which is better than never.
    let _lock = files::lock(&path.with_extension("lock"));
    let Some((announced, notices)) = catch_up(&path, roster) else {
        return Vec::new();
    };
    if let Ok(json) = serde_json::to_vec(&announced) {
        let _ = files::write_atomically(&path, &json);
    }
    notices
}

/// The new record and the notices that lead to it, unless the stored one is up to date.
fn catch_up(path: &Path, roster: &Roster) -> Option<(Announced, Vec<Notice>)> {
    let stored: Option<Announced> = fs::read(path)
        .ok()
        .and_then(|json| serde_json::from_slice(&json).ok());
    let mut announced = stored
        .clone()
        .unwrap_or_else(|| Announced::knowing_plugins_of(roster));
    let notices = announced.catch_up(roster);
    (stored.as_ref() != Some(&announced)).then_some((announced, notices))
}

/// One record for each project and set of `--plugins`, since each has a roster of its own.
fn record_path(options: &Options) -> PathBuf {
    let mut key = options.project.clone().into_os_string();
    for path in &options.plugins {
        key.extend(["\0".as_ref(), path.as_os_str()]);
    }
    let name = files::name_for(Path::new(&key));
    options.folders.state.join("announced").join(name)
}
