//! Writes out the files that the binary carries: the contract, the SDKs and the templates.

use std::borrow::Cow;
use std::fs;
use std::path::Path;

use include_dir::{Dir, include_dir};
use tenter_runtime::Error;

pub static WIT: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../wit");

/// The path and the text of every file under a folder.
pub fn files<'a>(folder: &'a Dir) -> Box<dyn Iterator<Item = (&'a Path, Cow<'a, str>)> + 'a> {
    let here = folder
        .files()
        .map(|file| (file.path(), String::from_utf8_lossy(file.contents())));
    Box::new(here.chain(folder.dirs().flat_map(files)))
}

/// Copies every file of `folder` to `target`.
pub fn unpack(folder: &Dir, target: &Path) -> Result<(), Error> {
    files(folder).try_for_each(|(path, text)| put(&target.join(path), &*text))
}

/// Writes a file and its folders. One that is right already keeps its time, so nothing is rebuilt.
pub fn put(path: &Path, content: impl AsRef<[u8]>) -> Result<(), Error> {
    if fs::read(path).is_ok_and(|old| old == content.as_ref()) {
        return Ok(());
    }
    path.parent()
        .map_or(Ok(()), fs::create_dir_all)
        .and_then(|()| fs::write(path, content))
        .map_err(Error::io("write", path))
}
