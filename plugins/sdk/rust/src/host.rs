//! What the host offers every plugin, with no grant.

use std::sync::Mutex;

use serde::de::DeserializeOwned;

use crate::bindings::host;
pub use crate::bindings::host::{add_context, log, own_folders, rule_enabled};

/// The plugin's `settings` table, which the host has checked against its schema.
pub fn settings<T: DeserializeOwned>() -> crate::Result<T> {
    Ok(serde_json::from_str(&host::settings())?)
}

/// Stands in for standard output and error, a line at a time.
pub fn print(bytes: &[u8]) {
    static LINE: Mutex<Vec<u8>> = Mutex::new(Vec::new());
    // It is held only if this is the report of a failure in here.
    let Ok(mut line) = LINE.try_lock() else {
        return;
    };
    for part in bytes.split_inclusive(|byte| *byte == b'\n') {
        line.extend(part);
        if let Some(whole) = line.strip_suffix(b"\n") {
            log(&String::from_utf8_lossy(whole));
            line.clear();
        }
    }
}
