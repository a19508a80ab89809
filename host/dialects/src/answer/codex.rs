//! Codex's dialect: the part of Claude Code's that it knows. Anything more fails the hook.

use super::{Answer, Decision, Object, claude};
use crate::Request;

pub(super) fn spell(request: &Request, answer: &Answer<'_>) -> Object {
    let none = Object::default;
    match &answer.decision {
        Decision::Allow(_) if answer.input.is_none() => {
            none().around(none(), request, &answer.context, &answer.message)
        }
        Decision::Show(text) => {
            Object::blocking(&answer.output_as_reason(text)).with("systemMessage", &*answer.message)
        }
        _ => claude::spell(request, answer),
    }
}
