//! Linux and macOS.

use std::ffi::OsString;
use std::fs::{DirBuilder, File, Metadata};
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};
use std::time::{Duration, SystemTime};

use rustix::process::{
    Pid, Resource, Rlimit, Signal, geteuid, getrlimit, kill_process_group, setrlimit,
};

use crate::Folders;

pub(crate) fn system_folder() -> PathBuf {
    PathBuf::from("/etc/tenter")
}

pub(crate) fn open_without_blocking(path: &Path) -> io::Result<File> {
    File::options()
        .read(true)
        .custom_flags(rustix::fs::OFlags::NONBLOCK.bits().cast_signed())
        .open(path)
}

pub(crate) fn open_private_for_append(path: &Path) -> io::Result<File> {
    File::options()
        .create(true)
        .append(true)
        .mode(0o600)
        .open(path)
}

pub(crate) fn let_all_read(file: &File) -> io::Result<()> {
    file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o644))
}

pub(crate) fn let_all_enter(folder: &Path) -> io::Result<()> {
    std::fs::set_permissions(folder, std::os::unix::fs::PermissionsExt::from_mode(0o755))
}

pub(crate) fn create_private_folder(path: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(path)
}

pub(crate) fn is_private(folder: &Metadata) -> bool {
    folder.uid() == geteuid().as_raw() && folder.mode() & 0o077 == 0
}

/// Whether anybody may put files in the folder, as in `/tmp`.
pub(crate) fn is_shared(folder: &Metadata) -> bool {
    folder.mode() & 0o002 != 0
}

pub(crate) fn file_id(file: &Metadata) -> u64 {
    file.ino()
}

/// When the file last changed in any way. Unlike the modification time, `cp -p` cannot set it.
pub(crate) fn changed_at(file: &Metadata) -> SystemTime {
    SystemTime::UNIX_EPOCH
        + Duration::new(
            file.ctime().max(0).cast_unsigned(),
            file.ctime_nsec() as u32,
        )
}

/// Bounds this process's memory, and spares the user a core dump when it runs out.
pub(crate) fn limit_memory(bytes: u64) {
    // Data, not address space: an instance reserves gigabytes that it never touches.
    for (resource, most) in [(Resource::Data, bytes), (Resource::Core, 0)] {
        let old = getrlimit(resource);
        let current = Some(old.current.map_or(most, |current| current.min(most)));
        // macOS refuses a data limit. The deadline still holds there.
        let _ = setrlimit(resource, Rlimit { current, ..old });
    }
}

pub(crate) fn is_executable(file: &Metadata) -> bool {
    file.is_file() && file.mode() & 0o111 != 0
}

/// The variables, beside `PATH`, without which programs do not work.
pub(crate) fn program_environment(folders: &Folders) -> Vec<(&'static str, OsString)> {
    let language = std::env::var_os("LANG").map(|value| ("LANG", value));
    let places = [
        ("HOME", folders.home.clone().into()),
        ("TMPDIR", folders.temp.clone().into()),
    ];
    places.into_iter().chain(language).collect()
}

pub(crate) fn lead_process_group(command: &mut Command) {
    command.process_group(0);
}

/// Kills a process and all that it started.
pub fn end_process_group(leader: u32) {
    if let Some(leader) = Pid::from_raw(leader.cast_signed()) {
        // It fails only if all of them have ended.
        let _ = kill_process_group(leader, Signal::KILL);
    }
}

/// The status as a shell reports it.
pub fn exit_code(status: ExitStatus) -> i32 {
    status
        .code()
        .unwrap_or_else(|| 128 + status.signal().unwrap_or(0))
}

pub(crate) fn most_open_files() -> usize {
    getrlimit(Resource::Nofile)
        .current
        .map_or(usize::MAX, |most| most as usize)
}
