//! From the files on disk to a [`Roster`], in three steps: a [`Survey`] lists the files, the
//! [`Index`](index::Index) says which build each one is, and the configuration sets their terms.

mod assembly;
mod candidates;
mod clashes;
mod configs;
mod entry;
mod index;
mod roster;
mod survey;

pub(crate) use assembly::Loader;
pub use roster::{Fault, Roster};
pub use survey::is_plugin_file;
pub(crate) use survey::{Survey, config_for};
