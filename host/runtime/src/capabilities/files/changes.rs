//! Creates, moves and deletes.

use std::path::{Path, PathBuf};

use cap_fs_ext::{DirExt, SystemTimeSpec};
use tenter_policy::{FileAccess, Refusal};
use wasmtime_wasi::p2::FsResult;

use super::MAX_LISTED;
use super::view::{Request, Target, View};

/// Other programs follow links wherever they lead, and a relative one leads elsewhere once moved.
pub(super) const NO_LINKS: Refusal = Refusal::Never("no plugin can make or move a link");

impl View {
    pub(super) fn make_folder(&self, request: &Request) -> FsResult<()> {
        let path = self.permitted(request, FileAccess::MakeFolder)?;
        if self.disk.metadata(&path).is_err() {
            self.quota.create()?;
        }
        let (parent, name) = self.disk.parent(&path)?;
        Ok(parent.create_dir(name)?)
    }

    pub(super) fn remove_folder(&self, request: &Request) -> FsResult<()> {
        let path = self.permitted(request, FileAccess::Write)?;
        let (parent, name) = self.disk.parent(&path)?;
        Ok(parent.remove_dir(name)?)
    }

    pub(super) fn remove_file(&self, request: &Request) -> FsResult<()> {
        let path = self.permitted(request, FileAccess::Write)?;
        let (parent, name) = self.disk.parent(&path)?;
        Ok(parent.remove_file_or_symlink(name)?)
    }

    pub(super) fn set_times(
        &self,
        request: &Request,
        accessed: Option<SystemTimeSpec>,
        modified: Option<SystemTimeSpec>,
    ) -> FsResult<()> {
        let path = self.permitted(request, FileAccess::Write)?;
        let (parent, name) = self.disk.parent(&path)?;
        Ok(DirExt::set_symlink_times(
            &parent, name, accessed, modified,
        )?)
    }

    pub(super) fn rename(&self, from: &Request, to: &Request) -> FsResult<()> {
        let (from, to) = (self.locate(from)?.path, self.locate(to)?.path);
        self.check_move(&from, &to)?;
        let ((old_parent, old_name), (new_parent, new_name)) =
            (self.disk.parent(&from)?, self.disk.parent(&to)?);
        Ok(old_parent.rename(old_name, &new_parent, new_name)?)
    }

    /// Moving a folder renames all that is in it, so both names of each of those must be writable.
    fn check_move(&self, from: &Path, to: &Path) -> FsResult<()> {
        let mut pending = vec![(from.to_owned(), to.to_owned())];
        let mut found = 0;
        while let Some((old, new)) = pending.pop() {
            self.permit(&Target::at(old.clone()), FileAccess::Write)?;
            self.permit(&Target::at(new.clone()), FileAccess::Write)?;
            let metadata = self.disk.metadata(&old)?;
            if metadata.is_symlink() {
                return Err(self.refuse("move", &old, &NO_LINKS));
            }
            if !metadata.is_dir() {
                continue;
            }
            for entry in self.disk.folder(&old)?.entries()? {
                let name = entry?.file_name();
                pending.push((old.join(&name), new.join(&name)));
                found += 1;
                if found > MAX_LISTED {
                    return Err(self.refuse(
                        "move",
                        from,
                        &Refusal::Never("it holds too many files to check"),
                    ));
                }
            }
        }
        Ok(())
    }

    fn permitted(&self, request: &Request, access: FileAccess) -> FsResult<PathBuf> {
        let target = self.locate(request)?;
        self.permit(&target, access)?;
        Ok(target.path)
    }
}
