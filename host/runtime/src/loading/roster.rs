//! What is in force at one moment.

use std::path::PathBuf;
use std::sync::Arc;

use tenter_policy::{Action, Layer, Opinion, Ruling, Source};

use super::configs::Configs;
use crate::{Plugin, PluginTool};

/// Everything that a host has loaded. A reload swaps the whole value.
#[derive(Default)]
pub struct Roster {
    /// The plugins in the order in which they run, disabled ones included.
    pub plugins: Vec<Arc<Plugin>>,
    /// Bundled plugins that are off. They are not compiled until they are enabled.
    pub dormant: Vec<&'static str>,
    /// The tools on offer.
    pub tools: Vec<Arc<PluginTool>>,
    /// What denies every call until it is mended.
    pub faults: Vec<Fault>,
    /// What the user should know, though it blocks nothing. Each names its mend.
    pub problems: Vec<String>,
    pub(super) configs: Configs,
}

impl Roster {
    /// Every layer's table for the plugin of this name, in the order in which they apply.
    pub fn sources(&self, name: &str) -> Vec<Source<'_>> {
        self.configs.sources(name)
    }
}

/// A plugin that never loaded, or a broken configuration.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    /// The plugin's name, or its file's if it has none; `tenter` for a configuration.
    pub name: String,
    /// The layer that it is in.
    pub layer: Layer,
    /// The file at fault, unless it is bundled.
    pub path: Option<PathBuf>,
    /// The file, the cause and the mend.
    pub message: String,
    /// Whether the plugin is only observed, so that its fault blocks nothing.
    pub observed: bool,
    /// Whether it is the administrator's, so that no pass lifts it.
    pub managed: bool,
}

impl Fault {
    pub(crate) fn opinion(&self) -> Opinion {
        Opinion {
            plugin: self.name.as_str().into(),
            rulings: vec![Ruling::new(Action::Deny, &self.message)],
            failure: Some(self.message.clone()),
            observed: self.observed,
            ..Opinion::default()
        }
    }
}
