//! The real disk, or the folder that stands for it. Paths are as the guest sees them.

use std::ffi::OsStr;
use std::io;
use std::path::{Component, Path, PathBuf};

use cap_fs_ext::DirExt;
use cap_std::fs::{Dir, Metadata};
use tenter_policy::paths;

use crate::Options;

pub(super) struct Disk {
    root: PathBuf,
}

impl Disk {
    pub(super) fn new(options: &Options) -> Disk {
        Disk {
            root: options
                .stand_ins
                .as_ref()
                .map_or_else(|| "/".into(), |stand_ins| stand_ins.root()),
        }
    }

    pub(super) fn read_link(&self, path: &Path) -> Option<PathBuf> {
        self.root
            .join(names(path).collect::<PathBuf>())
            .read_link()
            .ok()
    }

    /// Where `path` leads.
    pub(super) fn real(&self, path: &Path) -> PathBuf {
        paths::resolve(Path::new("/"), path, &|path| self.read_link(path))
    }

    /// Opens the folder at a real path. A link put on the way since it was checked is an error.
    pub(super) fn folder(&self, path: &Path) -> io::Result<Dir> {
        let root = Dir::open_ambient_dir(&self.root, cap_std::ambient_authority())?;
        names(path).try_fold(root, |folder, name| folder.open_dir_nofollow(name))
    }

    /// The folder that holds a real path, and the name in it.
    pub(super) fn parent<'a>(&self, path: &'a Path) -> io::Result<(Dir, &'a OsStr)> {
        Ok((
            self.folder(path.parent().unwrap_or(path))?,
            path.file_name().unwrap_or(OsStr::new(".")),
        ))
    }

    /// Of what is at a real path; of the link itself, if it is one.
    pub(super) fn metadata(&self, path: &Path) -> io::Result<Metadata> {
        let (parent, name) = self.parent(path)?;
        parent.symlink_metadata(name)
    }
}

fn names(path: &Path) -> impl Iterator<Item = &OsStr> {
    path.components()
        .filter(|component| matches!(component, Component::Normal(_)))
        .map(Component::as_os_str)
}
