//! A loaded plugin: one good build, under today's terms.

use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use tenter_policy::{
    Action, Answer, Event, Grants, Layer, Manifest, Mode, Opinion, Power, Ruling, Terms,
};

use crate::builds::Origin;
use crate::code::Code;
use crate::sandbox::{Charter, Failure, Guest, Machine, Report};
use crate::subject::Subject;

/// A plugin that loaded. A reload makes a new value; calls that are running keep this one.
pub struct Plugin {
    /// The name in its manifest.
    pub name: Arc<str>,
    /// The SHA-256 of the build that serves.
    pub digest: Arc<str>,
    /// Where it was found.
    pub layer: Layer,
    /// What it wants and is not granted.
    pub missing: Grants,
    pub(crate) origin: Origin,
    pub(crate) charter: Arc<Charter>,
    pub(crate) code: Arc<Code>,
}

impl Plugin {
    /// What it says of itself.
    pub fn manifest(&self) -> &Manifest {
        &self.charter.manifest
    }

    /// What the operator decided for it.
    pub fn terms(&self) -> &Terms {
        &self.charter.terms
    }

    /// Its file, unless it is bundled.
    pub fn path(&self) -> Option<&Path> {
        self.origin.path()
    }

    /// Whether it is called for this event.
    pub fn handles(&self, event: &Event) -> bool {
        self.terms().admits(event.hook()) && self.manifest().handles(event)
    }

    /// Calls its hook, and returns its opinion and the context that it added.
    pub(crate) async fn judge(
        &self,
        machine: &Machine,
        subject: &Arc<Subject>,
    ) -> (Opinion, Vec<String>) {
        let started = Instant::now();
        let report = match self.code.linked(machine).await {
            Ok(linked) => {
                linked
                    .hook(machine, Guest::new(self.charter.clone(), subject.clone()))
                    .await
            }
            Err(failure) => Report::failed(failure),
        };
        let Charter {
            manifest, terms, ..
        } = &*self.charter;
        let mut answer = Answer::default();
        let (mut failure, mut printed) = (None, report.printed);
        match report.result {
            Ok(rulings) => {
                answer = Answer {
                    rulings,
                    context: report.context,
                };
                terms.temper(manifest, &mut answer);
                // A guard that shrugs off a refusal may be passing calls unseen.
                printed.extend(report.refusal.map(|refusal| format!("{refusal}\n")));
            }
            Err(cause) => {
                let message = self.explain(&cause, report.refusal);
                let action = Action::on_failure(
                    subject.event.hook(),
                    terms.empowers(manifest, Power::RewriteOutput),
                );
                answer
                    .rulings
                    .extend(action.map(|action| Ruling::new(action, &message)));
                failure = Some(message);
            }
        }
        let opinion = Opinion {
            plugin: self.name.clone(),
            digest: self.digest.clone(),
            rulings: answer.rulings,
            failure,
            observed: terms.mode == Mode::Observe,
            printed,
            elapsed: started.elapsed(),
        };
        (opinion, answer.context)
    }

    /// Says why a call failed, and what the operator can do.
    pub(crate) fn explain(&self, failure: &Failure, refusal: Option<String>) -> String {
        let name = &self.name;
        let mend = match (failure, refusal) {
            (Failure::Limit(..), _) => {
                format!("Raise it under [plugin.{name}.limits] in tenter.toml")
            }
            (Failure::Reported(error), Some(refusal)) if error.contains(&refusal) => {
                "Mend that".to_owned()
            }
            (_, refusal) => self
                .lack(refusal)
                .unwrap_or_else(|| "Mend it (`tenter check` shows what it printed)".to_owned()),
        };
        format!("The plugin failed: {failure}. {mend}, or run `tenter plugin disable {name}`.")
    }

    /// The likeliest grant behind an error: what the call was refused, or else the variables that
    /// it lacks, since the host cannot see a guest miss one.
    pub(crate) fn lack(&self, refusal: Option<String>) -> Option<String> {
        let variables = Grants {
            env: self.missing.env.clone(),
            ..Grants::default()
        };
        let mend = || format!("It lacks a grant: run `{}`", variables.command(&self.name));
        refusal.or_else(|| (!variables.is_empty()).then(mend))
    }
}
