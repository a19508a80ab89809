//! `wasi:filesystem`. Whatever names a path goes through the [`View`]; reading and writing a file
//! that is already open is left to wasmtime.

use std::collections::VecDeque;
use std::io;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use cap_fs_ext::{MetadataExt, SystemTimeSpec};
use cap_std::fs::Metadata;
use wasmtime::component::{HasData, Resource, ResourceTable};
use wasmtime_wasi::filesystem::{Descriptor, File, WasiFilesystemCtx, WasiFilesystemCtxView};
use wasmtime_wasi::p2::bindings::clocks::wall_clock::Datetime;
use wasmtime_wasi::p2::bindings::filesystem::preopens;
use wasmtime_wasi::p2::bindings::filesystem::types::{
    self, Advice, DescriptorFlags, DescriptorStat, DescriptorType, DirectoryEntry,
    DirectoryEntryStream, ErrorCode, HostDescriptor, MetadataHashValue, NewTimestamp, OpenFlags,
    PathFlags,
};
use wasmtime_wasi::p2::{DynInputStream, DynOutputStream, FsError, FsResult};
use wasmtime_wasi::{FsPerms, OpenMode};

use super::allowance::Metered;
use super::changes::NO_LINKS;
use super::view::{Opened, Request, View, kind_of};
use super::{Files, MAX_LISTED};
use crate::sandbox::Guest;

type Fd = Resource<Descriptor>;

/// What the table holds for a folder's descriptor.
struct Folder(PathBuf);

/// What the table holds for a listing.
struct Listing(VecDeque<DirectoryEntry>);

/// Tells the linker which type serves the interface.
pub(crate) struct HasFiles;

impl HasData for HasFiles {
    type Data<'a> = FilesHost<'a>;
}

pub(crate) struct FilesHost<'a> {
    files: &'a mut Files,
    table: &'a mut ResourceTable,
    no_mounts: WasiFilesystemCtx,
}

impl Guest {
    pub(crate) fn files(&mut self) -> FilesHost<'_> {
        let files = self.files.take().unwrap_or_else(|| {
            Files::new(
                self.charter.clone(),
                self.subject.options.clone(),
                self.refusals().clone(),
            )
        });
        FilesHost {
            files: self.files.insert(files),
            table: &mut self.table,
            no_mounts: WasiFilesystemCtx::default(),
        }
    }
}

impl FilesHost<'_> {
    fn stock(&mut self) -> WasiFilesystemCtxView<'_> {
        WasiFilesystemCtxView {
            ctx: &mut self.no_mounts,
            table: self.table,
        }
    }

    fn folder(&self, fd: &Fd) -> Option<PathBuf> {
        self.table
            .get(&retype::<_, Folder>(fd))
            .ok()
            .map(|folder| folder.0.clone())
    }

    fn file(&self, fd: &Fd) -> FsResult<Arc<std::fs::File>> {
        match self.table.get(fd) {
            Ok(Descriptor::File(file)) => Ok(file.file.clone()),
            _ => Err(ErrorCode::IsDirectory.into()),
        }
    }

    /// The stock implementation, for a descriptor that must be a file's.
    fn for_file(&mut self, fd: &Fd) -> FsResult<WasiFilesystemCtxView<'_>> {
        self.file(fd)?;
        Ok(self.stock())
    }

    fn request(&self, fd: &Fd, flags: PathFlags, path: String) -> FsResult<Request> {
        let folder = self.folder(fd).ok_or(ErrorCode::NotDirectory)?;
        Ok(Request {
            folder,
            path,
            follow: flags.contains(PathFlags::SYMLINK_FOLLOW),
        })
    }

    /// Does `work` on another thread, so that a disk that hangs cannot hold off the deadline.
    async fn blocking<T: Send + 'static>(
        &mut self,
        work: impl FnOnce(&View) -> FsResult<T> + Send + 'static,
    ) -> FsResult<T> {
        let view = self.files.view.clone();
        tokio::task::spawn_blocking(move || work(&view))
            .await
            .map_err(FsError::trap)?
    }

    async fn at<T: Send + 'static>(
        &mut self,
        fd: &Fd,
        flags: PathFlags,
        path: String,
        work: impl FnOnce(&View, &Request) -> FsResult<T> + Send + 'static,
    ) -> FsResult<T> {
        let request = self.request(fd, flags, path)?;
        self.blocking(move |view| work(view, &request)).await
    }

    async fn metadata(&mut self, fd: &Fd) -> FsResult<Metadata> {
        match self.file(fd) {
            Ok(file) => {
                self.blocking(move |_| Ok(Metadata::from_file(&file)?))
                    .await
            }
            Err(_) => {
                self.at(fd, PathFlags::empty(), String::new(), View::stat)
                    .await
            }
        }
    }

    /// Counts `bytes`, and the gap up to `offset` if that is past the file's end.
    fn charge(&self, fd: &Fd, offset: u64, bytes: usize) -> FsResult<()> {
        let gap = offset.saturating_sub(self.file(fd)?.metadata()?.len());
        Ok(self
            .files
            .view
            .quota
            .write(gap.saturating_add(bytes as u64))?)
    }

    fn meter(&mut self, stream: Resource<DynOutputStream>) -> FsResult<Resource<DynOutputStream>> {
        let metered: DynOutputStream =
            Box::new(Metered(self.table.delete(stream)?, self.files.view.clone()));
        Ok(self.table.push(metered)?)
    }

    fn refuse_link(&self, fd: &Fd, path: String) -> FsResult<()> {
        let request = self.request(fd, PathFlags::empty(), path)?;
        Err(self
            .files
            .view
            .refuse("create", &request.folder.join(request.path), &NO_LINKS))
    }
}

impl preopens::Host for FilesHost<'_> {
    fn get_directories(&mut self) -> wasmtime::Result<Vec<(Fd, String)>> {
        Ok(vec![(
            retype(&self.table.push(Folder("/".into()))?),
            "/".to_owned(),
        )])
    }
}

impl types::Host for FilesHost<'_> {
    fn convert_error_code(&mut self, error: FsError) -> wasmtime::Result<ErrorCode> {
        error.downcast()
    }

    fn filesystem_error_code(
        &mut self,
        error: Resource<wasmtime::Error>,
    ) -> wasmtime::Result<Option<ErrorCode>> {
        Ok(self
            .table
            .get(&error)?
            .downcast_ref::<io::Error>()
            .map(ErrorCode::from))
    }
}

impl HostDescriptor for FilesHost<'_> {
    async fn open_at(
        &mut self,
        fd: Fd,
        path_flags: PathFlags,
        path: String,
        how: OpenFlags,
        flags: DescriptorFlags,
    ) -> FsResult<Fd> {
        match self
            .at(&fd, path_flags, path, move |view, request| {
                view.open(request, how, flags)
            })
            .await?
        {
            Opened::Folder(path) => Ok(retype(&self.table.push(Folder(path))?)),
            Opened::File { file, writable } => {
                let (permissions, mode) = if writable {
                    (FsPerms::ReadWrite, OpenMode::all())
                } else {
                    (FsPerms::ReadOnly, OpenMode::READ)
                };
                let file = File::new(file.into_std(), permissions, mode, false);
                self.files.descriptors.admit(&file.file)?;
                Ok(self.table.push(Descriptor::File(file))?)
            }
        }
    }

    async fn read_directory(&mut self, fd: Fd) -> FsResult<Resource<DirectoryEntryStream>> {
        let room = MAX_LISTED - self.files.listed;
        let entries = self
            .at(
                &fd,
                PathFlags::empty(),
                String::new(),
                move |view, request| view.list(&request.folder, room),
            )
            .await?;
        self.files.listed += entries.len();
        Ok(retype(&self.table.push(Listing(entries.into()))?))
    }

    async fn stat(&mut self, fd: Fd) -> FsResult<DescriptorStat> {
        self.metadata(&fd).await.map(stat)
    }

    async fn stat_at(
        &mut self,
        fd: Fd,
        flags: PathFlags,
        path: String,
    ) -> FsResult<DescriptorStat> {
        self.at(&fd, flags, path, View::stat).await.map(stat)
    }

    async fn metadata_hash(&mut self, fd: Fd) -> FsResult<MetadataHashValue> {
        self.metadata(&fd).await.map(identity)
    }

    async fn metadata_hash_at(
        &mut self,
        fd: Fd,
        flags: PathFlags,
        path: String,
    ) -> FsResult<MetadataHashValue> {
        self.at(&fd, flags, path, View::stat).await.map(identity)
    }

    async fn is_same_object(&mut self, a: Fd, b: Fd) -> wasmtime::Result<bool> {
        Ok(match (self.metadata(&a).await, self.metadata(&b).await) {
            (Ok(a), Ok(b)) => (a.dev(), a.ino()) == (b.dev(), b.ino()),
            _ => false,
        })
    }

    async fn readlink_at(&mut self, fd: Fd, path: String) -> FsResult<String> {
        self.at(&fd, PathFlags::empty(), path, View::read_link)
            .await
    }

    async fn create_directory_at(&mut self, fd: Fd, path: String) -> FsResult<()> {
        self.at(&fd, PathFlags::empty(), path, View::make_folder)
            .await
    }

    async fn remove_directory_at(&mut self, fd: Fd, path: String) -> FsResult<()> {
        self.at(&fd, PathFlags::empty(), path, View::remove_folder)
            .await
    }

    async fn unlink_file_at(&mut self, fd: Fd, path: String) -> FsResult<()> {
        self.at(&fd, PathFlags::empty(), path, View::remove_file)
            .await
    }

    async fn rename_at(
        &mut self,
        fd: Fd,
        path: String,
        new_fd: Fd,
        new_path: String,
    ) -> FsResult<()> {
        let to = self.request(&new_fd, PathFlags::empty(), new_path)?;
        self.at(&fd, PathFlags::empty(), path, move |view, from| {
            view.rename(from, &to)
        })
        .await
    }

    async fn link_at(
        &mut self,
        _: Fd,
        _: PathFlags,
        _: String,
        new_fd: Fd,
        new_path: String,
    ) -> FsResult<()> {
        self.refuse_link(&new_fd, new_path)
    }

    async fn symlink_at(&mut self, fd: Fd, _: String, new_path: String) -> FsResult<()> {
        self.refuse_link(&fd, new_path)
    }

    async fn set_times_at(
        &mut self,
        fd: Fd,
        flags: PathFlags,
        path: String,
        accessed: NewTimestamp,
        modified: NewTimestamp,
    ) -> FsResult<()> {
        let (accessed, modified) = (time_spec(accessed)?, time_spec(modified)?);
        self.at(&fd, flags, path, move |view, request| {
            view.set_times(request, accessed, modified)
        })
        .await
    }

    async fn set_times(
        &mut self,
        fd: Fd,
        accessed: NewTimestamp,
        modified: NewTimestamp,
    ) -> FsResult<()> {
        match self.folder(&fd) {
            Some(_) => {
                self.set_times_at(fd, PathFlags::empty(), String::new(), accessed, modified)
                    .await
            }
            None => self.stock().set_times(fd, accessed, modified).await,
        }
    }

    async fn get_type(&mut self, fd: Fd) -> FsResult<DescriptorType> {
        Ok(self
            .folder(&fd)
            .map_or(DescriptorType::RegularFile, |_| DescriptorType::Directory))
    }

    async fn get_flags(&mut self, fd: Fd) -> FsResult<DescriptorFlags> {
        match self.folder(&fd) {
            Some(_) => Ok(DescriptorFlags::READ | DescriptorFlags::MUTATE_DIRECTORY),
            None => self.stock().get_flags(fd).await,
        }
    }

    async fn sync(&mut self, fd: Fd) -> FsResult<()> {
        match self.folder(&fd) {
            Some(folder) => {
                self.blocking(move |view| Ok(view.disk.folder(&folder)?.open(".")?.sync_all()?))
                    .await
            }
            None => self.stock().sync(fd).await,
        }
    }

    async fn sync_data(&mut self, fd: Fd) -> FsResult<()> {
        self.sync(fd).await
    }

    /// Advice may always be ignored, and this kind could have the host read a whole file into memory.
    async fn advise(&mut self, fd: Fd, _: u64, _: u64, _: Advice) -> FsResult<()> {
        self.file(&fd).map(drop)
    }

    async fn read(&mut self, fd: Fd, length: u64, offset: u64) -> FsResult<(Vec<u8>, bool)> {
        self.for_file(&fd)?.read(fd, length, offset).await
    }

    fn read_via_stream(&mut self, fd: Fd, offset: u64) -> FsResult<Resource<DynInputStream>> {
        self.for_file(&fd)?.read_via_stream(fd, offset)
    }

    async fn write(&mut self, fd: Fd, bytes: Vec<u8>, offset: u64) -> FsResult<u64> {
        self.charge(&fd, offset, bytes.len())?;
        self.stock().write(fd, bytes, offset).await
    }

    async fn set_size(&mut self, fd: Fd, size: u64) -> FsResult<()> {
        self.charge(&fd, size, 0)?;
        self.stock().set_size(fd, size).await
    }

    fn write_via_stream(&mut self, fd: Fd, offset: u64) -> FsResult<Resource<DynOutputStream>> {
        self.charge(&fd, offset, 0)?;
        let stream = self.stock().write_via_stream(fd, offset)?;
        self.meter(stream)
    }

    fn append_via_stream(&mut self, fd: Fd) -> FsResult<Resource<DynOutputStream>> {
        let stream = self.for_file(&fd)?.append_via_stream(fd)?;
        self.meter(stream)
    }

    fn drop(&mut self, fd: Fd) -> wasmtime::Result<()> {
        match self.folder(&fd) {
            Some(_) => drop(self.table.delete::<Folder>(retype(&fd))?),
            None => drop(self.table.delete(fd)?),
        }
        Ok(())
    }
}

impl types::HostDirectoryEntryStream for FilesHost<'_> {
    async fn read_directory_entry(
        &mut self,
        stream: Resource<DirectoryEntryStream>,
    ) -> FsResult<Option<DirectoryEntry>> {
        let entry = self
            .table
            .get_mut(&retype::<_, Listing>(&stream))?
            .0
            .pop_front();
        self.files.listed -= usize::from(entry.is_some());
        Ok(entry)
    }

    fn drop(&mut self, stream: Resource<DirectoryEntryStream>) -> wasmtime::Result<()> {
        self.files.listed -= self.table.delete::<Listing>(retype(&stream))?.0.len();
        Ok(())
    }
}

/// The same entry of the table under another type. The table checks the type at each use.
fn retype<T: 'static, U: 'static>(resource: &Resource<T>) -> Resource<U> {
    Resource::new_own(resource.rep())
}

fn stat(metadata: Metadata) -> DescriptorStat {
    let datetime = |time: io::Result<cap_std::time::SystemTime>| {
        let since = time
            .ok()?
            .into_std()
            .duration_since(SystemTime::UNIX_EPOCH)
            .ok()?;
        Some(Datetime {
            seconds: since.as_secs(),
            nanoseconds: since.subsec_nanos(),
        })
    };
    DescriptorStat {
        type_: kind_of(metadata.file_type()),
        link_count: metadata.nlink(),
        size: metadata.len(),
        data_access_timestamp: datetime(metadata.accessed()),
        data_modification_timestamp: datetime(metadata.modified()),
        status_change_timestamp: datetime(metadata.created().or_else(|_| metadata.modified())),
    }
}

/// Guests use the lower half as the file's number, so it depends on the device too.
fn identity(metadata: Metadata) -> MetadataHashValue {
    MetadataHashValue {
        lower: metadata.ino() ^ metadata.dev().rotate_left(40),
        upper: metadata.dev(),
    }
}

fn time_spec(time: NewTimestamp) -> FsResult<Option<SystemTimeSpec>> {
    Ok(match time {
        NewTimestamp::NoChange => None,
        NewTimestamp::Now => Some(SystemTimeSpec::SymbolicNow),
        NewTimestamp::Timestamp(Datetime {
            seconds,
            nanoseconds,
        }) => {
            let since = Duration::from_secs(seconds)
                .saturating_add(Duration::from_nanos(nanoseconds.into()));
            let time = SystemTime::UNIX_EPOCH
                .checked_add(since)
                .ok_or(ErrorCode::Overflow)?;
            Some(SystemTimeSpec::Absolute(
                cap_std::time::SystemTime::from_std(time),
            ))
        }
    })
}
