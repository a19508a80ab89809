//! Finds the files that a command's arguments stand for.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use tenter_runtime::Error;
use walkdir::WalkDir;

/// `root` if it is no folder, or else the files under it that fit, in order. A file counts once,
/// however many links lead to it.
pub fn files(root: &Path, fits: fn(&Path) -> bool) -> Result<Vec<PathBuf>, Error> {
    if !root.metadata().map_err(Error::io("read", root))?.is_dir() {
        return Ok(vec![root.to_owned()]);
    }
    let mut found = Vec::new();
    for entry in WalkDir::new(root).follow_links(true).sort_by_file_name() {
        match entry {
            Ok(entry) if entry.file_type().is_file() && fits(entry.path()) => {
                found.push(entry.into_path());
            }
            Ok(_) => {}
            Err(error) => {
                // An editor's lock is a link to nowhere, and a loop leads to nothing new.
                let path = error.path().unwrap_or(root).to_owned();
                let cause = error.into_io_error();
                if let Some(cause) = cause.filter(|_| fits(&path) || path.is_dir()) {
                    return Err(Error::io("read", &path)(cause));
                }
            }
        }
    }
    let mut seen = HashSet::new();
    found.retain(|file| seen.insert(file.canonicalize().unwrap_or_else(|_| file.clone())));
    Ok(found)
}

/// Whether a file in a folder is taken for a transcript or a log.
pub fn is_history(path: &Path) -> bool {
    path.extension().is_some_and(|end| end == "jsonl") && path.exists()
}
