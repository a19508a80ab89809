//! Why the host itself cannot work. What is wrong with a plugin is a [`Fault`](crate::Fault) instead.

use std::io;
use std::path::{Path, PathBuf};

/// A failure of the host's own set-up.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// There is nowhere to keep configuration and compiled code.
    #[error("cannot find your home folder; set HOME")]
    NoHome,
    /// A file operation failed.
    #[error("cannot {doing} {}: {cause}", path.display())]
    Io {
        /// The operation, as a verb.
        doing: &'static str,
        /// The file or folder.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// Somebody else could have written a folder that holds native code or trust.
    #[error("{} is open to other users, so nothing in it can be trusted; delete it, and Tenter makes a private one", .0.display())]
    NotPrivate(PathBuf),
    /// A project could have shipped the folder that holds native code or trust.
    #[error("{} is inside the project, which could have supplied it; point XDG_CACHE_HOME and XDG_STATE_HOME elsewhere", .0.display())]
    InsideProject(PathBuf),
    /// One of Tenter's own records cannot be understood.
    #[error("{} is damaged or from a newer Tenter ({cause}); upgrade Tenter or delete the file", path.display())]
    Record {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        cause: String,
    },
    /// Wasmtime could not start.
    #[error("cannot start the WebAssembly engine: {0:#}")]
    Engine(wasmtime::Error),
    /// The plugins folders cannot be watched.
    #[error("cannot watch for changed plugins: {0}")]
    Watch(#[from] notify::Error),
}

impl Error {
    /// For `map_err`: names the operation and the path that an I/O error belongs to.
    pub fn io(doing: &'static str, path: &Path) -> impl FnOnce(io::Error) -> Error {
        move |cause| Error::Io {
            doing,
            path: path.to_owned(),
            cause,
        }
    }
}
