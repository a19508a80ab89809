//! The `auto` mode's judge: a small model that stands in for the person.

use serde_json::json;
use tenter_policy::ToolCall;

use super::Actor;
use crate::model::{Effort, History, Prefix, Purpose, Request, StopReason, Thinking};
use crate::permissions::Reason;
use crate::{Clearance, Denier, lock};

/// A longer case is denied, since a verdict on part of a call would be worth nothing.
const LONGEST_CASE: usize = 400_000;

impl Actor {
    /// The judge sees the user's words and the call, and no tool output that could talk it round.
    pub(super) async fn judge(&self, call: &ToolCall, reason: &Reason) -> Clearance {
        let denied = |reason| Clearance::Denied {
            by: Denier::Judge,
            reason,
        };
        let no_verdict = |why: &str| {
            denied(format!(
                "{}, and auto mode's judge gave no verdict: {why}",
                reason.text
            ))
        };
        let core = &self.core;
        let case = json!({
            "user_requests": *lock(&core.recent_prompts),
            "project": self.workspace.project().to_string_lossy(),
            "working_directory": self.workspace.cwd().to_string_lossy(),
            "referred_because": reason.text,
            "tool": call.name,
            "input": call.input,
        })
        .to_string();
        if case.len() > LONGEST_CASE {
            return no_verdict("the call is too long to judge");
        }
        let prefix = Prefix {
            system: include_str!("prompts/judge.md").to_owned(),
            tools: Vec::new(),
        }
        .encode();
        let mut history = History::default();
        history.push_user_text(&case);
        let request = Request {
            prefix: &prefix,
            history: &history,
            purpose: Purpose::Aside,
        };
        let params = core.catalog.params(
            &core.catalog.resolve("haiku"),
            Thinking::Disabled,
            Some(Effort::Low),
        );
        let answer = match self.ask(request, params).await {
            Ok(reply) if reply.stop_reason == StopReason::EndTurn => reply.text(),
            Ok(_) => return no_verdict("its reply was cut short"),
            Err(error) => return no_verdict(&error.to_string()),
        };
        match (answer.trim(), answer.trim().strip_prefix("DENY")) {
            ("ALLOW", _) => Clearance::Judged,
            (_, Some(why)) => denied(format!(
                "auto mode's judge refused it: {}",
                why.trim_start_matches([':', ' ', '\n'])
            )),
            _ => no_verdict("it answered neither ALLOW nor DENY"),
        }
    }
}
