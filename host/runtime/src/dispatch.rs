//! The one dispatcher: every front end's events are judged here.

use std::pin::Pin;
use std::sync::Arc;
use std::time::Instant;

use tenter_policy::{
    Action, Answer, Deliberation, Event, Hook, Judgement, Moment, Opinion, Ruling, Verdict,
};

use crate::log::{Log, Record};
use crate::passes::Objection;
use crate::subject::Subject;
use crate::{Fault, Host, Passes, Plugin};

/// A hook that is the embedder's own code. It joins the plugins' chain after them, and needs no grants.
pub trait Handler: Send + Sync {
    /// The name that its verdicts are shown under.
    fn name(&self) -> &str;

    /// Whether to call it for this event.
    fn handles(&self, event: &Event) -> bool;

    /// Its answer. An error counts as a plugin's failure does: a call or a prompt is denied.
    fn judge<'a>(
        &'a self,
        event: &'a Event,
    ) -> Pin<Box<dyn Future<Output = Result<Answer, String>> + Send + 'a>>;

    /// Whether its failure after a tool should withhold the output.
    fn hides_output(&self) -> bool {
        false
    }
}

enum Judge<'a> {
    Fault(&'a Fault),
    Plugin(&'a Plugin),
    Native(&'a dyn Handler),
}

impl Judge<'_> {
    /// Whether it bears this name, and no pass lifts its objections: it is the administrator's or
    /// the embedder's.
    fn is_firm(&self, name: &str) -> bool {
        match self {
            Judge::Fault(fault) => fault.managed && fault.name == name,
            Judge::Plugin(plugin) => plugin.terms().managed && *plugin.name == *name,
            Judge::Native(handler) => handler.name() == name,
        }
    }
}

impl Host {
    /// Has the plugins judge an event. It never fails: a guard that fails, blocks.
    pub async fn dispatch(&self, event: &Event) -> Judgement {
        self.dispatch_with(event, &[]).await
    }

    /// Has the plugins, and then these handlers, judge an event.
    pub async fn dispatch_with(&self, event: &Event, handlers: &[Arc<dyn Handler>]) -> Judgement {
        let roster = self.roster();
        // Nobody knows what a file that never loaded would have said, so it stops every call.
        let faults = roster
            .faults
            .iter()
            .filter(|_| event.hook() == Hook::PreToolUse)
            .map(Judge::Fault);
        let plugins = roster
            .plugins
            .iter()
            .filter(|plugin| plugin.handles(event))
            .map(|plugin| Judge::Plugin(plugin));
        let natives = handlers
            .iter()
            .filter(|handler| handler.handles(event))
            .map(|handler| Judge::Native(&**handler));
        let judges: Vec<Judge<'_>> = faults.chain(plugins).chain(natives).collect();

        let started = Instant::now();
        let subject = self.subject(event.clone());
        let mut judgement = self.deliberate(&subject, &judges, &[]).await;
        // Events that nobody handles say nothing, but every call is kept for replay.
        if !self.options().live || (judges.is_empty() && event.hook() != Hook::PreToolUse) {
            return judgement;
        }

        let folders = &self.options().folders;
        let mut record = Record::new(event, &judgement, started.elapsed());
        if let Some(objections) = liftable(event, &judgement, &judges) {
            match Passes::new(folders).present(&subject, &objections) {
                Ok(refusal) => {
                    if refusal.passed {
                        // A denial cuts rewriting short, so what would run has yet to be judged.
                        judgement = self.deliberate(&subject, &judges, &objections).await;
                        let id = refusal.id();
                        judgement
                            .warnings
                            .push(format!("Used the one-time pass {id}."));
                        record.verdict = judgement.verdict;
                    } else {
                        judgement.allow_id = Some(refusal.id().to_owned());
                    }
                    record.refusal = Some(refusal);
                }
                Err(error) => judgement
                    .warnings
                    .push(format!("`tenter allow` is unavailable: {error}")),
            }
        }
        if let Err(error) = Log::new(folders).append(&record) {
            judgement
                .warnings
                .push(format!("The decision was not logged: {error}"));
        }
        judgement
    }

    /// Asks the judges in turn, and sets aside the objections that a person has `lifted`.
    async fn deliberate(
        &self,
        subject: &Arc<Subject>,
        judges: &[Judge<'_>],
        lifted: &[Objection],
    ) -> Judgement {
        let mut deliberation = Deliberation::new(subject.event.clone(), judges.len());
        let mut subject = subject.clone();
        while let Some(seat) = deliberation.next_seat() {
            if !is_same(&subject.event, deliberation.event()) {
                subject = self.subject(deliberation.event().clone());
            }
            let (mut opinion, context) = match judges[seat] {
                Judge::Fault(fault) => (fault.opinion(), Vec::new()),
                Judge::Plugin(plugin) => plugin.judge(self.machine(), &subject).await,
                Judge::Native(handler) => ask(handler, &subject.event).await,
            };
            for (_, rule) in lifted
                .iter()
                .filter(|(plugin, _)| *plugin == opinion.plugin)
            {
                opinion.rulings.retain(|ruling| {
                    ruling.rule != *rule || ruling.action.verdict() < Verdict::Ask
                });
            }
            deliberation.record(opinion, context);
        }
        deliberation.finish()
    }

    /// The shell analysis that plugins are given for this event. Empty unless it is a shell call.
    pub fn analyse(&self, event: &Event) -> tenter_shell::Analysis {
        self.subject(event.clone()).analysis().clone()
    }
}

/// The objections that a pass would lift, if the call is refused and that would change the verdict.
fn liftable(event: &Event, judgement: &Judgement, judges: &[Judge<'_>]) -> Option<Vec<Objection>> {
    if judgement.verdict < Verdict::Ask || event.hook() != Hook::PreToolUse {
        return None;
    }
    let mut objections = Vec::new();
    for (opinion, ruling) in judgement
        .rulings(Verdict::Deny)
        .chain(judgement.rulings(Verdict::Ask))
    {
        if !judges.iter().any(|judge| judge.is_firm(&opinion.plugin)) {
            objections.push((opinion.plugin.clone(), ruling.rule.clone()));
        } else if ruling.action.verdict() == judgement.verdict {
            return None;
        }
    }
    objections.sort();
    objections.dedup();
    Some(objections)
}

/// Whether a deliberation has left the event as it was, without comparing megabytes.
fn is_same(before: &Event, after: &Event) -> bool {
    match (&before.moment, &after.moment) {
        (Moment::PreToolUse(before), Moment::PreToolUse(after)) => Arc::ptr_eq(before, after),
        (Moment::PostToolUse { output: before, .. }, Moment::PostToolUse { output: after, .. }) => {
            Arc::ptr_eq(before, after)
        }
        _ => true,
    }
}

async fn ask(handler: &dyn Handler, event: &Event) -> (Opinion, Vec<String>) {
    let started = Instant::now();
    let mut opinion = Opinion {
        plugin: handler.name().into(),
        ..Opinion::default()
    };
    let mut context = Vec::new();
    match handler.judge(event).await {
        Ok(answer) => (opinion.rulings, context) = (answer.rulings, answer.context),
        Err(failure) => {
            let action = Action::on_failure(event.hook(), handler.hides_output());
            opinion
                .rulings
                .extend(action.map(|action| Ruling::new(action, &failure)));
            opinion.failure = Some(failure);
        }
    }
    opinion.elapsed = started.elapsed();
    (opinion, context)
}
