//! Windows, where the user's profile folders are private by their access lists.

use std::ffi::OsString;
use std::fs::{self, File, Metadata};
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};
use std::time::SystemTime;

use crate::Folders;

pub(crate) fn system_folder() -> PathBuf {
    PathBuf::from(r"C:\ProgramData\tenter")
}

pub(crate) fn open_without_blocking(path: &Path) -> io::Result<File> {
    File::open(path)
}

pub(crate) fn open_private_for_append(path: &Path) -> io::Result<File> {
    // Only a file that is open for reading or writing can be locked.
    File::options()
        .create(true)
        .read(true)
        .append(true)
        .open(path)
}

/// A new file inherits its folder's access list.
pub(crate) fn let_all_read(_file: &File) -> io::Result<()> {
    Ok(())
}

/// So does a new folder.
pub(crate) fn let_all_enter(_folder: &Path) -> io::Result<()> {
    Ok(())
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

pub(crate) fn is_executable(file: &Metadata) -> bool {
    file.is_file()
}

/// The variables, beside `PATH`, without which programs do not work.
pub(crate) fn program_environment(folders: &Folders) -> Vec<(&'static str, OsString)> {
    let system = std::env::var_os("SystemRoot").map(|value| ("SystemRoot", value));
    let places = [
        ("USERPROFILE", folders.home.clone().into()),
        ("TEMP", folders.temp.clone().into()),
    ];
    places.into_iter().chain(system).collect()
}

pub(crate) fn lead_process_group(_command: &mut Command) {}

/// Kills a process and all that it started.
pub fn end_process_group(leader: u32) {
    let leader = leader.to_string();
    // It fails only if all of them have ended.
    let _ = Command::new("taskkill")
        .args(["/F", "/T", "/PID", &leader])
        .output();
}

/// The status as a shell reports it.
pub fn exit_code(status: ExitStatus) -> i32 {
    status.code().unwrap_or(-1)
}

/// Handles are bounded only by memory here.
pub(crate) fn most_open_files() -> usize {
    1 << 16
}
