//! What every end-to-end test starts from.

mod guests;
mod scratch;

pub use guests::{guest, patch, plugin, puppet, repository};
pub use scratch::{Ran, Scratch};
