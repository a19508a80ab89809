//! Which files hold credentials or could switch guards off, by the tables of the bundled guards.

use std::path::Path;

use tenter_sensitive_paths as tables;

/// Whether the file at `path` is one that by custom holds credentials. Templates and public keys do not.
pub fn is_secret_file(path: &Path) -> bool {
    tables::secret_file(&path.to_string_lossy()).is_some()
}

/// Whether a change at `path` could switch an agent's guards off: an agent's settings or hooks, its
/// folder as a whole, or anything in a `.tenter` folder.
pub fn is_agent_settings(path: &Path) -> bool {
    let path = path.to_string_lossy();
    tables::is_agent_settings(&path) || tables::is_agent_folder(&path)
}
