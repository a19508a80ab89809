//! Which files hold credentials, and which can switch an agent's guards off.
//!
//! The bundled guards and the host's file capability share these tables. Everything goes by the
//! path alone, in any letter case and with either separator: no file is opened.

mod agents;
mod parts;
mod secrets;
mod sieve;

pub use agents::{AGENT_SETTINGS, is_agent_folder, is_agent_settings};
pub use parts::fold;
pub use secrets::{Secret, secret_file, secret_folder, typical_secret_paths};
