//! Reading and writing Tenter's own files safely.

use std::fmt::Write as _;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

use sha2::{Digest, Sha256};

use crate::{Error, platform};

/// No system opens a longer path.
pub(crate) const MAX_PATH_BYTES: usize = 4096;

/// The SHA-256 of `bytes`, in hexadecimal.
pub fn digest(bytes: &[u8]) -> String {
    Sha256::digest(bytes)
        .iter()
        .fold(String::with_capacity(64), |mut hex, byte| {
            let _ = write!(hex, "{byte:02x}");
            hex
        })
}

/// A file name that stands for `path`, for records that are kept by folder.
pub fn name_for(path: &Path) -> String {
    let mut name = digest(path.as_os_str().as_encoded_bytes());
    name.truncate(32);
    name
}

/// Reads an ordinary file of at most `most` bytes. A FIFO or a device is refused, not waited on.
pub fn read_bounded(path: &Path, most: u64) -> io::Result<Vec<u8>> {
    let file = platform::open_without_blocking(path)?;
    let metadata = file.metadata()?;
    if !metadata.is_file() {
        return Err(io::Error::other("it is not an ordinary file"));
    }
    if metadata.len() > most {
        return Err(io::Error::other(format!(
            "it is larger than the limit of {} MiB",
            most >> 20
        )));
    }
    let mut bytes = Vec::with_capacity(metadata.len() as usize + 1);
    file.take(most).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Replaces a file's content. Readers, and a crash at any moment, see all of the old or all of the
/// new. A link is written through, and an existing file keeps its mode; a new one is private.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    publish(&path, bytes, |file| {
        if let Ok(old) = fs::metadata(&path) {
            file.set_permissions(old.permissions())?;
        }
        file.sync_all()
    })
}

/// Puts a file at `path` that all users can read, as atomically as [`write_atomically`]. A link that
/// is there is replaced, not written through. All users can enter the folders that it makes.
pub fn replace_readably(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    let is_missing = |folder: &&Path| !folder.as_os_str().is_empty() && !folder.exists();
    let missing = Vec::from_iter(path.ancestors().skip(1).take_while(is_missing));
    for folder in missing.into_iter().rev() {
        fs::create_dir_all(folder)
            .and_then(|()| platform::let_all_enter(folder))
            .map_err(Error::io("create", folder))?;
    }
    publish(path, bytes, |file| {
        platform::let_all_read(file)?;
        file.sync_all()
    })
}

/// Writes `bytes` beside `path`, lets `finish` see the file, and renames it into place.
pub(crate) fn publish(
    path: &Path,
    bytes: &[u8],
    finish: impl FnOnce(&File) -> io::Result<()>,
) -> Result<(), Error> {
    let write = || -> io::Result<()> {
        let folder = path.parent().unwrap_or(Path::new("."));
        // If the cache was deleted under a running host, this makes it anew, and it must be private.
        platform::create_private_folder(folder)?;
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        file.write_all(bytes)?;
        finish(file.as_file())?;
        file.persist(path)?;
        Ok(())
    };
    write().map_err(Error::io("write", path))
}

/// Waits for an exclusive lock on `path`, held until the file is dropped or the process dies.
pub fn lock(path: &Path) -> Result<File, Error> {
    let take = || -> io::Result<File> {
        platform::create_private_folder(path.parent().unwrap_or(Path::new(".")))?;
        let file = File::options().create(true).append(true).open(path)?;
        file.lock()?;
        Ok(file)
    };
    take().map_err(Error::io("lock", path))
}

/// Makes sure that `path` is a folder that only this user can enter.
pub fn ensure_private_folder(path: &Path) -> Result<(), Error> {
    let metadata = fs::metadata(path)
        .or_else(|_| platform::create_private_folder(path).and_then(|()| fs::metadata(path)));
    if platform::is_private(&metadata.map_err(Error::io("create", path))?) {
        Ok(())
    } else {
        Err(Error::NotPrivate(path.to_owned()))
    }
}
