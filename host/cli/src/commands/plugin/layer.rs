//! Which layer a command changes, and where that is.

use std::path::PathBuf;

use tenter_runtime::policy::Layer;
use tenter_runtime::{Folders, Options};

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
