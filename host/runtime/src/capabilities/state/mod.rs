//! A bounded key-value store that all of Tenter's processes share.

mod database;
mod host;

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use tenter_policy::{Limits, Session};

use crate::Folders;
use crate::support::lock;
use database::Database;

const MAX_KEY_BYTES: usize = 1024;

/// Plugins' state, and the host's own notes on sessions. Nothing is opened until it is used, and
/// clones share one connection. Its methods block while another process writes.
#[derive(Clone, Debug)]
pub struct State {
    /// `None` keeps it in memory.
    file: Option<PathBuf>,
    database: Arc<Mutex<Option<Database>>>,
}

/// Why state could not be read or stored. What was stored before is unchanged.
#[derive(Debug, thiserror::Error)]
pub enum StateError {
    /// The value would pass this limit, in KiB.
    #[error(
        "the state would pass its limit of state-kib = {0}; delete keys, or raise the limit in tenter.toml"
    )]
    Full(usize),
    /// The key is too long.
    #[error("a key can have at most {MAX_KEY_BYTES} bytes")]
    LongKey,
    /// The store itself is at fault.
    #[error("cannot use the state in {}: {cause}", file.display())]
    Unusable {
        /// The database.
        file: PathBuf,
        /// What is wrong with it.
        cause: String,
    },
}

/// One owner's keys, for one session or one project.
struct Space {
    owner: String,
    project: String,
    /// Empty for the project's space.
    session: String,
    /// Whether it is removed once it has gone unwritten for long.
    expires: bool,
    most_kib: usize,
}

impl Space {
    fn name_of(session: &Session) -> String {
        format!("{}:{}", session.agent, session.id)
    }

    fn of_host(session: &Session) -> Space {
        Space {
            // No plugin can have this name.
            owner: "(host)".to_owned(),
            project: session.project.to_string_lossy().into_owned(),
            session: Space::name_of(session),
            expires: true,
            most_kib: Limits::default().state_kib(),
        }
    }
}

impl State {
    /// The user's store.
    pub fn new(folders: &Folders) -> State {
        State {
            file: Some(folders.state.join("state.db")),
            database: Arc::default(),
        }
    }

    /// An empty store that ends with its last clone.
    pub fn in_memory() -> State {
        State {
            file: None,
            database: Arc::default(),
        }
    }

    /// The host's own note on a session, which no plugin sees.
    pub fn get(&self, session: &Session, key: &str) -> Result<Option<String>, StateError> {
        self.read(&Space::of_host(session), key)
    }

    /// Replaces such a note in one atomic step, and returns the new one. `None` is no note.
    pub fn update(
        &self,
        session: &Session,
        key: &str,
        change: impl FnOnce(Option<String>) -> Option<String>,
    ) -> Result<Option<String>, StateError> {
        self.change(&Space::of_host(session), key, |old| {
            let new = change(old);
            (new.clone(), new)
        })
    }

    fn read(&self, space: &Space, key: &str) -> Result<Option<String>, StateError> {
        self.with_database(key, |database| database.read(space, key))
    }

    /// `decide` takes the old value, and gives the new one and the result.
    fn change<T>(
        &self,
        space: &Space,
        key: &str,
        decide: impl FnOnce(Option<String>) -> (Option<String>, T),
    ) -> Result<T, StateError> {
        let stored = self.with_database(key, |database| database.change(space, key, decide))?;
        stored.ok_or(StateError::Full(space.most_kib))
    }

    fn with_database<T>(
        &self,
        key: &str,
        work: impl FnOnce(&mut Database) -> database::Result<T>,
    ) -> Result<T, StateError> {
        if key.len() > MAX_KEY_BYTES {
            return Err(StateError::LongKey);
        }
        let mut slot = lock(&self.database);
        let opened = slot
            .take()
            .map_or_else(|| Database::open(self.file.as_deref()), Ok);
        opened
            .and_then(|database| work(slot.insert(database)))
            .map_err(|fault| StateError::Unusable {
                file: self.file.clone().unwrap_or_default(),
                cause: fault.to_string(),
            })
    }
}
