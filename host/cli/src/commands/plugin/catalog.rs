//! Every plugin that an operator can name, whether or not it runs.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::anyhow;
use serde_json::{Value, json};
use tenter_runtime::policy::{Layer, Manifest, Mode, Standing, Terms};
use tenter_runtime::{Folders, Host, Options, Plugin, Roster, is_plugin_file};

use super::layer;
use crate::{ui, values};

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
        for (layer, path) in layer::plugin_files(host.options(), Folders::PLUGINS) {
            if entries.iter().all(|it| it.path.as_ref() != Some(&path)) {
                let stem = path.file_stem().unwrap_or_default().to_string_lossy();
                let entry = unloaded(&stem, layer, Some(path.clone()), None);
                entries.extend((!entry.terms.enabled).then_some(entry));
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
        let owner = self.named(name).first().copied();
        owner.ok_or_else(|| anyhow!("no plugin is called {name}; {}", self.hint(name)))
    }

    /// The name of a plugin that `name` may be a slip for.
    pub fn nearest(&self, name: &str) -> Option<&str> {
        values::nearest(name, self.entries.iter().map(|it| it.name.as_str()))
    }

    /// What someone who gave an unknown name may have meant.
    fn hint(&self, name: &str) -> String {
        for plugin in &self.roster.plugins {
            let mut ids = plugin.manifest().rules.iter().map(|rule| &rule.id);
            if let Some(id) = ids.find(|id| values::names_rule(name, &plugin.name, id)) {
                let file = self.options().folders.user.join(Folders::CONFIG);
                return format!(
                    "it is a rule. To switch it off, put {id:?} = \"off\" under [plugin.{}.rules] in {}",
                    plugin.name,
                    file.display()
                );
            }
        }
        match self.nearest(name) {
            Some(meant) => format!("did you mean {meant}?"),
            None => "`tenter plugin list` shows the names. \
                     If it is loaded with --plugins, give that flag here too"
                .to_owned(),
        }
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

    /// What keeps it from working, with the mend.
    pub fn shortfall(&self) -> Option<String> {
        let lacking = self.plugin.as_ref().filter(|it| !it.missing.is_empty());
        let mend = lacking.map(|plugin| plugin.missing.command(&self.name));
        let lack = mend.map(|mend| {
            format!(
                "{} wants more than it is granted. To grant it: {mend}",
                self.name
            )
        });
        self.error.clone().or(lack)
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
