//! Plumbing that Tenter's other crates share with this one. It is no part of the embedding API.

#[cfg(feature = "full")]
mod http;

use std::error::Error;
use std::sync::{Mutex, MutexGuard, PoisonError};

#[cfg(feature = "full")]
pub use self::http::http_client;
pub use crate::platform::{end_process_group, exit_code};

/// Takes a lock that guards nothing that a panic could leave half changed.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// An error and its sources, where libraries put the useful part, such as "connection refused".
pub fn with_causes(error: &(dyn Error + 'static)) -> String {
    let causes = std::iter::successors(Some(error), |&error| error.source());
    let causes: Vec<String> = causes.map(ToString::to_string).collect();
    causes.join(": ")
}
