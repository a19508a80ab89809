//! Lists the files that decide what is in force, without reading any.

use std::fs::{self, DirEntry, Metadata};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};
use tenter_policy::Layer;

use crate::{Folders, Options, Trust, platform};

const MAX_PLUGINS_IN_A_FOLDER: usize = 1000;

/// File times advance in ticks, so a file can change twice this soon and keep its stamp.
const CLOCK_TICK: Duration = Duration::from_millis(20);

/// A file's identity: while it stays the same, so does the content.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Stamp(u64, u64, u64);

impl Stamp {
    pub(super) fn of(path: &Path) -> Option<Stamp> {
        fs::metadata(path).ok().as_ref().map(Stamp::from)
    }

    /// How long ago the file changed. A time in the future says nothing, so it counts as long ago.
    pub(super) fn age(self) -> Duration {
        (SystemTime::UNIX_EPOCH + Duration::from_nanos(self.2))
            .elapsed()
            .unwrap_or(Duration::MAX)
    }

    /// Whether any change from now on would show in the stamp.
    pub(super) fn is_settled(self) -> bool {
        self.age() > CLOCK_TICK
    }
}

impl From<&Metadata> for Stamp {
    fn from(file: &Metadata) -> Stamp {
        let changed = platform::changed_at(file)
            .duration_since(SystemTime::UNIX_EPOCH)
            .unwrap_or_default();
        Stamp(
            platform::file_id(file),
            file.len(),
            changed.as_nanos() as u64,
        )
    }
}

/// A file that is there. It has no stamp if it cannot be reached, as behind a dangling link.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Sighting {
    pub(super) path: PathBuf,
    pub(super) stamp: Option<Stamp>,
}

/// One layer's plugins and configuration.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Shelf {
    pub(super) layer: Layer,
    /// The plugins folder, or a single plugin.
    pub(super) location: PathBuf,
    pub(super) plugins: Result<Vec<Sighting>, String>,
    config_path: Option<PathBuf>,
    pub(super) config: Option<Sighting>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Survey {
    pub(super) shelves: Vec<Shelf>,
    /// The record of trust, if the project has anything to trust.
    pub(super) trust: Option<Sighting>,
}

impl Survey {
    pub(crate) fn take(options: &Options) -> Survey {
        let Options {
            folders, project, ..
        } = options;
        let mut survey = Survey::default();
        if !options.isolated {
            let own = project.join(Folders::PROJECT);
            for (layer, root) in [
                (Layer::System, &folders.system),
                (Layer::User, &folders.user),
                (Layer::Project, &own),
            ] {
                survey.shelves.push(Shelf::look(
                    layer,
                    root.join(Folders::PLUGINS),
                    Some(root.join(Folders::CONFIG)),
                ));
            }
            if survey
                .shelves
                .last()
                .is_some_and(|shelf| shelf.files().next().is_some())
            {
                let path = Trust::record_file(folders, project);
                survey.trust = Some(Sighting {
                    stamp: Stamp::of(&path),
                    path,
                });
            }
        }
        survey.shelves.extend(
            options
                .plugins
                .iter()
                .map(|path| Shelf::look(Layer::Flag, path.clone(), config_for(path))),
        );
        survey
    }

    /// Whether an equal survey, taken later, proves that nothing has changed.
    pub(super) fn is_settled(&self) -> bool {
        let files = self
            .shelves
            .iter()
            .flat_map(Shelf::files)
            .chain(&self.trust);
        files.filter_map(|file| file.stamp).all(Stamp::is_settled)
    }

    /// Every path at which a change would matter, the targets of links included.
    pub(crate) fn places(&self) -> impl Iterator<Item = PathBuf> {
        let own = self
            .shelves
            .iter()
            .flat_map(|shelf| std::iter::once(&shelf.location).chain(&shelf.config_path));
        let resolve = |file: &Sighting| {
            tenter_policy::paths::resolve(Path::new(""), &file.path, &|path| path.read_link().ok())
        };
        own.cloned().chain(
            self.shelves
                .iter()
                .flat_map(Shelf::files)
                .chain(&self.trust)
                .map(resolve),
        )
    }
}

impl Shelf {
    fn look(layer: Layer, location: PathBuf, config_path: Option<PathBuf>) -> Shelf {
        let config = config_path
            .clone()
            .filter(|path| !is_absent(path.symlink_metadata().err().as_ref()));
        let config = config.map(|path| Sighting {
            stamp: Stamp::of(&path),
            path,
        });
        let plugins = match list_plugins(&location) {
            Err(_) if layer == Layer::Flag && location.is_file() => Ok(vec![Sighting {
                stamp: Stamp::of(&location),
                path: location.clone(),
            }]),
            Err(error) if is_absent(Some(&error)) => Ok(Vec::new()),
            listed => listed.map_err(|error| error.to_string()),
        };
        Shelf {
            layer,
            location,
            plugins,
            config_path,
            config,
        }
    }

    fn files(&self) -> impl Iterator<Item = &Sighting> {
        self.plugins.iter().flatten().chain(&self.config)
    }
}

fn is_absent(error: Option<&io::Error>) -> bool {
    error
        .is_some_and(|error| matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory))
}

fn list_plugins(folder: &Path) -> io::Result<Vec<Sighting>> {
    let mut plugins = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if is_plugin_file(Path::new(&entry.file_name())) {
            plugins.push(Sighting {
                stamp: stamp_of(&entry),
                path: entry.path(),
            });
        }
        if plugins.len() > MAX_PLUGINS_IN_A_FOLDER {
            return Err(io::Error::other(format!(
                "it holds more than {MAX_PLUGINS_IN_A_FOLDER} plugins"
            )));
        }
    }
    plugins.sort_by(|a, b| a.path.as_os_str().cmp(b.path.as_os_str()));
    Ok(plugins)
}

fn stamp_of(entry: &DirEntry) -> Option<Stamp> {
    let metadata = entry.metadata().ok()?;
    if metadata.is_symlink() {
        Stamp::of(&entry.path())
    } else {
        Some(Stamp::from(&metadata))
    }
}

/// Whether a file of this name in a plugins folder is loaded. Editors, `rsync` and macOS keep
/// their own files under names that start with a dot.
pub fn is_plugin_file(name: &Path) -> bool {
    name.extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("wasm"))
        && !name.as_os_str().as_encoded_bytes().starts_with(b".")
}

/// The configuration for a folder or file named on the command line: the `tenter.toml` in the
/// folder, or else the one beside it, unless anybody could have put that there.
pub(crate) fn config_for(plugins: &Path) -> Option<PathBuf> {
    let inside = plugins.join(Folders::CONFIG);
    if inside.exists() {
        return Some(inside);
    }
    let parent = plugins.parent().filter(|parent| {
        parent
            .metadata()
            .is_ok_and(|folder| !platform::is_shared(&folder))
    });
    parent.map(|parent| parent.join(Folders::CONFIG))
}
