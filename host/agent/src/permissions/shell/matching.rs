//! Rules against shell commands: an allow must cover every part, and a deny any one.

use tenter_shell::{Command, RedirectMode, Word, WordKind};

use super::effects::Kind;
use super::{ShellAccess, Step, has_plain_environment};
use crate::permissions::decide::Applies;
use crate::permissions::rule::wildcard;
use crate::permissions::{Behavior, Permissions, Place, Scope};

impl ShellAccess {
    /// Whether the mode and the allow rules cover all of it.
    pub(in crate::permissions) fn is_allowed(&self, permissions: &Permissions) -> bool {
        let patterns: Vec<&str> = (permissions.rules(Behavior::Allow))
            .filter_map(|rule| match &rule.scope {
                Scope::Command(pattern) => Some(pattern.as_str()),
                _ => None,
            })
            .collect();
        let exactly = self.text.trim().replace('*', "\\*");
        let covers = |(command, step): (&Command, &Step)| {
            let may_open = |(mode, place): &(RedirectMode, Option<Place>)| match (mode, place) {
                (RedirectMode::Read, Some(place)) => permissions.may_read(place),
                (_, Some(place)) => permissions.may_write(place),
                (_, None) => false,
            };
            has_plain_environment(command)
                && step.opens.iter().all(may_open)
                && (self.needs_no_rule(step, permissions)
                    || (self.is_named_by(&patterns, command) && step.stays_inside(permissions)))
        };
        patterns.contains(&exactly.as_str()) || (self.is_plain() && self.commands().all(covers))
    }

    /// Whether `patterns` name everything that it runs.
    pub(crate) fn runs_only(&self, patterns: &[&str]) -> bool {
        let is_named = |(command, step): (&Command, &Step)| {
            has_plain_environment(command)
                && step.opens.is_empty()
                && (step.kind == Kind::Transparent || self.is_named_by(patterns, command))
        };
        self.is_plain() && !self.steps.is_empty() && self.commands().all(is_named)
    }

    fn needs_no_rule(&self, step: &Step, permissions: &Permissions) -> bool {
        let may_read = |place: &Place| {
            let sees_hidden = step.reads_below && permissions.hides_any();
            permissions.may_read(place) && !sees_hidden
        };
        // The links in a copied folder would carry a later command to places that were not looked up.
        let hides_links = step.reads_below && self.steps.len() > 1;
        let is_understood = match step.kind {
            Kind::Transparent => true,
            Kind::Reads => self.is_static(),
            Kind::Edits => self.is_static() && permissions.accepts_edits() && !hides_links,
            Kind::Unknown => false,
        };
        is_understood
            && step.reads.iter().all(may_read)
            && step.writes.iter().all(|place| permissions.may_write(place))
    }

    /// A rule for a wrapper, such as `uv run *`, covers what that runs; `find *` does not.
    fn is_named_by(&self, patterns: &[&str], command: &Command) -> bool {
        let commands = &self.analysis.commands;
        let parent = |command: &&Command| {
            commands
                .get(command.parent? as usize)
                .filter(|parent| parent.program != "find")
        };
        std::iter::successors(Some(command), parent).any(|command| {
            let line = join(&command.words);
            !command.program.is_empty() && patterns.iter().any(|pattern| matches(pattern, &line))
        })
    }

    pub(in crate::permissions) fn is_restricted_by(&self, scope: &Scope) -> Applies {
        let (pattern, reads_too) = match scope {
            Scope::Command(pattern) => return self.runs(pattern),
            Scope::Read(pattern) => (pattern, true),
            Scope::Edit(pattern) => (pattern, false),
            _ => return Applies::No,
        };
        let opened = self
            .steps
            .iter()
            .flat_map(|step| &step.opens)
            .flat_map(|(_, place)| place);
        let read = self.steps.iter().flat_map(|step| &step.reads).chain(opened);
        let mut places = self.writes().chain(read.filter(|_| reads_too));
        places
            .any(|place| place.both().iter().any(|path| pattern.matches(path)))
            .into()
    }

    /// Whether any part of it matches `pattern`.
    pub(crate) fn runs(&self, pattern: &str) -> Applies {
        let unseen = if self.analysis.gaps.is_empty() {
            Applies::No
        } else {
            Applies::Perhaps
        };
        let whole = Applies::from(matches(pattern, self.text.trim()));
        let parts = self
            .analysis
            .commands
            .iter()
            .map(|command| restricts(pattern, command));
        parts.fold(unseen.max(whole), Applies::max)
    }
}

impl Step {
    /// A rule for `touch` or `cat` is no licence for files outside the project.
    fn stays_inside(&self, permissions: &Permissions) -> bool {
        let may_change =
            |place: &Place| permissions.is_inside(&place.real) || permissions.may_write(place);
        (self.writes.iter().all(may_change) && !(self.is_vague && self.changes_files))
            && (self.kind == Kind::Unknown || self.reads.iter().all(|p| permissions.may_read(p)))
    }
}

/// `git add *` and `git add:*` match those words alone, or with any more.
fn matches(pattern: &str, line: &str) -> bool {
    match pattern
        .strip_suffix(" *")
        .or_else(|| pattern.strip_suffix(":*"))
    {
        Some(start) => wildcard(start, line) || wildcard(&format!("{start} *"), line),
        None => wildcard(pattern, line),
    }
}

fn restricts(pattern: &str, command: &Command) -> Applies {
    if command.program.is_empty() {
        return if command.words.is_empty() {
            Applies::No
        } else {
            Applies::Perhaps
        };
    }
    let mut applies = Applies::from(matches(pattern, &join(&command.words)));
    let fixed = pattern
        .split('*')
        .next()
        .unwrap_or_default()
        .trim_end_matches([':', ' ']);
    if !fixed.starts_with(&command.program) && !command.program.starts_with(fixed) {
        return applies;
    }
    // Options, and what may be their values, can stand before a subcommand: `git -C . push`.
    let args = command.args();
    let is_option = |at: usize| args[at].text.starts_with('-');
    let leading = (0..args.len()).take_while(|&at| is_option(at) || (at > 0 && is_option(at - 1)));
    for start in 0..=leading.count().min(MAX_LEADING_OPTIONS) {
        let line = |args: &[Word]| {
            format!("{} {}", command.program, join(args))
                .trim_end()
                .to_owned()
        };
        let args = &args[start..];
        applies = applies.max(matches(pattern, &line(args)).into());
        if let Some(unknown) = args.iter().position(|word| word.kind == WordKind::Unknown) {
            let known = line(&args[..unknown]);
            if format!("{fixed} ").starts_with(&format!("{known} ")) || known.starts_with(fixed) {
                applies = applies.max(Applies::Perhaps);
            }
        }
        if start == MAX_LEADING_OPTIONS {
            applies = applies.max(Applies::Perhaps);
        }
    }
    applies
}

/// Keeps matching linear in the length of a command.
const MAX_LEADING_OPTIONS: usize = 64;

fn join(words: &[Word]) -> String {
    words
        .iter()
        .map(|word| word.text.as_str())
        .collect::<Vec<_>>()
        .join(" ")
}
