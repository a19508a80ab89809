//! Every plugin that an operator can name, whether or not it runs.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::anyhow;
use serde_json::{Value, json};
use tenter_runtime::policy::{Layer, Manifest, Mode, Standing, Terms};
use tenter_runtime::{Folders, Host, Options, Plugin, Roster, is_plugin_file};

use super::layer::root_of;
use crate::ui;

pub struct Catalog {
    pub host: Host,
    pub roster: Arc<Roster>,
    /// In layer order.
    pub entries: Vec<Entry>,
}

#[derive(Clone)]
pub struct Entry {
    /// The name in its manifest, or its file's stem if it never loaded.
    pub name: String,
    pub layer: Layer,
    pub path: Option<PathBuf>,
    pub terms: Terms,
    /// The build that serves, unless it failed or was never compiled.
    pub plugin: Option<Arc<Plugin>>,
    /// Why it failed, and the mend.
    pub error: Option<String>,
}

impl Catalog {
    pub fn open(options: Options) -> anyhow::Result<Catalog> {
        let host = ui::while_busy("Compiling plugins", || Host::open(options))?;
        Ok(Catalog::of(host))
    }

    pub fn of(host: Host) -> Catalog {
        let roster = host.roster();
        let unloaded = |name: &str, layer, path, error| Entry {
            path,
            error,
            ..Entry::unloaded(&roster, name, layer)
        };

        let mut entries = Vec::from_iter(roster.plugins.iter().map(Entry::from));
        let dormant = roster.dormant.iter();
        entries.extend(dormant.map(|name| unloaded(name, Layer::Bundled, None, None)));
        for fault in &roster.faults {
            let name = fault.path.as_deref().and_then(Path::file_name);
            if name.is_none_or(|name| is_plugin_file(name.as_ref())) {
                let (path, error) = (fault.path.clone(), Some(fault.message.clone()));
                entries.push(unloaded(&fault.name, fault.layer, path, error));
            }
        }
        // A file that never loaded is in no roster once it is disabled.
        for layer in [Layer::System, Layer::User, Layer::Project] {
            let folder = root_of(layer, host.options()).join(Folders::PLUGINS);
            for file in folder.read_dir().into_iter().flatten().flatten() {
                let path = Some(file.path());
                if is_plugin_file(file.file_name().as_ref())
                    && entries.iter().all(|entry| entry.path != path)
                {
                    let stem = file.path().file_stem().unwrap_or_default().to_owned();
                    let entry = unloaded(&stem.to_string_lossy(), layer, path, None);
                    entries.extend((!entry.terms.enabled).then_some(entry));
                }
            }
        }
        entries.sort_by_key(|entry| entry.layer);
        Catalog {
            host,
            roster,
            entries,
        }
    }

    /// The catalog as it is now, after an edit.
    pub fn reopen(&self) -> anyhow::Result<Catalog> {
        Catalog::open(self.options().clone())
    }

    pub fn options(&self) -> &Options {
        self.host.options()
    }

    /// The entries of this name, the one that owns it first.
    pub fn named(&self, name: &str) -> Vec<&Entry> {
        let mut named = Vec::from_iter(self.entries.iter().filter(|entry| entry.name == name));
        named.sort_by_key(|entry| (entry.layer, entry.terms.standing == Standing::Stranger));
        named
    }

    /// The entry that owns this name.
    pub fn find(&self, name: &str) -> anyhow::Result<&Entry> {
        self.named(name).first().copied().ok_or_else(|| {
            anyhow!(
                "no plugin is called {name}; `tenter plugin list` shows the names. \
                 If it is loaded with --plugins, give that flag here too"
            )
        })
    }
}

impl From<&Arc<Plugin>> for Entry {
    fn from(plugin: &Arc<Plugin>) -> Entry {
        Entry {
            name: plugin.name.to_string(),
            layer: plugin.layer,
            path: plugin.path().map(Into::into),
            terms: plugin.terms().clone(),
            plugin: Some(plugin.clone()),
            error: None,
        }
    }
}

impl Entry {
    /// A plugin that has no build here, under the terms that it would have.
    pub fn unloaded(roster: &Roster, name: &str, layer: Layer) -> Entry {
        Entry {
            name: name.to_owned(),
            layer,
            path: None,
            terms: Terms::settle(layer, Standing::Trusted, &roster.sources(name)),
            plugin: None,
            error: None,
        }
    }

    pub fn manifest(&self) -> Option<&Manifest> {
        self.plugin.as_ref().map(|plugin| plugin.manifest())
    }

    pub fn state(&self) -> &'static str {
        match self.terms.mode {
            _ if !self.terms.enabled => "disabled",
            _ if self.error.is_some() => "failed",
            Mode::Observe => "observed",
            Mode::Enforce => "enforced",
        }
    }

    pub fn hooks(&self) -> Vec<&'static str> {
        let hooks = self.manifest().into_iter().flat_map(|it| it.hooks.keys());
        hooks.map(|hook| hook.name()).collect()
    }

    pub fn tools(&self) -> Vec<&str> {
        let tools = self.manifest().into_iter().flat_map(|it| &it.tools);
        tools.map(|tool| tool.name.as_str()).collect()
    }

    pub fn to_json(&self) -> Value {
        let plugin = self.plugin.as_ref();
        json!({
            "name": self.name,
            "state": self.state(),
            "layer": self.layer,
            "trusted": self.terms.standing == Standing::Trusted,
            "managed": self.terms.managed,
            "version": self.manifest().map(|manifest| &manifest.version),
            "path": self.path.as_deref().map(Path::to_string_lossy),
            "sha256": plugin.map(|plugin| &plugin.digest),
            "hooks": self.hooks(),
            "tools": self.tools(),
            "grants": self.terms.grants,
            "missing": plugin.map(|plugin| &plugin.missing),
            "error": self.error,
        })
    }
}
