//! Judges one project's requests.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, Weak};

use tenter_dialects::{Reply, Request};
use tenter_runtime::policy::{Event, Judgement, Moment, Session, Verdict};
use tenter_runtime::support::lock;
use tenter_runtime::{Host, Roster};

use crate::{SessionRecord, notices};

/// Answers other agents' requests with the plugins of one host.
pub struct Judge {
    host: Host,
    /// The roster that the person is known to be up to date with.
    told: Mutex<Weak<Roster>>,
}

impl Judge {
    /// A judge that asks `host`.
    pub fn new(host: Host) -> Judge {
        Judge {
            host,
            told: Mutex::default(),
        }
    }

    /// The host that it asks.
    pub fn host(&self) -> &Host {
        &self.host
    }

    /// The answer to a request from a session in `project`.
    pub async fn answer(
        &self,
        request: &Request,
        record: &SessionRecord,
        project: PathBuf,
    ) -> Reply {
        let mut moment = match request.moment() {
            Ok(moment) => moment,
            Err(flaw) => return request.refuse(&flaw.to_string()),
        };
        let kept = record.keep_project();
        match &mut moment {
            Moment::Stop { continuations, .. } => *continuations = record.continuations(request),
            Moment::PromptSubmit(prompt) => record.note_prompt(request, prompt),
            Moment::SessionEnd(_) => record.end(),
            _ => {}
        }
        let session = Arc::new(Session {
            id: request.session_id().to_owned(),
            agent: request.agent().name().to_owned(),
            subagent: request.subagent().map(str::to_owned),
            cwd: request
                .cwd()
                .map_or_else(|| project.clone(), |cwd| project.join(cwd)),
            project,
        });
        let event = Event { session, moment };

        let mut judgement = self.host.dispatch(&event).await;
        if judgement.verdict == Verdict::Continue
            && let Err(error) = record.count_continuation(request, &judgement.reason())
        {
            judgement.warnings.push(format!(
                "The turn ends although a hook objects, since nothing would bound its continuations ({error}). {}",
                judgement.reason()
            ));
            judgement.verdict = Verdict::Pass;
        }
        if let Err(error) = kept {
            judgement
                .warnings
                .push(format!("A `cd` could lose this project's guards: {error}"));
        }
        if request.shows_warnings(&judgement) {
            self.add_notices(&mut judgement);
        }
        request.answer(&judgement)
    }

    fn add_notices(&self, judgement: &mut Judgement) {
        let roster = self.host.roster();
        let mut told = lock(&self.told);
        if told.as_ptr() != Arc::as_ptr(&roster) {
            *told = Arc::downgrade(&roster);
            let notices = notices::take(self.host.options(), &roster);
            judgement
                .warnings
                .extend(notices.iter().map(|notice| format!("tenter: {notice}")));
        }
    }
}
