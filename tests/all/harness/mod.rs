//! What every end-to-end test starts from.

mod embedded;
mod guests;
mod model;
mod scratch;
pub mod server;

pub use guests::{guest, patch, plugin, puppet, repository, rogue};
pub use model::MockModel;
pub use scratch::{Ran, Scratch};
