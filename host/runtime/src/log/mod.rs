//! The decision log: a line of JSON for each event that was judged.
//!
//! It is private to the user and bounded in size. It holds no secrets, file contents, outputs or
//! prompts, yet enough of each call to replay it.

mod discreet;
mod record;
mod store;

pub use discreet::Excerpt;
pub(crate) use discreet::is_wording;
pub use record::{FORMAT, Finding, PluginPart, Record, Refusal};
pub use store::Log;
pub use tenter_secrets::redact as mask;
