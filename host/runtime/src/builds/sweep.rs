//! Removes from the cache what nothing needs any more.

use std::collections::HashSet;
use std::fs::{self, File, FileTimes, Metadata};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::{Builds, toolchain};

const HOUR: Duration = Duration::from_secs(60 * 60);
/// For what a build that serves can make again: snapshots, and code from other versions of Tenter.
const MONTH: Duration = HOUR.saturating_mul(30 * 24);
/// For the index of a folder that nobody loads any more.
const QUARTER: Duration = MONTH.saturating_mul(3);

/// What an index says of the builds.
pub(crate) struct Needs {
    /// The last good build of each file.
    pub(crate) digests: Vec<String>,
    /// Whether one of those is in no file any more, so that the index could not be made again.
    pub(crate) is_only_record: bool,
}

impl Builds {
    /// Sweeps, unless that was done in the last hour. `needs` reads one of the files in `indexes`.
    pub(crate) fn sweep(
        &self,
        indexes: &Path,
        needs: impl Fn(&[u8]) -> Option<Needs>,
    ) -> io::Result<()> {
        let marker = self.folder.with_file_name("swept");
        if marker
            .metadata()
            .is_ok_and(|marker| unused_for(&marker) < HOUR)
        {
            return Ok(());
        }
        fs::write(marker, "\n")?;

        let mut serving = HashSet::new();
        for (path, name, metadata) in files_in(indexes)? {
            match needs(&read_unnoticed(&path, &metadata)?).filter(|_| !name.starts_with('.')) {
                Some(needs) if needs.is_only_record || unused_for(&metadata) < QUARTER => {
                    serving.extend(needs.digests)
                }
                _ if unused_for(&metadata) > HOUR => fs::remove_file(path)?,
                _ => {}
            }
        }
        let current = format!("-{}.", toolchain());
        for (path, name, metadata) in files_in(&self.folder)? {
            let kept_for = match name.split_at_checked(64) {
                Some((digest, rest)) if serving.contains(digest) => {
                    if rest == ".wasm" || rest.starts_with(&current) {
                        Duration::MAX
                    } else {
                        MONTH
                    }
                }
                // The hour spares whatever another process is just now building.
                _ => HOUR,
            };
            if unused_for(&metadata) > kept_for {
                fs::remove_file(path)?;
            }
        }
        Ok(())
    }
}

fn files_in(folder: &Path) -> io::Result<impl Iterator<Item = (PathBuf, String, Metadata)>> {
    let entries = fs::read_dir(folder)?.flatten();
    Ok(entries.filter_map(|entry| {
        Some((
            entry.path(),
            entry.file_name().into_string().ok()?,
            entry.metadata().ok()?,
        ))
    }))
}

fn unused_for(file: &Metadata) -> Duration {
    let last_use = file.accessed().ok().max(file.modified().ok());
    last_use
        .and_then(|time| time.elapsed().ok())
        .unwrap_or_default()
}

/// Reads a file without that counting as a use.
fn read_unnoticed(path: &Path, metadata: &Metadata) -> io::Result<Vec<u8>> {
    let mut file = File::options().read(true).write(true).open(path)?;
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes)?;
    file.set_times(FileTimes::new().set_accessed(metadata.accessed()?))?;
    Ok(bytes)
}
