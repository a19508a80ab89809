//! Keeps the links in a cloned project from steering a write to any other file of the user's.

use std::path::{Path, PathBuf};

use anyhow::ensure;
use tenter_runtime::policy::paths;

/// Where `path` leads, whether or not anything is there yet.
pub fn resolve(path: &Path) -> PathBuf {
    paths::resolve(Path::new(""), path, &|at| at.read_link().ok())
}

pub fn ensure_inside(path: &Path, project: &Path) -> anyhow::Result<()> {
    ensure!(
        resolve(path).starts_with(resolve(project)),
        "{} leads out of the project through a link, so it is not changed",
        path.display()
    );
    Ok(())
}
