//! Whether a call runs: hooks, then permissions, then a person or the judging model.

use std::sync::Arc;

use serde_json::Value;
use tenter_policy::{Moment, ToolCall, Verdict};

use super::Actor;
use super::actor::findings;
use crate::permissions::{Cause, Decision, HookVerdict, Reason, Request};
use crate::tools::Tool;
use crate::{Approval, Clearance, Denier, EventKind, Finding, Question, lock};

/// How often an approver may change one call's input.
const MAX_ROUNDS: usize = 4;

/// A call that may run, exactly as it was judged.
pub(super) struct Cleared {
    pub call: Arc<ToolCall>,
    pub tool: Arc<dyn Tool>,
    pub request: Arc<Request>,
}

/// The judging of one call, whose input may change along the way.
struct Hearing<'a> {
    actor: &'a Actor,
    tool: &'a dyn Tool,
    call: Arc<ToolCall>,
    request: Arc<Request>,
    findings: Vec<Finding>,
    notes: &'a mut Vec<String>,
}

impl Actor {
    /// The error is the model's answer. What hooks want it told besides goes to `notes`.
    pub(super) async fn clear(
        &self,
        tool: Arc<dyn Tool>,
        call: Arc<ToolCall>,
        notes: &mut Vec<String>,
    ) -> Result<Cleared, String> {
        let request = Arc::new(tool.request(&call.input, &self.workspace)?);
        let mut hearing = Hearing {
            actor: self,
            tool: &*tool,
            call,
            request,
            findings: Vec::new(),
            notes,
        };
        let clearance = hearing.run().await?;
        let Hearing {
            call,
            request,
            findings,
            ..
        } = hearing;
        let outcome = match &clearance {
            Clearance::Denied { reason, .. } => {
                lock(&self.core.denials).push(Arc::clone(&call));
                Err(format!("This call was denied, and did not run: {reason}"))
            }
            Clearance::Allowed | Clearance::Approved | Clearance::Judged => Ok(Cleared {
                call: Arc::clone(&call),
                tool,
                request,
            }),
        };
        self.emit(EventKind::ToolCall {
            call,
            clearance,
            findings,
        })
        .await;
        outcome
    }
}

impl Hearing<'_> {
    async fn run(&mut self) -> Result<Clearance, String> {
        let denied = |by, reason| Ok(Clearance::Denied { by, reason });
        // The question that the approver answered by writing the present input.
        let mut answered: Option<Reason> = None;
        for _ in 0..MAX_ROUNDS {
            let mut judgement = self
                .actor
                .dispatch(Moment::PreToolUse(Arc::clone(&self.call)))
                .await;
            self.findings = findings(&judgement);
            self.notes.append(&mut judgement.context);
            let why = judgement.reason();
            let hint = judgement
                .allow_hint()
                .map(|hint| format!("\n{hint}"))
                .unwrap_or_default();
            let hooks = match judgement.verdict {
                Verdict::Deny => return denied(Denier::Hook, why + &hint),
                Verdict::Ask => HookVerdict::Ask(&why),
                Verdict::Allow => HookVerdict::Allow,
                _ => HookVerdict::Pass,
            };
            if let Some(input) = judgement.input {
                self.change_input(input)?;
                answered = None;
            }
            if !self
                .actor
                .bounds
                .covers(&self.request, &self.actor.workspace)
            {
                return denied(
                    Denier::Permissions(Cause::Rule),
                    "the `tools` of this agent's definition do not cover it".into(),
                );
            }
            let reason = match self.actor.permissions().decide(&self.request, hooks) {
                Decision::Run if answered.is_some() => return Ok(Clearance::Approved),
                Decision::Run => return Ok(Clearance::Allowed),
                Decision::Deny(reason) if reason.cause == Cause::Hook => {
                    return denied(Denier::Permissions(reason.cause), reason.text + &hint);
                }
                Decision::Deny(reason) => {
                    return denied(Denier::Permissions(reason.cause), reason.text);
                }
                Decision::Judge(reason) if answered.is_none() => {
                    return Ok(self.actor.judge(&self.call, &reason).await);
                }
                Decision::Ask(reason) | Decision::Judge(reason) => reason,
            };
            // The approver knows its own input; only a fresh objection is worth another question.
            if answered
                .as_ref()
                .is_some_and(|first| *first == reason || reason.cause == Cause::Mode)
            {
                return Ok(Clearance::Approved);
            }
            let Some(approver) = &self.actor.core.approver else {
                return denied(
                    Denier::Permissions(reason.cause),
                    nobody_to_ask(&reason) + &hint,
                );
            };
            match approver.approve(self.question(reason.clone())).await {
                Approval::Deny { message, interrupt } => {
                    if interrupt {
                        self.actor.core.inbox.interrupt();
                    }
                    return denied(Denier::Approver, message);
                }
                Approval::Allow { input, updates } => {
                    for update in &updates {
                        if let Err(problem) = self.actor.core.update_permissions(update) {
                            self.actor.notice(problem).await;
                        }
                    }
                    match input.filter(|input| *input != self.call.input) {
                        Some(input) => self.change_input(input)?,
                        None => return Ok(Clearance::Approved),
                    }
                    answered = Some(reason);
                }
            }
        }
        denied(
            Denier::Approver,
            "the approver and the hooks kept changing its input".into(),
        )
    }

    fn change_input(&mut self, input: Value) -> Result<(), String> {
        let request = self.tool.request(&input, &self.actor.workspace);
        self.request = Arc::new(request.map_err(|problem| {
            format!("The input was rewritten, and is no longer valid: {problem}")
        })?);
        self.call = Arc::new(ToolCall {
            id: self.call.id.clone(),
            name: self.call.name.clone(),
            input,
        });
        Ok(())
    }

    fn question(&self, reason: Reason) -> Question {
        Question {
            call: Arc::clone(&self.call),
            request: Arc::clone(&self.request),
            reason,
            suggestions: self.actor.permissions().suggestions(&self.request),
            task: self.actor.task.clone(),
        }
    }
}

fn nobody_to_ask(reason: &Reason) -> String {
    match reason.cause {
        Cause::Mode => format!(
            "{}, and nobody is here to approve it; the user can allow it with --allowedTools",
            reason.text
        ),
        _ => format!(
            "{}\nThat needs a person's approval, and nobody is here to give it.",
            reason.text
        ),
    }
}
