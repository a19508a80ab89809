//! A bounded key-value store, private to the plugin. Nothing else outlives a call.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::Result;
use crate::bindings::state;
pub use crate::bindings::state::Scope;

/// The value under `key`.
pub fn get<T: DeserializeOwned>(scope: Scope, key: &str) -> Result<Option<T>> {
    decode(state::get(scope, key)?.as_deref())
}

/// Stores `value` under `key`, as JSON.
pub fn set(scope: Scope, key: &str, value: &impl Serialize) -> Result<()> {
    Ok(state::set(
        scope,
        key,
        Some(&serde_json::to_string(value)?),
    )?)
}

/// Deletes `key`.
pub fn remove(scope: Scope, key: &str) -> Result<()> {
    Ok(state::set(scope, key, None)?)
}

/// Replaces the value under `key` atomically, and returns the new one. `change` runs again if
/// another call got there first.
pub fn update<T: Serialize + DeserializeOwned>(
    scope: Scope,
    key: &str,
    change: impl Fn(Option<T>) -> T,
) -> Result<T> {
    loop {
        let old = state::get(scope, key)?;
        let new = change(decode(old.as_deref())?);
        if state::swap(
            scope,
            key,
            old.as_deref(),
            Some(&serde_json::to_string(&new)?),
        )? {
            return Ok(new);
        }
    }
}

fn decode<T: DeserializeOwned>(json: Option<&str>) -> Result<Option<T>> {
    Ok(json.map(serde_json::from_str).transpose()?)
}
