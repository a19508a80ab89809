//! Loads, sandboxes, reloads and dispatches to Tenter plugins. It knows nothing of models, so any
//! agent can embed it.
//!
//! ```no_run
//! use std::sync::Arc;
//!
//! use tenter_runtime::policy::{Event, Moment, Session, ToolCall, Verdict};
//! use tenter_runtime::{Folders, Host, Options};
//!
//! # async fn judge() -> Result<(), tenter_runtime::Error> {
//! let host = Host::open(Options::new(Folders::from_env()?, "/srv/project"))?;
//! let session = Arc::new(Session { project: host.project().into(), cwd: host.project().into(), ..Session::default() });
//! let input = serde_json::json!({ "command": "sudo make install" });
//! let call = ToolCall { id: "1".into(), name: "Bash".into(), input };
//! let judgement = host.dispatch(&Event { session, moment: Moment::PreToolUse(Arc::new(call)) }).await;
//! if judgement.verdict == Verdict::Deny {
//!     println!("{}", judgement.reason());
//! }
//! # Ok(())
//! # }
//! ```

#![cfg_attr(
    not(feature = "full"),
    allow(
        dead_code,
        unused_imports,
        reason = "what only compiling and sending need"
    )
)]

mod builds;
mod capabilities;
mod code;
mod dispatch;
mod error;
pub mod files;
mod folders;
mod host;
mod inspect;
mod loading;
pub mod log;
mod notices;
mod options;
mod passes;
mod platform;
mod plugin;
mod sandbox;
mod subject;
#[doc(hidden)]
pub mod support;
mod tools;
mod trust;
mod watch;

pub use builds::{Compiler, serve_compile_job};
pub use capabilities::{HttpRequest, HttpResponse, ProgramExit, StandIns, State, StateError};
pub use dispatch::Handler;
pub use error::Error;
pub use folders::{Folders, find_project};
pub use host::Host;
pub use inspect::Specimen;
pub use loading::{Fault, Roster, is_plugin_file};
pub use notices::{Announced, Notice};
pub use options::{Bundle, BundledPlugin, Lifetime, Options, ReadLink};
pub use passes::Passes;
pub use plugin::Plugin;
pub use sandbox::TICK;
pub use tenter_policy as policy;
pub use tenter_shell as shell;
pub use tools::{PluginTool, ToolReply};
pub use trust::Trust;
pub use watch::Watcher;
