//! Tells the person once what has changed among the plugins, however many processes see it.

use std::fs;
use std::path::{Path, PathBuf};

use tenter_runtime::{Announced, Notice, Options, Roster, files};

/// What the person has not been told of `roster`, which then counts as told.
pub(crate) fn take(options: &Options, roster: &Roster) -> Vec<Notice> {
    let path = record_path(options);
    let up_to_date = serde_json::to_vec(&Announced::knowing_all_of(roster)).unwrap_or_default();
    if fs::read(&path).is_ok_and(|stored| stored == up_to_date) {
        return Vec::new();
    }
    let _lock = files::lock(&path.with_extension("lock"));
    let stored = fs::read(&path).unwrap_or_default();
    let notices = serde_json::from_slice(&stored)
        .unwrap_or_else(|_| Announced::knowing_plugins_of(roster))
        .catch_up(roster);
    // If nothing can be stored, the person is told again, which is better than never.
    let _ = files::write_atomically(&path, &up_to_date);
    notices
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
