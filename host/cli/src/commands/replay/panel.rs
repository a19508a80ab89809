//! Judges on all cores, with the result of judging in order.
//!
//! Events are independent until a plugin reaches for state or files. The batch in which one first
//! does is judged again on a fresh machine, one event at a time, and so is all that follows.

use std::thread;

use anyhow::anyhow;
use tenter_runtime::policy::{Hook, Verdict};

use super::bench::{self, Bench, Outcome};
use super::findings::Finding;
use super::history::Past;
use crate::setup;

/// One thread reads the history, and cannot feed more.
const MOST_LANES: usize = 8;

/// The set under trial, and the present one if they are being compared.
pub struct Trial {
    pub bench: Bench,
    pub present: Option<Bench>,
}

/// A copy of the trial for each thread.
pub struct Panel(Vec<Trial>);

impl Panel {
    pub fn new(trial: Trial) -> anyhow::Result<Panel> {
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let twins = (1..cores.min(MOST_LANES)).map(|_| trial.twin());
        let mut lanes = twins.collect::<anyhow::Result<Vec<_>>>()?;
        lanes.push(trial);
        Ok(Panel(lanes))
    }

    /// The finding, if any, for each event of a batch.
    pub fn judge(&mut self, batch: &[Past]) -> anyhow::Result<Vec<Option<Finding>>> {
        let share = batch.len().div_ceil(self.0.len()).max(1);
        let findings = thread::scope(|scope| {
            let lanes = self.0.iter_mut().zip(batch.chunks(share));
            let running = lanes.map(|(lane, events)| scope.spawn(|| lane.judge_all(events)));
            let mut findings = Vec::with_capacity(batch.len());
            for lane in Vec::from_iter(running) {
                findings.extend(
                    lane.join()
                        .map_err(|_| anyhow!("a judging thread stopped"))??,
                );
            }
            Ok(findings)
        });
        if self.0.len() > 1 && self.0.iter().any(Trial::keeps_state) {
            self.0 = vec![self.0[0].twin()?];
            return self.judge(batch);
        }
        findings
    }
}

impl Trial {
    fn twin(&self) -> anyhow::Result<Trial> {
        Ok(Trial {
            bench: self.bench.twin()?,
            present: self.present.as_ref().map(Bench::twin).transpose()?,
        })
    }

    fn keeps_state(&self) -> bool {
        let mut benches = self.present.iter().chain([&self.bench]);
        benches.any(|bench| bench.stage.is_used())
    }

    fn judge_all(&mut self, events: &[Past]) -> anyhow::Result<Vec<Option<Finding>>> {
        setup::block_on(async {
            let mut findings = Vec::with_capacity(events.len());
            for past in events {
                findings.push(self.judge(past).await?);
            }
            Ok(findings)
        })
    }

    async fn judge(&mut self, past: &Past) -> anyhow::Result<Option<Finding>> {
        let judgement = self.bench.judge(past).await?;
        let outcome = |judgement, verdict| Outcome::new(&past.event, judgement, verdict);
        let Some(present) = &mut self.present else {
            let verdict = bench::strictest(&judgement);
            let is_about_output =
                past.event.hook() == Hook::PostToolUse && verdict != Verdict::Pass;
            let is_stopped = verdict >= Verdict::Ask || is_about_output;
            return Ok(is_stopped.then(|| Finding::new(past, outcome(&judgement, verdict), None)));
        };
        let before = present.judge(past).await?;
        let differs = before.verdict != judgement.verdict
            || (before.verdict != Verdict::Deny
                && (&before.input, &before.output) != (&judgement.input, &judgement.output));
        Ok(differs.then(|| {
            let (now, then) = (
                outcome(&judgement, judgement.verdict),
                outcome(&before, before.verdict),
            );
            Finding::new(past, now, Some(then))
        }))
    }
}
