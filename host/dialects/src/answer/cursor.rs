//! Cursor's dialect, as its documentation gives it.

use tenter_policy::Hook;

use super::{Answer, Decision, Object};
use crate::{Request, output};

pub(super) fn spell(request: &Request, answer: &Answer<'_>) -> Object {
    let none = Object::default;
    let permission = |decision: &str, reason: &str| {
        none()
            .with("permission", decision)
            .with("user_message", reason)
            .with("agent_message", reason)
    };
    let object = match &answer.decision {
        Decision::Proceed => none(),
        Decision::Allow(_) => permission("allow", "").with("updated_input", answer.input.cloned()),
        Decision::Ask(reason) => permission("ask", reason),
        Decision::Deny(reason) if request.hook() == Some(Hook::PromptSubmit) => none()
            .with("continue", false)
            .with("user_message", &**reason),
        Decision::Deny(reason) => permission("deny", reason),
        Decision::Continue(reason) => none().with("followup_message", &**reason),
        Decision::Show(text) => none().with("updated_mcp_tool_output", output::mcp_result(text)),
    };
    match request.hook() {
        Some(Hook::PostToolUse | Hook::SessionStart) => {
            object.with("additional_context", &*answer.context)
        }
        _ => object,
    }
}
