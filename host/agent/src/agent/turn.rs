//! The loop: ask the model, run its calls, and go round again until it is done.

use std::sync::Arc;
use std::time::{Duration, Instant};

use serde_json::Value;
use tenter_policy::{Hook, Moment, Verdict};
use tokio_util::sync::CancellationToken;

use super::Agent;
use super::actor::findings;
use crate::model::{Reply, StopReason, Usage};
use crate::{Ending, EventKind};

/// How often in a row the model is asked again after a reply that cannot be used as it is.
const MAX_RECOVERIES: u32 = 3;

/// What one turn has done.
#[derive(Debug, Default)]
pub(crate) struct Turn {
    pub text: String,
    pub structured_output: Option<Value>,
    pub stop_reason: Option<StopReason>,
    pub usage: Usage,
    pub api_duration: Duration,
    recoveries: u32,
    schema_reminders: u32,
}

impl Turn {
    fn recover(&mut self, otherwise: &str) -> Result<(), Ending> {
        self.recoveries += 1;
        if self.recoveries > MAX_RECOVERIES {
            Err(Ending::Failed(otherwise.to_owned()))
        } else {
            Ok(())
        }
    }
}

enum Step {
    Again,
    Done,
}

impl Agent {
    /// However it ends, every call has its result and the transcript is up to date.
    pub async fn work(&mut self, turn: &mut Turn, cancel: &CancellationToken) -> Ending {
        let ending = loop {
            match self.step(turn, cancel).await {
                Ok(Step::Again) => {}
                Ok(Step::Done) => break Ending::Completed,
                Err(ending) => break ending,
            }
        };
        if let Ending::Interrupted { .. } = ending {
            self.conversation.add_note("The turn was interrupted here.");
        }
        self.save().await;
        ending
    }

    async fn step(&mut self, turn: &mut Turn, cancel: &CancellationToken) -> Result<Step, Ending> {
        // Taken first, so that a report cannot start one refused turn after another.
        self.actor
            .inbox
            .take_reports()
            .iter()
            .for_each(|report| self.conversation.add_note(report));
        if let Some(limit) = self.max_turns.filter(|limit| self.requests >= *limit) {
            return Err(Ending::MaxTurns(limit));
        }
        let reply = unless_interrupted(cancel, self.next_reply(turn)).await?;
        let was_cut_off = turn
            .stop_reason
            .replace(reply.stop_reason.clone())
            .is_some_and(|reason| reason.is_cut_off());
        match reply.stop_reason {
            StopReason::Refusal => {
                let details = reply
                    .stop_details
                    .as_ref()
                    .and_then(|details| details["explanation"].as_str());
                return Err(Ending::Failed(format!(
                    "the model refused: {}",
                    details.unwrap_or("it gave no reason")
                )));
            }
            StopReason::SchemaEnforcementFailed => {
                return turn
                    .recover("the model's replies kept breaking their schema")
                    .map(|()| Step::Again);
            }
            StopReason::EndTurn if reply.is_empty() && turn.recoveries == 0 => {
                turn.recoveries += 1;
                return Ok(Step::Again);
            }
            _ => {}
        }
        if !was_cut_off {
            turn.text.clear();
        }
        turn.text += &reply.text();
        let reply = Arc::new(reply);
        self.record(&reply).await;

        let has_calls = reply.tool_uses().next().is_some();
        self.run_calls(&reply, cancel).await;
        // Taken at once, so that a turn that fails leaves no answer for the next.
        let answer = self.toolbox.take_answer();
        if has_calls && cancel.is_cancelled() {
            return Err(Ending::Interrupted { in_tools: true });
        }
        self.check_budget()?;
        if reply.stop_reason.is_cut_off() {
            turn.recover("the model's replies kept being cut off at its limit of output tokens")?;
            self.needs_summary = reply.stop_reason == StopReason::ModelContextWindowExceeded;
            self.conversation
                .add_note("Your reply was cut off. Go on from where it stopped, in smaller steps.");
            return Ok(Step::Again);
        }
        turn.recoveries = 0;
        match answer {
            Some(answer) => turn.structured_output = Some(answer),
            None if has_calls || reply.stop_reason == StopReason::PauseTurn => {
                return Ok(Step::Again);
            }
            None => {}
        }
        unless_interrupted(cancel, self.try_to_stop(turn)).await
    }

    async fn next_reply(&mut self, turn: &mut Turn) -> Result<Reply, Ending> {
        loop {
            self.make_room().await?;
            self.check_budget()?;
            self.add_news().await;
            self.save().await;
            let began = Instant::now();
            let reply = self
                .actor
                .ask(self.conversation.request(), self.actor.params())
                .await;
            turn.api_duration += began.elapsed();
            match reply {
                Ok(reply) => {
                    self.requests += 1;
                    turn.usage += reply.usage;
                    return Ok(reply);
                }
                Err(error) if error.calls_for_summary() && self.has_replied => {
                    self.needs_summary = true
                }
                Err(error) => return Err(Ending::ModelFailed(error)),
            }
        }
    }

    /// The reply is on disk before any of its calls runs.
    async fn record(&mut self, reply: &Arc<Reply>) {
        if reply.is_empty() {
            return;
        }
        let records = self.conversation.add_reply(reply);
        self.has_replied = true;
        self.add_costs();
        self.save().await;
        self.actor
            .emit(EventKind::Assistant {
                reply: Arc::clone(reply),
                records,
            })
            .await;
    }

    async fn try_to_stop(&mut self, turn: &mut Turn) -> Result<Step, Ending> {
        if self.toolbox.wants_answer() && turn.structured_output.is_none() {
            turn.schema_reminders += 1;
            if turn.schema_reminders > MAX_RECOVERIES {
                return Err(Ending::NoStructuredOutput);
            }
            self.conversation
                .add_note("Give your final answer by calling the StructuredOutput tool.");
            return Ok(Step::Again);
        }
        let moment = Moment::Stop {
            continuations: self.continuations,
            last_message: turn.text.as_str().into(),
        };
        let judgement = self.actor.dispatch(moment).await;
        let sent_back = judgement.verdict == Verdict::Continue;
        // At the cap an objection has no effect, and a warning says so in its place.
        let mut findings = findings(&judgement);
        findings.retain(|finding| sent_back || finding.observed);
        self.actor
            .report(
                if self.actor.task.is_some() {
                    Hook::SubagentStop
                } else {
                    Hook::Stop
                },
                findings,
            )
            .await;
        if !sent_back {
            return Ok(Step::Done);
        }
        self.continuations += 1;
        turn.structured_output = None;
        self.conversation.add_note(&format!(
            "A stop hook says that the work is not finished.\n{}",
            judgement.reason()
        ));
        Ok(Step::Again)
    }

    pub(super) fn check_budget(&self) -> Result<(), Ending> {
        self.actor
            .core
            .spent_budget()
            .map_or(Ok(()), |budget| Err(Ending::MaxBudget(budget)))
    }
}

/// Drops `work` on an interrupt, so it must leave the conversation valid at every `await`.
pub(crate) async fn unless_interrupted<T>(
    cancel: &CancellationToken,
    work: impl Future<Output = Result<T, Ending>>,
) -> Result<T, Ending> {
    cancel
        .run_until_cancelled(work)
        .await
        .unwrap_or(Err(Ending::Interrupted { in_tools: false }))
}
