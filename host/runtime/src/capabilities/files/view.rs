//! Finds, checks and opens the paths that a guest names.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use cap_fs_ext::{FollowSymlinks, MetadataExt, OpenOptionsFollowExt, OpenOptionsSyncExt};
use cap_std::fs::{File, Metadata, OpenOptions};
use tenter_policy::{FileAccess, FileRules, Refusal};
use wasmtime_wasi::p2::FsResult;
use wasmtime_wasi::p2::bindings::filesystem::types::{
    DescriptorFlags, DescriptorType, DirectoryEntry, ErrorCode, OpenFlags,
};

use super::allowance::Quota;
use super::disk::Disk;
use super::{MAX_LISTED, landmarks};
use crate::Options;
use crate::capabilities::Refusals;
use crate::files::MAX_PATH_BYTES;
use crate::sandbox::{Charter, Failure};

/// The disk as one plugin may see it. Its methods block.
pub(super) struct View {
    pub(super) disk: Disk,
    charter: Arc<Charter>,
    options: Arc<Options>,
    refusals: Refusals,
    pub(super) quota: Quota,
    /// Made on first use: some languages ask for `/` at start-up, and never open anything.
    rules: OnceLock<FileRules>,
}

/// A path as the guest gives it.
pub(super) struct Request {
    pub(super) folder: PathBuf,
    pub(super) path: String,
    /// Whether a link at its very end is followed.
    pub(super) follow: bool,
}

/// Where a request leads.
pub(super) struct Target {
    pub(super) path: PathBuf,
    /// The link that led there, or `path` again.
    named: PathBuf,
}

pub(super) enum Opened {
    Folder(PathBuf),
    File { file: File, writable: bool },
}

impl Target {
    pub(super) fn at(path: PathBuf) -> Target {
        Target {
            named: path.clone(),
            path,
        }
    }
}

impl View {
    pub(super) fn new(charter: Arc<Charter>, options: Arc<Options>, refusals: Refusals) -> View {
        View {
            disk: Disk::new(&options),
            quota: Quota::new(charter.terms.limits),
            charter,
            options,
            refusals,
            rules: OnceLock::new(),
        }
    }

    pub(super) fn stat(&self, request: &Request) -> FsResult<Metadata> {
        let target = self.locate(request)?;
        let metadata = self.disk.metadata(&target.path);
        let kind = metadata
            .as_ref()
            .map_or(DescriptorType::Unknown, |metadata| {
                kind_of(metadata.file_type())
            });
        self.check_visible(&target, kind)
            .map_err(|refusal| self.refuse("read", &target.path, &refusal))?;
        Ok(metadata?)
    }

    pub(super) fn read_link(&self, request: &Request) -> FsResult<String> {
        self.stat(request)?;
        let target = self
            .disk
            .read_link(&self.locate(request)?.path)
            .ok_or(ErrorCode::Invalid)?;
        Ok(target
            .into_os_string()
            .into_string()
            .or(Err(ErrorCode::IllegalByteSequence))?)
    }

    /// What the plugin may see in a folder, by name.
    pub(super) fn list(&self, folder: &Path, room: usize) -> FsResult<Vec<DirectoryEntry>> {
        self.permit(&Target::at(folder.to_owned()), FileAccess::Browse)?;
        let mut visible = Vec::new();
        for (count, entry) in self.disk.folder(folder)?.entries()?.enumerate() {
            if count >= room {
                return Err(Failure::Other(format!(
                    "it listed more than {MAX_LISTED} files at once"
                ))
                .into());
            }
            let entry = entry?;
            let type_ = kind_of(entry.file_type()?);
            if let Ok(name) = entry.file_name().into_string()
                && type_ != DescriptorType::Unknown
                && self
                    .check_visible(&Target::at(folder.join(&name)), type_)
                    .is_ok()
            {
                visible.push(DirectoryEntry { type_, name });
            }
        }
        visible.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(visible)
    }

    pub(super) fn open(
        &self,
        request: &Request,
        how: OpenFlags,
        flags: DescriptorFlags,
    ) -> FsResult<Opened> {
        let target = self.locate(request)?;
        let writable = flags.contains(DescriptorFlags::WRITE)
            || how.contains(OpenFlags::CREATE)
            || how.contains(OpenFlags::TRUNCATE);
        let existing = self.disk.metadata(&target.path);
        if !writable && existing.as_ref().is_ok_and(Metadata::is_dir) {
            self.permit(&target, FileAccess::Browse)?;
            return Ok(Opened::Folder(target.path));
        }
        self.permit(
            &target,
            if writable {
                FileAccess::Write
            } else {
                FileAccess::Read
            },
        )?;
        match existing {
            Ok(_) if how.contains(OpenFlags::CREATE | OpenFlags::EXCLUSIVE) => {
                return Err(ErrorCode::Exist.into());
            }
            Ok(metadata) if metadata.is_dir() => return Err(ErrorCode::IsDirectory.into()),
            Ok(metadata) if metadata.is_symlink() => return Err(ErrorCode::Loop.into()),
            Ok(_) if how.contains(OpenFlags::DIRECTORY) => {
                return Err(ErrorCode::NotDirectory.into());
            }
            // Merely opening a device can have an effect.
            Ok(metadata) => self.require_ordinary(&target.path, &metadata, writable)?,
            Err(_) if how.contains(OpenFlags::CREATE) => self.quota.create()?,
            Err(error) => return Err(error.into()),
        }
        let mut options = OpenOptions::new();
        options
            .read(true)
            .write(writable)
            .follow(FollowSymlinks::No)
            .nonblock(true);
        options
            .create(how.contains(OpenFlags::CREATE))
            .create_new(how.contains(OpenFlags::CREATE | OpenFlags::EXCLUSIVE));
        let (parent, name) = self.disk.parent(&target.path)?;
        let file = parent.open_with(name, &options)?;
        // Another process may have swapped it meanwhile.
        self.require_ordinary(&target.path, &file.metadata()?, writable)?;
        if how.contains(OpenFlags::TRUNCATE) {
            file.set_len(0)?;
        }
        Ok(Opened::File { file, writable })
    }

    fn require_ordinary(&self, path: &Path, metadata: &Metadata, writing: bool) -> FsResult<()> {
        if !metadata.is_file() {
            Err(self.refuse(
                "open",
                path,
                &Refusal::Never("it is a pipe, a socket or a device"),
            ))
        } else if writing && metadata.nlink() > 1 {
            Err(self.refuse(
                "change",
                path,
                &Refusal::Never("it has hard links, so another file would change too"),
            ))
        } else {
            Ok(())
        }
    }

    pub(super) fn locate(
        &self,
        Request {
            folder,
            path,
            follow,
        }: &Request,
    ) -> FsResult<Target> {
        let whole = folder.join(path);
        if whole.as_os_str().len() > MAX_PATH_BYTES {
            return Err(ErrorCode::NameTooLong.into());
        }
        let named = match (whole.parent(), whole.file_name()) {
            (Some(parent), Some(name)) => self.disk.real(parent).join(name),
            _ => self.disk.real(&whole),
        };
        let leads_on = *follow && self.disk.read_link(&named).is_some();
        Ok(Target {
            path: if leads_on {
                self.disk.real(&named)
            } else {
                named.clone()
            },
            named,
        })
    }

    /// A link is visible if either it or what it leads to is.
    fn check_visible(&self, target: &Target, kind: DescriptorType) -> Result<(), Refusal> {
        let check = |path: &Path, is_folder: bool| {
            self.rules().check(
                path,
                &target.named,
                if is_folder {
                    FileAccess::Browse
                } else {
                    FileAccess::Read
                },
            )
        };
        check(&target.path, kind == DescriptorType::Directory).or_else(|refusal| {
            if kind != DescriptorType::SymbolicLink {
                return Err(refusal);
            }
            let real = self.disk.real(&target.path);
            check(
                &real,
                self.disk
                    .metadata(&real)
                    .is_ok_and(|metadata| metadata.is_dir()),
            )
            .or(Err(refusal))
        })
    }

    pub(super) fn permit(&self, target: &Target, access: FileAccess) -> FsResult<()> {
        let verb = match access {
            FileAccess::Browse | FileAccess::Read => "read",
            FileAccess::MakeFolder | FileAccess::Write => "change",
        };
        self.rules()
            .check(&target.path, &target.named, access)
            .map_err(|refusal| self.refuse(verb, &target.path, &refusal))
    }

    /// Never "not found", which a guard could take for "nothing to object to".
    pub(super) fn refuse(
        &self,
        verb: &str,
        path: &Path,
        refusal: &Refusal,
    ) -> wasmtime_wasi::p2::FsError {
        let mut deed = format!("{verb} {}", path.display());
        let is_usual =
            path.starts_with(&self.options.project) || path.starts_with(&self.options.folders.home);
        // The guest's own library has made the path absolute, so the slip cannot be told for sure.
        if matches!(refusal, Refusal::NotWanted(..)) && !is_usual {
            deed += " (a relative path starts at /, not in the project)";
        }
        self.refusals.note(deed, refusal);
        ErrorCode::Access.into()
    }

    fn rules(&self) -> &FileRules {
        self.rules
            .get_or_init(|| landmarks::rules(&self.disk, &self.charter, &self.options))
    }
}

/// Ends the call, where an error code would let it go on.
impl From<Failure> for wasmtime_wasi::p2::FsError {
    fn from(failure: Failure) -> Self {
        Self::trap(failure)
    }
}

pub(super) fn kind_of(file_type: cap_std::fs::FileType) -> DescriptorType {
    if file_type.is_dir() {
        DescriptorType::Directory
    } else if file_type.is_symlink() {
        DescriptorType::SymbolicLink
    } else if file_type.is_file() {
        DescriptorType::RegularFile
    } else {
        DescriptorType::Unknown
    }
}
