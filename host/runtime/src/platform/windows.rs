//! Windows, where the user's profile folders are private by their access lists.

use std::fs::{self, File, Metadata};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

pub(crate) fn system_folder() -> PathBuf {
    PathBuf::from(r"C:\ProgramData\tenter")
}

pub(crate) fn open_without_blocking(path: &Path) -> io::Result<File> {
    File::open(path)
}

pub(crate) fn create_private_folder(path: &Path) -> io::Result<()> {
    fs::create_dir_all(path)
}

pub(crate) fn is_private(_folder: &Metadata) -> bool {
    true
}

pub(crate) fn is_shared(_folder: &Metadata) -> bool {
    false
}

/// The stable library offers no file index; a replaced file at least has another creation time.
pub(crate) fn file_id(file: &Metadata) -> u64 {
    std::os::windows::fs::MetadataExt::creation_time(file)
}

pub(crate) fn changed_at(file: &Metadata) -> SystemTime {
    file.modified().unwrap_or(SystemTime::UNIX_EPOCH)
}

/// Only the deadline bounds a compilation here.
pub(crate) fn limit_memory(_bytes: u64) {}
