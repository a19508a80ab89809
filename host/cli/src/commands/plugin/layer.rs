//! Which layer a command changes, and where that is.

use std::path::PathBuf;

use tenter_runtime::policy::Layer;
use tenter_runtime::{Folders, Options, is_plugin_file};

/// The flags that choose the layer to change. The user's is the default.
#[derive(Clone, Copy, Default, clap::Args)]
pub struct LayerArgs {
    /// Change the project's .tenter folder, in place of your own
    #[arg(long)]
    project: bool,
    /// Change the administrator's folder, which nobody else can loosen
    #[arg(long, conflicts_with = "project")]
    system: bool,
}

impl LayerArgs {
    pub fn layer(self) -> Layer {
        match (self.project, self.system) {
            (true, _) => Layer::Project,
            (_, true) => Layer::System,
            _ => Layer::User,
        }
    }
}

/// The folder that holds a layer's `plugins` and `tenter.toml`.
pub fn root_of(layer: Layer, options: &Options) -> PathBuf {
    match layer {
        Layer::System => options.folders.system.clone(),
        Layer::Project => options.project.join(Folders::PROJECT),
        Layer::Bundled | Layer::User | Layer::Flag => options.folders.user.clone(),
    }
}

/// The files that are named like plugins, in this folder of each layer that a command can change.
pub fn plugin_files(options: &Options, folder: &str) -> Vec<(Layer, PathBuf)> {
    let mut found = Vec::new();
    for layer in [Layer::System, Layer::User, Layer::Project] {
        let files = root_of(layer, options).join(folder).read_dir();
        let files = files.into_iter().flatten().flatten();
        let plugins = files.filter(|file| is_plugin_file(file.file_name().as_ref()));
        found.extend(plugins.map(|file| (layer, file.path())));
    }
    found.sort();
    found
}
