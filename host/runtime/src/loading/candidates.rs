//! Picks, for each plugin file, the build that should serve.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tenter_policy::{Layer, Standing};

use super::configs::Configs;
use super::entry::{Build, Entry, Item};
use super::index::Index;
use super::survey::{Shelf, Sighting, Stamp};
use super::{Fault, Roster};
use crate::builds::{Builds, Origin};
use crate::{Options, Trust};

/// A plugin file and the build that would serve for it.
pub(super) struct Candidate {
    pub(super) layer: Layer,
    pub(super) origin: Origin,
    pub(super) standing: Standing,
    /// The name in the build's manifest, or else the file's.
    pub(super) name: String,
    /// The build, or why there is none.
    pub(super) build: Result<Build, String>,
}

impl Candidate {
    /// Where it is, for a message.
    pub(super) fn place(&self) -> String {
        self.origin.path().map_or_else(
            || format!("the bundled {}", self.name),
            |path| path.display().to_string(),
        )
    }

    fn new(layer: Layer, origin: Origin, fallback_name: &str, entry: Entry) -> Candidate {
        let name = entry
            .good
            .as_ref()
            .map_or(fallback_name, |build| &build.manifest.name)
            .to_owned();
        let build = entry.good.ok_or(entry.rejection.unwrap_or_default());
        Candidate {
            layer,
            origin,
            standing: Standing::Trusted,
            name,
            build,
        }
    }
}

/// Finds candidates through one index for each folder.
pub(super) struct Finder {
    pub(super) builds: Arc<Builds>,
    indexes: HashMap<PathBuf, Index>,
    /// Whether a file failed for a reason that may pass, such as a full disk.
    pub(super) should_retry: bool,
}

impl Finder {
    pub(super) fn new(options: &Options) -> Finder {
        Finder {
            builds: Arc::new(Builds::new(&options.folders, options.compiler.clone())),
            indexes: HashMap::new(),
            should_retry: false,
        }
    }

    pub(super) fn bundled(
        &mut self,
        options: &Options,
        configs: &Configs,
        roster: &mut Roster,
    ) -> Vec<Candidate> {
        let is_on = |name| {
            configs
                .terms(name, Layer::Bundled, Standing::Trusted)
                .enabled
        };
        let (on, off): (Vec<_>, Vec<_>) = options
            .bundle
            .plugins
            .iter()
            .copied()
            .partition(|plugin| is_on(plugin.name));
        roster.dormant = off.iter().map(|plugin| plugin.name).collect();
        // Projects that enable different plugins, and different versions of Tenter, each keep an index.
        let location: String = on.iter().map(|plugin| plugin.digest).collect();
        let items: Vec<_> = on
            .iter()
            .map(|plugin| (plugin.name.to_owned(), Item::Bundled(*plugin)))
            .collect();
        let entries = self.look_up(
            options,
            configs,
            Layer::Bundled,
            Path::new(&location),
            &items,
        );
        let candidates = on.iter().zip(entries);
        candidates
            .map(|(plugin, entry)| {
                Candidate::new(
                    Layer::Bundled,
                    Origin::Bundled(plugin.wasm),
                    plugin.name,
                    entry,
                )
            })
            .collect()
    }

    pub(super) fn shelved(
        &mut self,
        options: &Options,
        configs: &Configs,
        shelf: &Shelf,
        trust: Option<&Trust>,
        roster: &mut Roster,
    ) -> Vec<Candidate> {
        let files = match &shelf.plugins {
            Ok(files) => files,
            Err(cause) => {
                let message = format!(
                    "{} cannot be read: {cause}. Calls are denied until it can.",
                    shelf.location.display()
                );
                let path = Some(shelf.location.clone());
                roster.faults.push(Fault {
                    name: "tenter".to_owned(),
                    layer: shelf.layer,
                    path,
                    message,
                    observed: false,
                    managed: shelf.layer == Layer::System,
                });
                return Vec::new();
            }
        };
        let key = |file: &Sighting| {
            file.path
                .file_name()
                .unwrap_or_default()
                .as_encoded_bytes()
                .escape_ascii()
                .to_string()
        };
        let mut items: Vec<_> = files
            .iter()
            .map(|file| (key(file), Item::File(file.clone())))
            .collect();
        let copies: Vec<_> = files
            .iter()
            .map(|file| {
                trust
                    .filter(|_| shelf.layer == Layer::Project)?
                    .copy_of(&file.path)
            })
            .collect();
        for (file, path) in files
            .iter()
            .zip(&copies)
            .filter_map(|(file, copy)| Some((file, copy.clone()?)))
        {
            items.push((
                format!("trusted/{}", key(file)),
                Item::File(Sighting {
                    stamp: Stamp::of(&path),
                    path,
                }),
            ));
        }
        let mut entries = self.look_up(options, configs, shelf.layer, &shelf.location, &items);
        let mut trusted_entries = entries.split_off(files.len()).into_iter();

        let mut candidates = Vec::with_capacity(files.len());
        for ((file, mut entry), copy) in files.iter().zip(entries).zip(copies) {
            let place = file.path.display();
            let trusted = copy.and_then(|_| trusted_entries.next()?.good);
            let standing = if shelf.layer == Layer::Project && trusted.is_none() {
                Standing::Stranger
            } else {
                Standing::Trusted
            };
            if trusted.is_some() && trusted != entry.good {
                if entry.rejection.is_none() {
                    let problem = "has changed, so its last trusted build goes on serving. Run `tenter trust` to accept it";
                    roster.problems.push(format!("{place} {problem}."));
                }
                entry.good = trusted;
            }
            entry
                .good
                .take_if(|_| entry.rejection.is_some() && !options.keeps_last_good);
            if let (Some(why), Some(_)) = (&entry.rejection, &entry.good) {
                roster.problems.push(format!(
                    "{place} was rejected: {why}. Its last good build goes on serving."
                ));
            }
            let stem = file.path.file_stem().unwrap_or_default().to_string_lossy();
            candidates.push(Candidate {
                standing,
                ..Candidate::new(shelf.layer, Origin::File(file.path.clone()), &stem, entry)
            });
        }
        candidates
    }

    fn look_up(
        &mut self,
        options: &Options,
        configs: &Configs,
        layer: Layer,
        location: &Path,
        items: &[(String, Item)],
    ) -> Vec<Entry> {
        if items.is_empty() && !location.is_dir() && !self.indexes.contains_key(location) {
            return Vec::new();
        }
        let index = self
            .indexes
            .entry(location.to_owned())
            .or_insert_with(|| Index::open(&options.folders, location));
        let entries = index.look_up(&self.builds, items, &|name| {
            configs.terms(name, layer, Standing::Trusted)
        });
        self.should_retry |= !entries.iter().all(Entry::is_final);
        entries
    }
}
