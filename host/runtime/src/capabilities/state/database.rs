//! The store in SQLite. Each change is one transaction, so a killed process loses no stored value.

use std::path::Path;
use std::time::Duration;

use rusqlite::{Connection, ErrorCode, OptionalExtension, TransactionBehavior, params};

use super::Space;
use crate::files;

const FORMAT: i64 = 1;
const KEPT_SECONDS: i64 = 30 * 24 * 60 * 60;
const LONGEST_WAIT: Duration = Duration::from_secs(30);
/// What an entry counts for beyond its text, so that many empty ones are bounded too.
const ENTRY_BYTES: usize = 32;

const SCHEMA: &str = "
    CREATE TABLE spaces (
        id INTEGER PRIMARY KEY,
        owner TEXT NOT NULL,
        project TEXT NOT NULL,
        session TEXT NOT NULL,
        bytes INTEGER NOT NULL,
        expires INTEGER,
        UNIQUE (owner, project, session)
    );
    CREATE INDEX spaces_by_expiry ON spaces (expires);
    CREATE TABLE entries (
        space INTEGER NOT NULL REFERENCES spaces ON DELETE CASCADE,
        key TEXT NOT NULL,
        value TEXT NOT NULL,
        PRIMARY KEY (space, key)
    ) WITHOUT ROWID;";

pub(super) type Result<T> = std::result::Result<T, Fault>;

#[derive(Debug, thiserror::Error)]
pub(super) enum Fault {
    #[error("it has format {0}, from a newer Tenter; upgrade Tenter")]
    Newer(i64),
    #[error("it is damaged; move it away, and Tenter starts an empty one")]
    Damaged,
    #[error("{0}")]
    Sqlite(rusqlite::Error),
    #[error("{0}")]
    Lock(#[from] crate::Error),
}

impl From<rusqlite::Error> for Fault {
    fn from(error: rusqlite::Error) -> Fault {
        match error.sqlite_error_code() {
            Some(ErrorCode::NotADatabase | ErrorCode::DatabaseCorrupt) => Fault::Damaged,
            _ => Fault::Sqlite(error),
        }
    }
}

#[derive(Debug)]
pub(super) struct Database(Connection);

impl Database {
    /// Opens the file, or else a database in memory.
    pub(super) fn open(file: Option<&Path>) -> Result<Database> {
        // SQLite does not wait for its own lock while it changes a new file's journal mode.
        let _lock = file
            .map(|file| files::lock(&file.with_extension("lock")))
            .transpose()?;
        let connection = file.map_or_else(Connection::open_in_memory, Connection::open)?;
        connection.busy_timeout(LONGEST_WAIT)?;
        connection.execute_batch("PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON;")?;
        match connection.pragma_query_value(None, "user_version", |row| row.get(0))? {
            0 => {
                connection.pragma_update(None, "journal_mode", "WAL")?;
                connection.execute_batch(&format!(
                    "BEGIN IMMEDIATE; {SCHEMA} PRAGMA user_version = {FORMAT}; COMMIT;"
                ))?;
            }
            FORMAT => {}
            newer => return Err(Fault::Newer(newer)),
        }
        Ok(Database(connection))
    }

    pub(super) fn read(&self, space: &Space, key: &str) -> Result<Option<String>> {
        read(&self.0, space, key)
    }

    /// Stores the value that `decide` gives, and returns its result; or `None` if there is no room.
    pub(super) fn change<T>(
        &mut self,
        space: &Space,
        key: &str,
        decide: impl FnOnce(Option<String>) -> (Option<String>, T),
    ) -> Result<Option<T>> {
        let transaction = self
            .0
            .transaction_with_behavior(TransactionBehavior::Immediate)?;
        let old = read(&transaction, space, key)?;
        let (new, result) = decide(old.clone());
        if new == old {
            return Ok(Some(result));
        }
        let size = |value: &Option<String>| {
            value
                .as_ref()
                .map_or(0, |value| (ENTRY_BYTES + key.len() + value.len()) as i64)
        };
        let growth = size(&new) - size(&old);
        let (id, bytes): (i64, i64) = transaction
            .prepare_cached(
                "INSERT INTO spaces (owner, project, session, bytes, expires) VALUES (?1, ?2, ?3, ?4, unixepoch() + ?5)
                 ON CONFLICT DO UPDATE SET bytes = bytes + ?4, expires = excluded.expires RETURNING id, bytes",
            )?
            .query_row(params![space.owner, space.project, space.session, growth, space.expires.then_some(KEPT_SECONDS)], |row| {
                Ok((row.get(0)?, row.get(1)?))
            })?;
        if growth > 0 && bytes > (space.most_kib as i64) << 10 {
            return Ok(None);
        }
        match new {
            Some(value) => transaction
                .prepare_cached("REPLACE INTO entries VALUES (?, ?, ?)")?
                .execute(params![id, key, value])?,
            None => transaction
                .prepare_cached("DELETE FROM entries WHERE space = ? AND key = ?")?
                .execute(params![id, key])?,
        };
        if bytes == growth {
            // Old sessions go as new ones come.
            transaction.execute("DELETE FROM spaces WHERE expires < unixepoch()", [])?;
        }
        transaction.commit()?;
        Ok(Some(result))
    }
}

fn read(connection: &Connection, space: &Space, key: &str) -> Result<Option<String>> {
    let mut query = connection.prepare_cached(
        "SELECT value FROM entries JOIN spaces ON space = id WHERE owner = ? AND project = ? AND session = ? AND key = ?",
    )?;
    Ok(query
        .query_row(
            params![space.owner, space.project, space.session, key],
            |row| row.get(0),
        )
        .optional()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn space(session: &str) -> Space {
        Space {
            owner: "a".into(),
            project: "/p".into(),
            session: session.into(),
            expires: !session.is_empty(),
            most_kib: 1,
        }
    }

    fn set(database: &mut Database, session: &str) {
        database
            .change(&space(session), "key", |_| (Some("value".into()), ()))
            .unwrap()
            .unwrap();
    }

    #[test]
    fn old_sessions_are_removed_and_projects_are_kept() {
        let mut database = Database::open(None).unwrap();
        for session in ["", "old", "recent"] {
            set(&mut database, session);
        }
        database
            .0
            .execute(
                "UPDATE spaces SET expires = expires - ? - 1 WHERE session != 'recent'",
                [KEPT_SECONDS],
            )
            .unwrap();
        set(&mut database, "new");
        let kept = ["", "old", "recent", "new"]
            .map(|session| database.read(&space(session), "key").unwrap().is_some());
        assert_eq!(kept, [true, false, true, true]);
        assert_eq!(
            database
                .0
                .query_row("SELECT count(*) FROM entries", [], |row| row.get(0)),
            Ok(3)
        );
    }

    #[test]
    fn a_newer_format_is_refused() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("state.db");
        Database::open(Some(&file))
            .unwrap()
            .0
            .pragma_update(None, "user_version", 2)
            .unwrap();
        assert!(matches!(Database::open(Some(&file)), Err(Fault::Newer(2))));
    }
}
