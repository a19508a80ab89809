//! Copilot CLI's dialect, as its documentation gives it.

use serde_json::json;

use super::{Answer, Decision, Object};
use crate::Request;

pub(super) fn spell(request: &Request, answer: &Answer<'_>) -> Object {
    let none = Object::default;
    // Copilot in VS Code sends the same payloads, and looks for a decision where Claude Code does.
    let permission = |decision: &str, reason: &str| {
        let top = Object::permission(decision, reason);
        if request.event() == "PreToolUse" {
            let nested =
                Object::permission(decision, reason).with("updatedInput", answer.input.cloned());
            top.around(nested, request, "", "")
        } else {
            top
        }
    };
    let object = match &answer.decision {
        Decision::Proceed => none(),
        Decision::Allow(reason) => permission("allow", reason),
        Decision::Ask(reason) => permission("ask", reason),
        Decision::Deny(reason) => permission("deny", reason),
        Decision::Continue(reason) => Object::blocking(reason),
        Decision::Show(text) => none().with(
            "modifiedResult",
            json!({ "resultType": "success", "textResultForLlm": text }),
        ),
    };
    object
        .with("modifiedArgs", answer.input.cloned())
        .with("additionalContext", &*answer.context)
}
