//! Judges other agents' hook events: from a payload's bytes to the agent's answer.
//!
//! [`run`] is a whole hook process. A server keeps a [`Judge`] for each project instead.
//!
//! An agent starts that process for every tool call, so this crate links little, and a call that
//! changes nothing writes nothing but its log record.

#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod heap;
mod judge;
mod notices;
mod process;
mod sessions;
pub mod setup;

pub use judge::Judge;
pub use process::{DEADLINE, Invocation, deadline_for, run};
pub use sessions::SessionRecord;
