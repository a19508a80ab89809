//! What the host offers every plugin, with no grant.

use serde::de::DeserializeOwned;

use crate::bindings::host;
pub use crate::bindings::host::{add_context, log, own_folders, rule_enabled};

/// The plugin's `settings` table, which the host has checked against its schema.
pub fn settings<T: DeserializeOwned>() -> crate::Result<T> {
    Ok(serde_json::from_str(&host::settings())?)
}
