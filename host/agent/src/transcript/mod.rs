//! Sessions on disk, in Claude Code's place and format, which the Agent SDKs read for themselves.

mod exchange;
mod locate;
mod read;
mod write;

pub(crate) use locate::Shelf;
pub(crate) use read::Restored;
pub use write::Mirror;
pub(crate) use write::{Sidechains, Stamp, Transcript, UserRecord};

/// Marks the records whose thinking blocks are bound to a system prompt that Tenter has stored.
const ENTRYPOINT: &str = "tenter";

/// The type of the record that stores the system prompt and the tools.
const PREFIX_RECORD: &str = "tenter-prefix";

/// The type of the record that stores the running costs.
const COSTS_RECORD: &str = "cost-state";
