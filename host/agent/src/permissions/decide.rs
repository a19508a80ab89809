//! The order of hooks, deny rules, ask rules, protected paths, the mode and allow rules.

use std::path::{Path, PathBuf};

use super::protected::is_protected;
use super::rule::wildcard;
use super::{Access, ActiveRule, Behavior, Mode, Permissions, Place, Request, Scope};
use crate::sandbox::Confinement;

/// What the hooks made of a call that they did not deny.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HookVerdict<'a> {
    /// No opinion.
    Pass,
    /// It stands in for an allow rule, and no more.
    Allow,
    /// The person must be asked, for this reason.
    Ask(&'a str),
}

/// What is to happen to a call.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Decision {
    /// It runs.
    Run,
    /// It does not.
    Deny(Reason),
    /// It runs if the person agrees. With nobody to ask, it does not.
    Ask(Reason),
    /// It runs if the judging model agrees. With no verdict, it does not.
    Judge(Reason),
}

/// Why a call does not simply run.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reason {
    /// Which step stopped it.
    pub cause: Cause,
    /// A phrase for the person and the model.
    pub text: String,
}

/// The step that stopped a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Cause {
    /// A hook or a plugin asked.
    Hook,
    /// A deny rule or an ask rule.
    Rule,
    /// It writes to a protected path.
    ProtectedPath,
    /// It wants to leave the Bash sandbox.
    Sandbox,
    /// The mode does not let it run, and no rule allows it.
    Mode,
}

/// Whether a rule that restricts applies to a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Applies {
    No,
    /// It depends on something that is only known at run time.
    Perhaps,
    Yes,
}

impl From<bool> for Applies {
    fn from(applies: bool) -> Self {
        if applies { Self::Yes } else { Self::No }
    }
}

impl Permissions {
    /// Decides on a call that no hook denied.
    pub fn decide(&self, request: &Request, hooks: HookVerdict) -> Decision {
        let reason = |cause, text| Reason { cause, text };
        let denial = self.strictest(Behavior::Deny, request);
        if let Some((Applies::Yes, rule)) = denial {
            let text = format!("the rule `{}` denies it", rule.rule);
            return Decision::Deny(reason(Cause::Rule, text));
        }
        if self.mode == Mode::Plan && !may_plan(request) {
            let text = "plan mode is read-only, and this call may change something";
            return Decision::Deny(reason(Cause::Mode, text.to_owned()));
        }
        if let HookVerdict::Ask(why) = hooks {
            return self.ask(reason(Cause::Hook, why.to_owned()));
        }
        if let Some((_, rule)) = denial {
            let text = format!("part of it is unknown, so `{}` may deny it", rule.rule);
            return self.ask(reason(Cause::Rule, text));
        }
        if let Some((_, rule)) = self.strictest(Behavior::Ask, request) {
            let text = format!("the rule `{}` asks first", rule.rule);
            return self.ask(reason(Cause::Rule, text));
        }
        let confinement = match &request.access {
            Access::Shell(shell) => self.sandbox.confinement(shell),
            _ => Confinement::Outside,
        };
        if confinement == Confinement::Escaping {
            let text = "it asks to run outside the sandbox".to_owned();
            return self.ask(reason(Cause::Sandbox, text));
        }
        if self.mode == Mode::BypassPermissions || self.is_note(request) {
            return Decision::Run;
        }
        let mut written = writes(request).flat_map(Place::both);
        if let Some(path) = written.find(|path| self.protects(path)) {
            let text = format!("{} is a protected path", path.display());
            return self.refer(reason(Cause::ProtectedPath, text));
        }
        let is_contained = confinement == Confinement::Inside && self.sandbox.auto_allow;
        if hooks == HookVerdict::Allow || is_contained || self.allows(request) {
            return Decision::Run;
        }
        let escapes = |place: &&Place| self.is_inside(&place.named) && !self.is_inside(&place.real);
        if let Some(Place { named, real }) = writes(request).find(escapes) {
            let text = format!("{} is a link to {}", named.display(), real.display());
            return self.ask(reason(Cause::Mode, text));
        }
        let text = match &request.access {
            Access::Read(place) | Access::Write(place) if !self.is_inside(&place.real) => {
                format!("{} is outside the project", place.real.display())
            }
            _ => format!("no rule allows this use of {}", request.tool),
        };
        self.refer(reason(Cause::Mode, text))
    }

    /// Whether an ask rule may apply.
    pub(crate) fn asks_about(&self, request: &Request) -> bool {
        self.strictest(Behavior::Ask, request).is_some()
    }

    fn protects(&self, path: &Path) -> bool {
        // A project may itself lie in such a folder.
        let holds = |folder: &PathBuf| {
            path.starts_with(folder)
                && !(self.project.starts_with(folder)
                    && self.project != *folder
                    && path.starts_with(&self.project))
        };
        is_protected(path, &self.project) || self.protected.iter().any(holds)
    }

    /// For what only a person may approve.
    fn ask(&self, mut reason: Reason) -> Decision {
        if self.mode != Mode::DontAsk {
            return Decision::Ask(reason);
        }
        reason.text.push_str(", and dontAsk mode asks nobody");
        Decision::Deny(reason)
    }

    /// For what the judge may approve too.
    fn refer(&self, reason: Reason) -> Decision {
        match self.mode {
            Mode::Auto => Decision::Judge(reason),
            _ => self.ask(reason),
        }
    }

    fn strictest(&self, behavior: Behavior, request: &Request) -> Option<(Applies, &ActiveRule)> {
        self.rules(behavior)
            .map(|rule| (rule.restricts(request), rule))
            .filter(|(applies, _)| *applies != Applies::No)
            .max_by_key(|(applies, _)| *applies)
    }

    fn is_note(&self, request: &Request) -> bool {
        match (&request.access, &self.notes) {
            (Access::Read(place) | Access::Write(place), Some(folder)) => {
                place.real.starts_with(folder) && !is_protected(&place.real, folder)
            }
            _ => false,
        }
    }

    fn allows(&self, request: &Request) -> bool {
        let by_name = |r: &ActiveRule| r.covers_all_of(&request.tool) || r.names_target(request);
        self.rules(Behavior::Allow).any(by_name)
            || match &request.access {
                Access::Read(place) => self.mode == Mode::Auto || self.may_read(place),
                Access::Write(place) => self.may_write(place),
                Access::Shell(shell) => shell.is_allowed(self),
                Access::Agent(_) => self.mode != Mode::Auto,
                Access::Skill(_) | Access::Session => true,
                Access::Fetch(_) | Access::Other => false,
            }
    }

    pub(super) fn may_read(&self, Place { real, .. }: &Place) -> bool {
        self.is_inside(real)
            || self.readable.iter().any(|folder| real.starts_with(folder))
            || self.rules(Behavior::Allow).any(|rule| match &rule.scope {
                Scope::Read(pattern) | Scope::Edit(pattern) => pattern.matches(real),
                _ => false,
            })
    }

    pub(super) fn may_write(&self, Place { real, .. }: &Place) -> bool {
        let by_rule = |r: &ActiveRule| matches!(&r.scope, Scope::Edit(p) if p.matches(real));
        (self.accepts_edits() && self.is_inside(real)) || self.rules(Behavior::Allow).any(by_rule)
    }

    pub(super) fn accepts_edits(&self) -> bool {
        matches!(self.mode, Mode::AcceptEdits | Mode::Auto)
    }
}

impl ActiveRule {
    /// Whether this deny rule or ask rule applies.
    fn restricts(&self, request: &Request) -> Applies {
        if self.covers_all_of(&request.tool) || self.names_target(request) {
            return Applies::Yes;
        }
        match (&self.scope, &request.access) {
            (Scope::Read(pattern), Access::Read(place) | Access::Write(place))
            | (Scope::Edit(pattern), Access::Write(place)) => {
                place.both().iter().any(|path| pattern.matches(path)).into()
            }
            (scope, Access::Shell(shell)) => shell.is_restricted_by(scope),
            _ => Applies::No,
        }
    }

    pub(super) fn names_target(&self, request: &Request) -> bool {
        match (&self.scope, &request.access) {
            (Scope::Domain(pattern), Access::Fetch(host)) => wildcard(pattern, host),
            (Scope::Name(pattern), Access::Agent(name) | Access::Skill(name)) => {
                self.rule.names(&request.tool) && wildcard(pattern, name)
            }
            _ => false,
        }
    }
}

/// A subagent inherits plan mode, so starting one changes nothing.
fn may_plan(request: &Request) -> bool {
    request.read_only || matches!(request.access, Access::Agent(_) | Access::Session)
}

fn writes(request: &Request) -> impl Iterator<Item = &Place> {
    let (file, shell) = match &request.access {
        Access::Write(place) => (Some(place), None),
        Access::Shell(shell) => (None, Some(shell)),
        _ => (None, None),
    };
    file.into_iter()
        .chain(shell.into_iter().flat_map(|shell| shell.writes()))
}
