//! Runs the tool calls of one reply, and answers every one of them.

use std::sync::Arc;
use std::time::Duration;

use futures::StreamExt;
use serde_json::{Value, json};
use tenter_policy::{Hook, Moment, ToolCall, Verdict, text};
use tokio_util::sync::CancellationToken;

use super::gate::Cleared;
use super::{Actor, Agent};
use crate::model::{Reply, ToolResult};
use crate::permissions::{Access, Request};
use crate::tools::{ToolContext, ToolOutput};
use crate::{EventKind, Finding, lock};

const MAX_PARALLEL_CALLS: usize = 20;

/// How long an interrupted tool may take to clean up before it is dropped.
const GRACE: Duration = Duration::from_secs(2);

const NOT_RUN: &str = "The user interrupted the turn before this call ran.";
const CUT_SHORT: &str = "The user interrupted this call. It may have run in part or in full.";
const UNFINISHED: &str = "This call did not run: its input was cut off, or is no JSON object. Send it again, in smaller parts if it is long.";

/// A call's output, after the hooks.
#[derive(Default)]
struct Outcome {
    output: ToolOutput,
    findings: Vec<Finding>,
    notes: Vec<String>,
}

impl Outcome {
    fn error(message: impl Into<String>) -> Self {
        Self {
            output: ToolOutput::error(message),
            ..Self::default()
        }
    }
}

/// A call and its verdict: either it may run, or this is its answer.
type Judged = (Arc<ToolCall>, Result<Cleared, String>);

impl Agent {
    /// Neighbouring calls that change nothing run together. Any other is judged only after those
    /// before it have ended, so that its verdict is about the files and plugins as they then are.
    pub(super) async fn run_calls(&mut self, reply: &Reply, cancel: &CancellationToken) {
        let actor = Arc::clone(&self.actor);
        let mut batch: Vec<Judged> = Vec::new();
        // The API wants all results before any other block.
        let mut notes = Vec::new();
        for tool_use in reply.tool_uses() {
            let call = Arc::new(self.toolbox.unwrap_call(tool_use));
            if !batch.is_empty() && !self.would_run_beside_others(&call) {
                self.run_batch(std::mem::take(&mut batch), &mut notes, cancel)
                    .await;
            }
            self.tool_uses += 1;
            if actor.task.is_some() {
                actor
                    .emit(EventKind::TaskProgress {
                        tool: call.name.clone(),
                        usage: self.task_usage(),
                    })
                    .await;
            }
            actor.refresh_plugins().await;
            let verdict = match self.toolbox.find(&call.name, &actor) {
                _ if cancel.is_cancelled() => Err(NOT_RUN.to_owned()),
                _ if actor.core.spent_budget().is_some() => {
                    Err("This call did not run: the session's budget is spent.".to_owned())
                }
                _ if reply.unfinished_calls.contains(&call.id) => Err(UNFINISHED.to_owned()),
                Err(message) => Err(message),
                Ok(tool) => {
                    let cleared = cancel
                        .run_until_cancelled(actor.clear(tool, Arc::clone(&call), &mut notes))
                        .await;
                    cleared.unwrap_or_else(|| Err(NOT_RUN.to_owned()))
                }
            };
            // A rewrite may have turned a read into something else.
            let runs_alone = !verdict
                .as_ref()
                .is_ok_and(|cleared| runs_beside_others(&cleared.request));
            if runs_alone {
                self.run_batch(std::mem::take(&mut batch), &mut notes, cancel)
                    .await;
            }
            batch.push((call, verdict));
            if runs_alone {
                self.run_batch(std::mem::take(&mut batch), &mut notes, cancel)
                    .await;
            }
        }
        self.run_batch(batch, &mut notes, cancel).await;
        notes
            .iter()
            .for_each(|note| self.conversation.add_note(note));
    }

    fn would_run_beside_others(&self, call: &ToolCall) -> bool {
        let request = self
            .toolbox
            .find(&call.name, &self.actor)
            .and_then(|tool| tool.request(&call.input, &self.actor.workspace));
        request.is_ok_and(|request| runs_beside_others(&request))
    }

    async fn run_batch(
        &mut self,
        batch: Vec<Judged>,
        notes: &mut Vec<String>,
        cancel: &CancellationToken,
    ) {
        let actor = Arc::clone(&self.actor);
        let runs: Vec<_> = batch
            .into_iter()
            .map(|judged| actor.run_call(judged, cancel))
            .collect();
        let mut outcomes = futures::stream::iter(runs).buffered(MAX_PARALLEL_CALLS);
        while let Some((call, mut outcome)) = outcomes.next().await {
            notes.append(&mut outcome.notes);
            let (result, structured) = to_result(&call.id, outcome.output);
            let record = self.conversation.add_result(&result, &structured);
            self.save().await;
            actor
                .emit(EventKind::ToolResult {
                    call,
                    result,
                    structured,
                    record,
                })
                .await;
            actor.report(Hook::PostToolUse, outcome.findings).await;
        }
    }
}

impl Actor {
    async fn run_call(
        &self,
        (call, verdict): Judged,
        cancel: &CancellationToken,
    ) -> (Arc<ToolCall>, Outcome) {
        let cleared = match verdict {
            Err(message) => return (call, Outcome::error(message)),
            Ok(_) if cancel.is_cancelled() => return (call, Outcome::error(NOT_RUN)),
            Ok(cleared) => cleared,
        };
        let context = ToolContext {
            tool_use_id: call.id.clone(),
            workspace: Arc::clone(&self.workspace),
            request: Arc::clone(&cleared.request),
            permissions: self.permissions(),
            cancel: cancel.child_token(),
        };
        let mut running = cleared.tool.call(cleared.call.input.clone(), context);
        let outcome = match cancel.run_until_cancelled(&mut running).await {
            Some(output) => {
                cancel
                    .run_until_cancelled(self.review(&cleared, output))
                    .await
            }
            None => {
                // No hook will see what it returns now, so the model must not either.
                let _ = tokio::time::timeout(GRACE, running).await;
                None
            }
        };
        (
            Arc::clone(&cleared.call),
            outcome.unwrap_or_else(|| Outcome::error(CUT_SHORT)),
        )
    }

    /// The hooks see the whole output first. Only what they let through is cut, saved or shown.
    async fn review(
        &self,
        Cleared {
            call,
            tool,
            request,
        }: &Cleared,
        mut output: ToolOutput,
    ) -> Outcome {
        let moment = Moment::PostToolUse {
            call: Arc::clone(call),
            output: output.text.as_str().into(),
            failed: output.is_error,
        };
        let mut judgement = self.dispatch(moment).await;
        if let Some(replacement) = &judgement.output {
            output.replace(replacement.to_string());
        }
        let limit = tool.output_limit();
        output.text = self.workspace.fit(output.text, limit);
        shorten_strings(&mut output.structured, limit);

        let mut notes = std::mem::take(&mut judgement.context);
        let feedback = judgement.reasons_for(Verdict::Feedback);
        if !feedback.is_empty() {
            notes.push(format!(
                "Feedback on the {} call {}:\n{feedback}",
                call.name, call.id
            ));
        }
        match &request.access {
            _ if output.is_error => {}
            Access::Read(place) | Access::Write(place) => {
                notes.extend(lock(&self.instructions).touched(&place.real, &self.permissions()));
            }
            Access::Skill(name) => self.tell_of_skill(name).await,
            _ => {}
        }
        Outcome {
            output,
            findings: super::actor::findings(&judgement),
            notes,
        }
    }
}

fn runs_beside_others(request: &Request) -> bool {
    request.is_read_only() || matches!(request.access, Access::Agent(_))
}

/// Keeps a huge output from reaching events and the transcript through its structured form.
fn shorten_strings(value: &mut Value, limit: usize) {
    match value {
        Value::String(string) => text::shorten(string, limit),
        Value::Array(items) => items
            .iter_mut()
            .for_each(|item| shorten_strings(item, limit)),
        Value::Object(fields) => fields
            .values_mut()
            .for_each(|field| shorten_strings(field, limit)),
        Value::Null | Value::Bool(_) | Value::Number(_) => {}
    }
}

fn to_result(tool_use_id: &str, output: ToolOutput) -> (ToolResult, Value) {
    let ToolOutput {
        mut text,
        images,
        is_error,
        mut structured,
    } = output;
    if text.trim().is_empty() {
        text = "(no output)".to_owned();
    }
    if is_error || structured.is_null() {
        structured = text.as_str().into();
    }
    let content = if images.is_empty() {
        Value::String(text)
    } else {
        let images = images.iter().map(|image| {
            json!({"type": "image", "source": {"type": "base64", "media_type": image.media_type, "data": image.data}})
        });
        std::iter::once(json!({"type": "text", "text": text}))
            .chain(images)
            .collect()
    };
    (
        ToolResult {
            tool_use_id: tool_use_id.to_owned(),
            content,
            is_error,
        },
        structured,
    )
}
