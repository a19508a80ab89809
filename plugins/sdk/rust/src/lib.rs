//! Write a Tenter plugin in Rust.
//!
//! A plugin is a `cdylib` built for `wasm32-wasip2`. It describes itself with one [`Plugin`] value
//! and hands that to [`plugin!`]:
//!
//! ```no_run
//! use tenter_sdk::{Call, Kind, Plugin, Verdict};
//!
//! fn judge(call: &Call) -> Option<Verdict> {
//!     let runs_sudo = call.shell().commands.iter().any(|command| command.program == "sudo");
//!     runs_sudo.then(|| Verdict::deny("sudo", "Do this without sudo, or ask the user to."))
//! }
//!
//! tenter_sdk::plugin!(Plugin::new("no-sudo").rule("sudo", "Any use of sudo").pre_tool_use(Kind::Shell, judge));
//! ```
//!
//! Files and environment variables are reached through `std`, as far as they are granted.

mod bindings;
mod event;
mod exports;
pub mod glob;
mod host;
pub mod http;
mod macros;
mod patch;
mod plugin;
pub mod programs;
pub mod search;
pub mod shell;
pub mod state;
mod verdict;

pub use event::{Call, Kind, Matcher, Output, Path, Session, Stop, session};
pub use host::{add_context, log, own_folders, rule_enabled, settings};
pub use patch::Patch;
pub use plugin::{Plugin, Tool};
pub use serde;
pub use serde_json::{self, Value, json};
pub use verdict::{Answer, Objection, OutputVerdict, Verdict};

/// Any error. A hook that returns one has failed; a tool's error goes to the model.
pub type Error = Box<dyn std::error::Error>;

/// A result with any error.
pub type Result<T> = std::result::Result<T, Error>;

/// What the macros expand to.
#[doc(hidden)]
pub mod __private {
    pub use crate::exports::Exports;
    pub use crate::host::print;

    pub mod bindings {
        pub use crate::bindings::{export, exports, rest};
    }
}
