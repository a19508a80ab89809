//! Claude Code's hook JSON the other way round, for when Tenter is the agent: an event becomes the
//! payload of someone's hook, and that hook's output becomes an [`Answer`].

use serde::Deserialize;
use serde_json::{Value, json};
use tenter_policy::{Action, Answer, Event, Moment, Ruling};

use crate::{Agent, output};

/// The events that hooks can be given, by Claude Code's names.
pub const EVENTS: [&str; 8] = [
    "PreToolUse",
    "PostToolUse",
    "PostToolUseFailure",
    "UserPromptSubmit",
    "Stop",
    "SubagentStop",
    "SessionStart",
    "SessionEnd",
];

/// Claude Code's name for an event.
pub fn event_name(event: &Event) -> &'static str {
    match event.moment {
        Moment::PreToolUse(_) => "PreToolUse",
        Moment::PostToolUse { failed: false, .. } => "PostToolUse",
        Moment::PostToolUse { failed: true, .. } => "PostToolUseFailure",
        Moment::PromptSubmit(_) => "UserPromptSubmit",
        Moment::Stop { .. } if event.session.subagent.is_some() => "SubagentStop",
        Moment::Stop { .. } => "Stop",
        Moment::SessionStart(_) => "SessionStart",
        Moment::SessionEnd(_) => "SessionEnd",
    }
}

/// What a hook is sent. A tool's response holds only text that the plugins have let through.
pub fn payload(event: &Event, transcript_path: &str, permission_mode: &str) -> Value {
    let mut payload = json!({
        "session_id": event.session.id,
        "transcript_path": transcript_path,
        "cwd": event.session.cwd.to_string_lossy(),
        "permission_mode": permission_mode,
        "hook_event_name": event_name(event),
    });
    let mut set = |key: &str, value: Value| payload[key] = value;
    if let Some(id) = &event.session.subagent {
        set("agent_id", json!(id));
    }
    if let Some(call) = event.call() {
        set("tool_name", json!(call.name));
        set("tool_input", call.input.clone());
        set("tool_use_id", json!(call.id));
    }
    match &event.moment {
        Moment::PreToolUse(_) => {}
        Moment::PostToolUse {
            output,
            failed: true,
            ..
        } => set("error", json!(output)),
        Moment::PostToolUse { call, output, .. } => set(
            "tool_response",
            if output::is_mcp(&call.name) {
                output::mcp_result(output)["content"].take()
            } else {
                output::invent(&call.name, output).unwrap_or_else(|| json!(output))
            },
        ),
        Moment::Stop {
            continuations,
            last_message,
        } => {
            set("stop_hook_active", json!(*continuations > 0));
            set("last_assistant_message", json!(last_message));
        }
        Moment::PromptSubmit(prompt) => set("prompt", json!(prompt)),
        Moment::SessionStart(source) => set("source", json!(source)),
        Moment::SessionEnd(reason) => set("reason", json!(reason)),
    }
    payload
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Output {
    #[serde(rename = "continue")]
    goes_on: Option<bool>,
    stop_reason: Option<String>,
    decision: Option<Decision>,
    reason: Option<String>,
    hook_specific_output: Option<Specific>,
    /// It belongs in [`Specific`], and is only read here so that a refusal is never lost.
    permission_decision: Option<Value>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Specific {
    permission_decision: Option<Decision>,
    permission_decision_reason: Option<String>,
    updated_input: Option<Value>,
    #[serde(alias = "updatedMCPToolOutput")]
    updated_tool_output: Option<Value>,
    additional_context: Option<String>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Decision {
    #[serde(alias = "approve")]
    Allow,
    #[serde(alias = "defer")]
    Ask,
    #[serde(alias = "block")]
    Deny,
}

/// What a hook's JSON output means at this event. The error says why it cannot be understood.
pub fn answer(event: &Event, output: &Value) -> Result<Answer, String> {
    let output =
        Output::deserialize(output).map_err(|e| format!("its answer is malformed: {e}"))?;
    let specific = output.hook_specific_output.unwrap_or_default();
    // A script for several agents may say it in both places.
    let refuses_inside = matches!(
        specific.permission_decision,
        Some(Decision::Ask | Decision::Deny)
    );
    let refuses_outside = output.permission_decision.is_some_and(|it| it != "allow");
    if refuses_outside && !refuses_inside {
        return Err(
            "its answer is malformed: put `permissionDecision` inside `hookSpecificOutput`"
                .to_owned(),
        );
    }
    let is_before_tool = matches!(event.moment, Moment::PreToolUse(_));
    let is_stop = matches!(event.moment, Moment::Stop { .. });
    let mut rulings = Vec::new();
    let decisions = [
        (output.decision, output.reason),
        (
            specific.permission_decision,
            specific.permission_decision_reason,
        ),
    ];
    for (decision, reason) in decisions {
        let reason = reason.unwrap_or_default();
        match decision {
            Some(Decision::Deny) => rulings.extend(objection(event, &reason)),
            Some(Decision::Ask) if is_before_tool => rulings.push(Ruling::new(Action::Ask, reason)),
            Some(Decision::Allow) if is_before_tool => {
                rulings.push(Ruling::new(Action::Allow, reason))
            }
            _ => {}
        }
    }
    match (output.goes_on, is_stop) {
        (Some(false), true) => return Ok(Answer::default()),
        (Some(false), false) => {
            rulings.extend(objection(event, &output.stop_reason.unwrap_or_default()))
        }
        _ => {}
    }
    if let Some(input) = specific.updated_input.filter(|_| is_before_tool) {
        // First, so that an `allow` beside it is about the new input.
        rulings.insert(
            0,
            Ruling::new(Action::Rewrite(input), "it changed the input"),
        );
    }
    if let (Some(response), Moment::PostToolUse { call, .. }) =
        (specific.updated_tool_output, &event.moment)
    {
        let text = output::text(Agent::ClaudeCode, &call.name, &response);
        rulings.push(Ruling::new(
            Action::Replace(text.into()),
            "it changed the output",
        ));
    }
    let context = specific.additional_context.filter(|text| !text.is_empty());
    if is_stop {
        rulings.extend(context.iter().filter_map(|text| objection(event, text)));
    }
    Ok(Answer {
        rulings,
        context: context.filter(|_| !is_stop).into_iter().collect(),
    })
}

/// What it means at this event when a hook blocks, as with exit code 2. Sessions cannot be blocked.
pub fn objection(event: &Event, reason: &str) -> Option<Ruling> {
    let action = match event.moment {
        Moment::PreToolUse(_) | Moment::PromptSubmit(_) => Action::Deny,
        Moment::PostToolUse { .. } => Action::Feedback,
        Moment::Stop { .. } => Action::Continue,
        Moment::SessionStart(_) | Moment::SessionEnd(_) => return None,
    };
    let reason = Some(reason.trim()).filter(|reason| !reason.is_empty());
    Some(Ruling::new(action, reason.unwrap_or("it gave no reason")))
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use tenter_policy::ToolCall;

    use super::*;

    #[test]
    fn a_refusal_at_the_wrong_level_is_an_error_and_no_pass() {
        let call = ToolCall {
            id: String::new(),
            name: "Bash".into(),
            input: json!({}),
        };
        let event = Event {
            session: Arc::default(),
            moment: Moment::PreToolUse(call.into()),
        };
        let refusal = json!({ "permissionDecision": "deny" });
        assert!(
            answer(&event, &refusal)
                .unwrap_err()
                .contains("hookSpecificOutput")
        );
        let both = json!({ "permissionDecision": "deny", "hookSpecificOutput": refusal });
        assert_eq!(
            answer(&event, &both).unwrap().rulings[0].action,
            Action::Deny
        );
        let answer = answer(&event, &json!({ "hookSpecificOutput": refusal })).unwrap();
        assert_eq!(answer.rulings[0].action, Action::Deny);
    }
}
