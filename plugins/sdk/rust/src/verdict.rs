//! What a hook answers.

use serde_json::Value;

use crate::Error;
use crate::bindings::types::{self, CallVerdict, Change, Ruling};

/// An answer about a call that has not run yet.
#[derive(Debug)]
pub struct Verdict(pub(crate) CallVerdict);

impl Verdict {
    /// The call must not run. The reason should say what to do instead.
    pub fn deny(rule: impl Into<String>, reason: impl Into<String>) -> Verdict {
        Verdict(CallVerdict::Deny(ruling(rule, reason)))
    }

    /// A person must approve the call.
    pub fn ask(rule: impl Into<String>, reason: impl Into<String>) -> Verdict {
        Verdict(CallVerdict::Ask(ruling(rule, reason)))
    }

    /// The call runs without asking, unless another guard objects. Needs the `allow` grant.
    pub fn allow(rule: impl Into<String>, reason: impl Into<String>) -> Verdict {
        Verdict(CallVerdict::Allow(ruling(rule, reason)))
    }

    /// The call runs with this as its whole input. Needs the `rewrite-input` grant.
    pub fn rewrite(rule: impl Into<String>, reason: impl Into<String>, input: &Value) -> Verdict {
        Verdict(CallVerdict::Rewrite(Change {
            ruling: ruling(rule, reason),
            text: input.to_string(),
        }))
    }
}

/// An answer about a call that has run.
#[derive(Debug)]
pub struct OutputVerdict(pub(crate) types::OutputVerdict);

impl OutputVerdict {
    /// The model is told the reason, beside the output.
    pub fn feedback(rule: impl Into<String>, reason: impl Into<String>) -> OutputVerdict {
        OutputVerdict(types::OutputVerdict::Feedback(ruling(rule, reason)))
    }

    /// The model is shown `text` instead of the output. Needs the `rewrite-output` grant.
    pub fn replace(
        rule: impl Into<String>,
        reason: impl Into<String>,
        text: impl Into<String>,
    ) -> OutputVerdict {
        OutputVerdict(types::OutputVerdict::Replace(Change {
            ruling: ruling(rule, reason),
            text: text.into(),
        }))
    }
}

/// At a stop, sends the model back to work. At a prompt, refuses it.
#[derive(Debug)]
pub struct Objection(pub(crate) Ruling);

impl Objection {
    /// An objection under this rule.
    pub fn new(rule: impl Into<String>, reason: impl Into<String>) -> Objection {
        Objection(ruling(rule, reason))
    }
}

fn ruling(rule: impl Into<String>, reason: impl Into<String>) -> Ruling {
    Ruling {
        rule: rule.into(),
        reason: reason.into(),
    }
}

/// What a hook may return: an `Option` or a `Vec` of its verdicts, in a `Result` or not.
///
/// `None` and an empty `Vec` are a pass. If several rules apply, return them all, so that switching
/// one off hides no other.
pub trait Answer<V> {
    /// The verdicts, or why the hook failed.
    fn into_verdicts(self) -> crate::Result<Vec<V>>;
}

impl<V> Answer<V> for Option<V> {
    fn into_verdicts(self) -> crate::Result<Vec<V>> {
        Ok(self.into_iter().collect())
    }
}

impl<V> Answer<V> for Vec<V> {
    fn into_verdicts(self) -> crate::Result<Vec<V>> {
        Ok(self)
    }
}

impl<V, A: Answer<V>, E: Into<Error>> Answer<V> for Result<A, E> {
    fn into_verdicts(self) -> crate::Result<Vec<V>> {
        self.map_err(Into::into)?.into_verdicts()
    }
}
