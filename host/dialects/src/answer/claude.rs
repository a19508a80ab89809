//! Claude Code's dialect. Its denial is also the one that every other agent obeys.

use tenter_policy::Hook;

use super::{Answer, Decision, Object, never_blank};
use crate::{Request, output};

pub(super) fn spell(request: &Request, answer: &Answer<'_>) -> Object {
    let none = Object::default;
    let (top, specific) = match &answer.decision {
        Decision::Proceed => (none(), none()),
        Decision::Allow(reason) => (none(), Object::permission("allow", reason)),
        Decision::Ask(reason) => (none(), Object::permission("ask", reason)),
        Decision::Deny(reason) if request.hook() == Some(Hook::PreToolUse) => {
            (Object::blocking(reason), Object::permission("deny", reason))
        }
        Decision::Deny(reason) | Decision::Continue(reason) => (Object::blocking(reason), none()),
        Decision::Show(text) => {
            let tool = request.tool_name().unwrap_or_default();
            let text = never_blank(text);
            let response = request
                .response()
                .map(|response| output::replace(tool, &response, text));
            match response.or_else(|| output::invent(tool, text)) {
                Some(response) => (none(), none().with("updatedToolOutput", response)),
                // Nothing of an unknown shape would be taken, so the turn ends before the model reads it.
                None => (
                    none().with("continue", false).with("stopReason", text),
                    none(),
                ),
            }
        }
    };
    let specific = specific.with("updatedInput", answer.input.cloned());
    top.around(specific, request, &answer.context, &answer.message)
}
