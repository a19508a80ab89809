//! Opens exactly the path that was approved: a link that has appeared in it since is an error.

use std::ffi::OsStr;
use std::io::{self, ErrorKind, Write};
use std::path::{Component, Path, PathBuf};

use cap_fs_ext::{DirExt, FollowSymlinks, OpenOptionsFollowExt, OpenOptionsSyncExt};
use cap_std::fs::{Dir, File, OpenOptions};

/// Opens a folder whose absolute path has no links in it.
pub(super) fn open_folder(real: &Path, create: bool) -> io::Result<Dir> {
    let is_name = |part: &Component| matches!(part, Component::Normal(_));
    let root: PathBuf = real.components().take_while(|p| !is_name(p)).collect();
    let mut folder = Dir::open_ambient_dir(root, cap_std::ambient_authority())?;
    for name in real.components().filter(is_name) {
        folder = match folder.open_dir_nofollow(name) {
            Err(error) if create && error.kind() == ErrorKind::NotFound => {
                folder.create_dir_all(name)?;
                folder.open_dir_nofollow(name)?
            }
            opened => opened?,
        };
    }
    Ok(folder)
}

/// Opens a regular file for reading, and gives its size.
pub(super) fn open_file(real: &Path) -> io::Result<(File, u64)> {
    let (folder, name) = split(real)?;
    let folder = open_folder(folder, false)?;
    // Before, since merely opening a device can act on it; and after, since it may have changed.
    require_file(&folder.symlink_metadata(name)?)?;
    let mut options = OpenOptions::new();
    options.read(true).follow(FollowSymlinks::No).nonblock(true);
    let file = folder.open_with(name, &options)?;
    let metadata = file.metadata()?;
    require_file(&metadata)?;
    Ok((file, metadata.len()))
}

/// Replaces or makes a file in one step. Its mode and, if possible, its owner stay.
pub(super) fn write_file(real: &Path, content: &[u8]) -> io::Result<()> {
    let (folder, name) = split(real)?;
    let folder = open_folder(folder, true)?;
    let mut draft = cap_tempfile::TempFile::new(&folder)?;
    match folder.symlink_metadata(name) {
        Ok(old) => {
            require_file(&old)?;
            if old.permissions().readonly() {
                return Err(io::Error::other("it is marked read-only"));
            }
            super::platform::copy_owner(&old, draft.as_file());
            draft.as_file().set_permissions(old.permissions())?;
        }
        Err(error) if error.kind() == ErrorKind::NotFound => {}
        Err(error) => return Err(error),
    }
    draft.write_all(content)?;
    draft.as_file().sync_data()?;
    draft.replace(name)
}

fn split(real: &Path) -> io::Result<(&Path, &OsStr)> {
    let parts = real.parent().zip(real.file_name());
    parts.ok_or_else(|| ErrorKind::IsADirectory.into())
}

fn require_file(metadata: &cap_std::fs::Metadata) -> io::Result<()> {
    let problem = match metadata.file_type() {
        kind if kind.is_file() => return Ok(()),
        kind if kind.is_dir() => "it is a directory; Glob lists what is in one",
        kind if kind.is_symlink() => "it is a link that loops, or that appeared after approval",
        _ => "it is a pipe, a socket or a device, and not a regular file",
    };
    Err(io::Error::other(problem))
}
