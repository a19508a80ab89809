//! Sets up a host and a runtime, the same way for every command.

use std::env;
use std::path::{self, PathBuf};
use std::time::Duration;

use anyhow::Context;
use tenter_runtime::policy::paths;
use tenter_runtime::{Compiler, Folders, Lifetime, Options, find_project};

/// The hidden subcommand that compiles a plugin.
pub const COMPILE_COMMAND: &str = "compile-job";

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
        let absolute = |path| path::absolute(path).map(|path| paths::normalise(&path));
        Ok(Options {
            bundle: tenter_bundled::BUNDLE,
            plugins: self
                .plugins
                .iter()
                .map(absolute)
                .collect::<Result<_, _>>()?,
            lifetime,
            compiler: Compiler::Child(env::current_exe()?, vec![COMPILE_COMMAND.into()]),
            ..Options::new(folders, project)
        })
    }
}

/// The working directory.
pub fn cwd() -> anyhow::Result<PathBuf> {
    env::current_dir().context("cannot read the working directory; change to one that exists")
}

/// Runs `work` on a runtime of this thread's own.
pub fn block_on<T>(work: impl Future<Output = anyhow::Result<T>>) -> anyhow::Result<T> {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()?;
    let result = runtime.block_on(work);
    // A plugin's file operation that never returns must not keep the process alive.
    runtime.shutdown_timeout(Duration::from_millis(100));
    result
}
