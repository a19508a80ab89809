//! Gemini CLI's dialect.

use super::{Answer, Decision, Object};
use crate::Request;

pub(super) fn spell(request: &Request, answer: &Answer<'_>) -> Object {
    let none = Object::default;
    let blocked = |reason: &str| Object::blocking(reason).with("systemMessage", &*answer.message);
    match &answer.decision {
        Decision::Deny(reason) | Decision::Ask(reason) | Decision::Continue(reason) => {
            blocked(reason)
        }
        // The model is given this as an error, and might run the tool again.
        Decision::Show(text) => blocked(&format!(
            "The tool did run, and Tenter changed its output to:\n{}",
            answer.output_as_reason(text)
        )),
        // Its `allow` skips no question.
        Decision::Proceed | Decision::Allow(_) => {
            let specific = none().with("tool_input", answer.input.cloned());
            none().around(specific, request, &answer.context, &answer.message)
        }
    }
}
