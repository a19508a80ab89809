//! Runs one call in one fresh instance, within its limits and with only what it was granted.

pub(crate) mod bindings;
mod call;
mod engine;
mod exports;
mod guest;
mod imports;
mod limiter;
mod linker;
mod machine;
mod printed;
mod report;
mod shell;
mod ticker;
mod wasi;

pub(crate) use call::Linked;
pub(crate) use guest::{Charter, Guest};
pub(crate) use machine::Machine;
pub(crate) use report::{Failure, Report};
pub use ticker::TICK;

/// The version of `wit/` that this host implements.
pub(crate) const CONTRACT: &str = "tenter:plugin@0.1.0";
pub(crate) use shell::SharedAnalysis;
