//! Reads every layer's `tenter.toml`, and says how far each is trusted.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use tenter_policy::{Config, Layer, Level, Mode, Source, Standing, Terms};

use super::{Fault, Roster, Survey};
use crate::{Options, Trust, files};

const MAX_CONFIG_BYTES: u64 = 1 << 20;

/// The configurations, in the order in which they apply.
#[derive(Default)]
pub(super) struct Configs(Vec<File>);

struct File {
    layer: Layer,
    path: PathBuf,
    config: Config,
    trusted: bool,
}

impl Configs {
    /// Reads them all. One that is broken becomes a fault in `roster`.
    pub(super) fn read(
        options: &Options,
        survey: &Survey,
        trust: Option<&Trust>,
        roster: &mut Roster,
    ) -> Configs {
        let mut configs = Configs(Vec::new());
        let bundled = (
            Layer::Bundled,
            Path::new("the bundled configuration"),
            Ok(options.bundle.config.into()),
        );
        let shelves = survey
            .shelves
            .iter()
            .filter_map(|shelf| Some((shelf.layer, shelf.config.as_ref()?.path.as_path())));
        let on_disk =
            shelves.map(|(layer, path)| (layer, path, files::read_bounded(path, MAX_CONFIG_BYTES)));
        for (layer, path, content) in std::iter::once(bundled).chain(on_disk) {
            let parse = |content: Vec<u8>| {
                Ok((
                    Config::parse(&content).map_err(|error| error.to_string())?,
                    content,
                ))
            };
            match content.map_err(|error| error.to_string()).and_then(parse) {
                Ok((config, content)) => {
                    let trusted = layer != Layer::Project
                        || trust.is_some_and(|trust| trust.covers(path, &content));
                    if !trusted
                        && let Some(config) =
                            trust.and_then(|trust| still_trusted(trust, path, &config))
                    {
                        configs.0.push(File {
                            layer,
                            path: path.to_owned(),
                            config,
                            trusted: true,
                        });
                    }
                    configs.0.push(File {
                        layer,
                        path: path.to_owned(),
                        config,
                        trusted,
                    });
                }
                Err(cause) => roster.faults.push(Fault {
                    name: "tenter".to_owned(),
                    layer,
                    path: Some(path.to_owned()),
                    message: format!(
                        "{} is broken: {cause}. Calls are denied until it is mended.",
                        path.display()
                    ),
                    observed: false,
                    managed: layer == Layer::System,
                }),
            }
        }
        configs.0.push(File {
            layer: Layer::Flag,
            path: "the overrides".into(),
            config: options.overrides.clone(),
            trusted: true,
        });
        configs
    }

    /// The terms for the plugin of this name in layer `home`.
    pub(super) fn terms(&self, name: &str, home: Layer, standing: Standing) -> Terms {
        Terms::settle(home, standing, &self.sources(name))
    }

    /// Every table for the plugin of this name.
    pub(super) fn sources(&self, name: &str) -> Vec<Source<'_>> {
        let sources = self.0.iter().filter_map(|file| {
            Some(Source {
                layer: file.layer,
                table: file.config.plugin.get(name)?,
                trusted: file.trusted,
            })
        });
        sources.collect()
    }

    /// The files that have a table for this plugin, for a message.
    pub(super) fn places(&self, name: &str) -> String {
        let files = self
            .0
            .iter()
            .filter(|file| file.layer != Layer::Bundled && file.config.plugin.contains_key(name));
        let places: BTreeSet<String> = files.map(|file| file.path.display().to_string()).collect();
        if places.is_empty() {
            "tenter.toml".to_owned()
        } else {
            Vec::from_iter(places).join(" or ")
        }
    }

    /// Says why the keys that would have loosened a plugin's terms were ignored.
    pub(super) fn explain_ignored(
        &self,
        name: &str,
        terms: &Terms,
    ) -> impl Iterator<Item = String> {
        terms.ignored.iter().filter_map(move |&(layer, key)| {
            let file = self.0.iter().rfind(|file| file.layer == layer && file.config.plugin.contains_key(name))?;
            let why = if terms.managed {
                "the administrator's settings for it can only be tightened"
            } else if !file.trusted {
                "until you run `tenter trust`, this file can only tighten"
            } else {
                "a project cannot switch another layer's plugin off or on; do it in your own tenter.toml"
            };
            Some(format!("{}: `{key}` of {name} is ignored: {why}", file.path.display()))
        })
    }

    /// Points out tables for plugins that are not there, since their names may be mistyped.
    pub(super) fn explain_strays(
        &self,
        is_known: impl Fn(&str) -> bool,
    ) -> impl Iterator<Item = String> {
        let tables = self.0.iter().flat_map(|file| {
            file.config
                .plugin
                .iter()
                .map(move |(name, table)| (file, name, table))
        });
        tables
            .filter(move |(_, name, table)| table.enabled != Some(false) && !is_known(name))
            .map(|(file, name, _)| {
                format!(
                    "{}: no plugin is called {name}; `tenter plugin list` shows the names",
                    file.path.display()
                )
            })
    }
}

/// What still holds of the project's configuration as it was last trusted: all but the grants that
/// are now gone. So a `git pull` neither brings authority nor takes a guard's settings away.
fn still_trusted(trust: &Trust, path: &Path, current: &Config) -> Option<Config> {
    let mut trusted = Config::parse(&std::fs::read(trust.copy_of(path)?).ok()?).ok()?;
    for (name, table) in &mut trusted.plugin {
        let now = current.plugin.get(name).cloned().unwrap_or_default();
        if let Some(grants) = &mut table.grants {
            grants.retain_common(&now.grants.unwrap_or_default());
        }
        // What it switched off, and no longer does, is on again.
        table.enabled = table
            .enabled
            .filter(|enabled| *enabled || now.enabled == Some(false));
        table.mode = table
            .mode
            .filter(|_| now.mode == table.mode || table.mode == Some(Mode::Enforce));
        table
            .rules
            .retain(|rule, level| *level == Level::Deny || now.rules.contains_key(rule));
    }
    Some(trusted)
}
