//! How a call went, and why it failed.

use tenter_policy::{Limits, text};
use wasmtime::component::ResourceTableError;
use wasmtime::{Trap, WasmBacktrace};

pub(super) const MAX_REASON_BYTES: usize = 10_000;

/// Why a call gave no answer.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Failure {
    #[error("it passed its limit of {0} = {1}")]
    Limit(&'static str, usize),
    #[error("it crashed: {0}")]
    Crash(String),
    #[error("it reported an error: {0}")]
    Reported(String),
    #[error("{0}")]
    Other(String),
}

impl Failure {
    pub(super) fn reported(mut message: String) -> Failure {
        text::shorten(&mut message, MAX_REASON_BYTES);
        Failure::Reported(message)
    }
}

/// How a call went.
pub(crate) struct Report<T> {
    pub(crate) result: Result<T, Failure>,
    /// What the guest printed, and its stack if it trapped.
    pub(crate) printed: String,
    pub(crate) context: Vec<String>,
    /// What it was last refused, and the mend.
    pub(crate) refusal: Option<String>,
}

impl<T> Report<T> {
    pub(crate) fn failed(failure: Failure) -> Report<T> {
        Report {
            result: Err(failure),
            printed: String::new(),
            context: Vec::new(),
            refusal: None,
        }
    }

    pub(super) fn and_then<U>(self, convert: impl FnOnce(T) -> Result<U, Failure>) -> Report<U> {
        Report {
            result: self.result.and_then(convert),
            printed: self.printed,
            context: self.context,
            refusal: self.refusal,
        }
    }
}

/// A guest's stack, innermost first, with Rust's symbols as their authors wrote them.
pub(super) fn describe_stack(stack: &WasmBacktrace) -> String {
    let mut lines = Vec::from_iter(stack.frames().iter().map(|frame| match frame.func_name() {
        Some(name) => format!("  at {:#}\n", rustc_demangle::demangle(name)),
        None => format!("  at function {}\n", frame.func_index()),
    }));
    // Every panic in Rust ends in the same dozen frames, which bury the author's own.
    let is_panic = |line: &String| line.starts_with("  at core::panicking::");
    if let Some(last) = lines.iter().rposition(is_panic) {
        lines.drain(..=last);
    }
    lines.concat()
}

pub(super) fn explain(error: wasmtime::Error, limits: &Limits) -> Failure {
    let cause = match error.downcast_ref::<Trap>() {
        Some(trap) => trap.to_string(),
        None => error.root_cause().to_string(),
    };
    let is_table_full = matches!(error.downcast_ref(), Some(ResourceTableError::Full));
    // Wasmtime enforces these limits itself, and has no public types for their errors.
    error.downcast::<Failure>().unwrap_or_else(|_| {
        if is_table_full || cause.ends_with("handle limit exceeded") {
            Failure::Limit("handles", limits.handles())
        } else if cause.starts_with("too much data is being copied") {
            Failure::Limit("transfer-mib", limits.transfer_mib())
        } else if cause.starts_with("requested len") {
            Failure::Limit("random-kib", limits.random_kib())
        } else {
            Failure::Crash(cause)
        }
    })
}
