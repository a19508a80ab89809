//! Sets up a host and a runtime, the same way for every command.

use std::io;
use std::path::{self, PathBuf};
use std::time::Duration;

use tenter_runtime::policy::paths;
use tenter_runtime::{Compiler, Error, Folders, Lifetime, Options};

/// The hidden subcommand that compiles a plugin.
pub const COMPILE_COMMAND: &str = "compile-job";

/// The options for `project`, with the bundled plugins and those at `plugins`.
/// `tenter` is the program that compiles them.
pub fn options(
    folders: Folders,
    project: PathBuf,
    plugins: &[PathBuf],
    lifetime: Lifetime,
    tenter: PathBuf,
) -> Result<Options, Error> {
    let absolute = |path: &PathBuf| {
        path::absolute(path)
            .map(|path| paths::normalise(&path))
            .map_err(Error::io("find", path))
    };
    Ok(Options {
        bundle: tenter_bundled::BUNDLE,
        plugins: plugins.iter().map(absolute).collect::<Result<_, _>>()?,
        lifetime,
        compiler: Compiler::Child(tenter, vec![COMPILE_COMMAND.into()]),
        ..Options::new(folders, project)
    })
}

/// Runs `work` on a runtime of this thread's own.
pub fn block_on<T>(work: impl Future<Output = T>) -> io::Result<T> {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()?;
    let result = runtime.block_on(work);
    // A plugin's file operation that never returns must not keep the process alive.
    runtime.shutdown_timeout(Duration::from_millis(100));
    Ok(result)
}
