//! Sets up a host and a runtime, the same way for every command.

use std::env;
use std::path::PathBuf;

use anyhow::Context;
use tenter_hook::setup;
pub use tenter_hook::setup::COMPILE_COMMAND;
use tenter_runtime::{Folders, Lifetime, Options, find_project};

/// The flags that choose plugins.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct PluginArgs {
    /// Also load the plugins in this folder, or this one file. They are trusted
    #[arg(long, visible_alias = "plugin", value_name = "PATH")]
    pub plugins: Vec<PathBuf>,
}

impl PluginArgs {
    /// The options for the project that the working directory is in.
    pub fn options(&self, lifetime: Lifetime) -> anyhow::Result<Options> {
        let folders = Folders::from_env()?;
        let project = find_project(&cwd()?, &folders.home);
        let tenter = env::current_exe()?;
        Ok(setup::options(
            folders,
            project,
            &self.plugins,
            lifetime,
            tenter,
        )?)
    }
}

/// The working directory.
pub fn cwd() -> anyhow::Result<PathBuf> {
    env::current_dir().context("cannot read the working directory; change to one that exists")
}

/// Runs `work` on a runtime of this thread's own.
pub fn block_on<T>(work: impl Future<Output = anyhow::Result<T>>) -> anyhow::Result<T> {
    setup::block_on(work)?
}
