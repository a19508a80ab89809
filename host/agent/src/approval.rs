//! Asking a person, or a program that stands for one.

use std::sync::Arc;

use futures::future::BoxFuture;
use serde_json::Value;
use tenter_policy::ToolCall;

use crate::Task;
use crate::permissions::{Reason, Request, Update};

/// Decides the calls that no rule settles. Any `Fn(Question) -> impl Future<Output = Approval>` is one.
///
/// Subagents may ask at the same time. An interrupt drops the future.
pub trait Approver: Send + Sync {
    /// Decides one call.
    fn approve(&self, question: Question) -> BoxFuture<'_, Approval>;
}

impl<F, Answer> Approver for F
where
    F: Fn(Question) -> Answer + Send + Sync,
    Answer: Future<Output = Approval> + Send + 'static,
{
    fn approve(&self, question: Question) -> BoxFuture<'_, Approval> {
        Box::pin(self(question))
    }
}

/// A call that waits for approval.
#[derive(Debug, Clone)]
pub struct Question {
    /// The call, after any rewrite by hooks.
    pub call: Arc<ToolCall>,
    /// What it would touch.
    pub request: Arc<Request>,
    /// Why it needs approval.
    pub reason: Reason,
    /// The updates that would let such calls run unasked.
    pub suggestions: Vec<Update>,
    /// The subagent that made it, if the main agent did not.
    pub task: Option<Arc<Task>>,
}

/// The answer to a [`Question`].
#[derive(Debug, Clone, PartialEq)]
pub enum Approval {
    /// Run it.
    Allow {
        /// Another input to run it with, which hooks and rules then judge afresh.
        input: Option<Value>,
        /// Changes to the session's permissions.
        updates: Vec<Update>,
    },
    /// Do not run it.
    Deny {
        /// What the model is told.
        message: String,
        /// Whether to end the turn too.
        interrupt: bool,
    },
}

impl Approval {
    /// Run this call as it is, and change nothing else.
    pub fn allow() -> Self {
        Self::Allow {
            input: None,
            updates: Vec::new(),
        }
    }

    /// Refuse this call, and let the model go on.
    pub fn deny(message: impl Into<String>) -> Self {
        Self::Deny {
            message: message.into(),
            interrupt: false,
        }
    }
}
