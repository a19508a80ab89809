//! Turns a component into checked native code, once, and keeps it in the user's private cache.
//!
//! Everything that a hostile file could make slow (compiling, `describe`, its schemas) is one
//! [`Job`], which a [`Compiler`] can run in a process of its own.

mod compiler;
#[cfg_attr(not(feature = "full"), path = "no_job.rs")]
mod job;
#[cfg(feature = "full")]
mod snapshot;
mod store;
mod sweep;

pub use compiler::{Compiler, serve_compile_job};
pub(crate) use store::{Builds, MAX_PLUGIN_BYTES, Origin};
pub(crate) use sweep::Needs;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::files;

/// Names the code that made a cache entry. Wasmtime itself checks only its major version, which
/// would keep native code from before a fix to its compiler.
pub(crate) fn toolchain() -> String {
    format!(
        "{}-{}",
        env!("CARGO_PKG_VERSION"),
        wasmtime_environ::VERSION
    )
}

/// A piece of work on the component with this digest.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Job {
    pub(crate) digest: String,
    /// `None` compiles and describes it. Otherwise these settings are checked against its schema, and
    /// given to its `init`. If that makes a snapshot, the resulting manifest has no `init` left to run.
    pub(crate) settings: Option<Map<String, Value>>,
}

impl Job {
    /// The name of the job's results in the cache.
    pub(crate) fn key(&self) -> String {
        match &self.settings {
            None => self.digest.clone(),
            Some(settings) => {
                let settings = files::digest(Value::from(settings.clone()).to_string().as_bytes());
                format!("{}.{settings}", self.digest)
            }
        }
    }
}

/// Why a job gave no result.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
pub(crate) enum BuildError {
    /// The file or the settings are at fault, so trying again would change nothing.
    #[error("{0}")]
    Refused(String),
    /// The machine is at fault.
    #[error("{0}")]
    Unavailable(String),
}

impl From<crate::Error> for BuildError {
    fn from(error: crate::Error) -> BuildError {
        BuildError::Unavailable(error.to_string())
    }
}
