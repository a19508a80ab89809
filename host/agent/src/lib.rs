//! An agent session whose hooks and tools are Tenter plugins.
//!
//! Fill in [`Options`], start a [`Session`], send it prompts through its [`Handle`], and read its
//! [`Event`]s. Tools, hooks and approval can be closures ([`ToolFn`], [`HookFn`], [`Approver`]).
//!
//! ```no_run
//! use std::sync::Arc;
//!
//! use tenter_agent::runtime::{self, Folders, Host};
//! use tenter_agent::{Approval, EventKind, Options, Question, Session};
//!
//! # async fn review() -> Result<(), Box<dyn std::error::Error>> {
//! let host = Host::open(runtime::Options::new(Folders::from_env()?, "/srv/project"))?;
//! let mut options = Options::new(host);
//! options.max_budget_usd = Some(1.0);
//! options.approver = Some(Arc::new(|question: Question| async move {
//!     Approval::deny(format!("a review has no use for {}", question.call.name))
//! }));
//!
//! let mut session = Session::start(options).await?;
//! session.handle().send("Look for bugs in src/");
//! session.handle().close();
//! while let Some(event) = session.next().await {
//!     match event.kind {
//!         EventKind::ToolCall { call, clearance, .. } => println!("{}: {clearance:?}", call.name),
//!         EventKind::Result(result) => println!("{} (${:.2})", result.text, result.costs.total_usd),
//!         _ => {}
//!     }
//! }
//! # Ok(())
//! # }
//! ```

mod agent;
mod approval;
mod context;
mod cost;
mod env;
mod error;
mod event;
pub mod hooks;
mod list;
pub mod mcp;
pub mod model;
#[cfg_attr(
    not(target_os = "linux"),
    expect(dead_code, unused_imports, reason = "some of it serves the sandbox")
)]
pub mod permissions;
mod prompt;
mod sandbox;
mod session;
pub mod settings;
mod subagent;
pub mod tools;
mod transcript;

pub use tenter_policy as policy;
pub use tenter_runtime as runtime;
use tenter_runtime::support::lock;
pub use uuid::Uuid;

pub use self::agent::reserved_tool_names;
pub use self::approval::{Approval, Approver, Question};
pub use self::cost::{Costs, ModelCost};
pub use self::error::StartError;
pub use self::event::{
    Clearance, Denier, Ending, Event, EventKind, Finding, SessionInfo, Task, TaskReport,
    TaskStatus, TaskUsage, TurnResult,
};
pub use self::prompt::Prompt;
pub use self::session::{
    BypassNotEnabled, ContextUsage, Handle, HookFn, Options, Resume, Session, ToolFn,
};
pub use self::subagent::{AgentDefinition, AgentServer, MemoryScope};
pub use self::transcript::Mirror;
