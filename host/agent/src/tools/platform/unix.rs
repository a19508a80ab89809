use std::fs::File;
use std::io;
use std::path::Path;

use cap_std::fs::MetadataExt;
use rustix::fs::{Mode, OFlags};

/// Makes the child lead a process group, and takes the terminal away, so no prompt can hang it.
pub fn detach(command: &mut tokio::process::Command) {
    // SAFETY: `setsid` is async-signal-safe, and the closure touches no memory.
    unsafe { command.pre_exec(|| Ok(rustix::process::setsid().map(drop)?)) };
}

pub fn copy_owner(from: &cap_std::fs::Metadata, to: &cap_std::fs::File) {
    // Only root may give a file away; anyone else may at most keep its group.
    let _ = std::os::unix::fs::fchown(to, Some(from.uid()), Some(from.gid()))
        .or_else(|_| std::os::unix::fs::fchown(to, None, Some(from.gid())));
}

/// Opens a file that a walk found, even if a link or a pipe has taken its place since.
pub fn open_found(path: &Path) -> io::Result<File> {
    let flags = OFlags::RDONLY | OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::CLOEXEC;
    Ok(rustix::fs::open(path, flags, Mode::empty())?.into())
}
