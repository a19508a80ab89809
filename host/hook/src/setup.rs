//! Sets up a host and a runtime, the same way for every command.

use std::io;
use std::path::{self, PathBuf};
use std::time::Duration;

use tenter_runtime::policy::paths;
use tenter_runtime::{Compiler, Error, Folders, Lifetime, Options, is_plugin_file};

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
            .map(|path| plugins_in(paths::normalise(&path)))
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

/// A policy's folder is laid out as a layer is, and naming it must not load nothing.
fn plugins_in(path: PathBuf) -> PathBuf {
    let inner = path.join(Folders::PLUGINS);
    let holds_plugins = || {
        let mut files = path.read_dir().into_iter().flatten().flatten();
        files.any(|file| is_plugin_file(file.file_name().as_ref()))
    };
    if inner.is_dir() && !holds_plugins() {
        inner
    } else {
        path
    }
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
