//! One rule, and the call that it is tried on.

use std::collections::BTreeMap;

use serde::Deserialize;
use tenter_sdk::shell::{Command, Word};
use tenter_sdk::{Call, Kind, Result, Session, Verdict, glob};

#[derive(Clone, Copy, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Level {
    Allow,
    Ask,
    Deny,
}

#[derive(Clone, Copy, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Access {
    Read,
    Write,
}

/// See `settings.schema.json`.
#[derive(Deserialize)]
pub(crate) struct Rule {
    pub(crate) verdict: Level,
    reason: Option<String>,
    #[serde(default)]
    pub(crate) commands: Vec<String>,
    #[serde(default)]
    unless: Vec<String>,
    #[serde(default)]
    pub(crate) paths: Vec<String>,
    pub(crate) access: Option<Access>,
    #[serde(default)]
    pub(crate) tools: Vec<String>,
}

/// A call, with what the host knows of it.
pub(crate) struct Scene<'a> {
    pub(crate) call: &'a Call,
    pub(crate) session: Session,
    /// Where each path that the host has looked at really leads.
    pub(crate) resolved: BTreeMap<String, String>,
}

impl<'a> Scene<'a> {
    pub(crate) fn new(call: &'a Call) -> Scene<'a> {
        let paths = call.paths().into_iter();
        let resolved = paths.map(|path| (path.named, path.resolved)).collect();
        Scene {
            call,
            session: tenter_sdk::session(),
            resolved,
        }
    }

    /// What the tool does to its paths, if that is known.
    pub(crate) fn access(&self) -> Option<Access> {
        match self.call.kind {
            Kind::Read | Kind::Search => Some(Access::Read),
            Kind::Write => Some(Access::Write),
            _ => None,
        }
    }

    /// A rule's pattern as an absolute one. A bare name is put in the project's root.
    pub(crate) fn absolute(&self, pattern: &str) -> String {
        let Session { home, project, .. } = &self.session;
        match pattern.strip_prefix("~/") {
            Some(rest) => format!("{home}/{rest}"),
            None if pattern.starts_with('/') => pattern.to_owned(),
            None => format!("{project}/{}", pattern.trim_start_matches("./")),
        }
    }

    /// A path, and where it leads.
    pub(crate) fn both<'p>(&'p self, path: &'p str) -> [&'p str; 2] {
        [path, self.resolved.get(path).map_or(path, String::as_str)]
    }
}

impl Rule {
    /// A malformed pattern would match nothing, and so guard nothing.
    pub(crate) fn check(&self) -> Result<()> {
        let words = self
            .commands
            .iter()
            .flat_map(|command| command.split_whitespace());
        let others = [&self.unless, &self.paths, &self.tools]
            .into_iter()
            .flatten();
        words
            .chain(others.map(String::as_str))
            .try_for_each(glob::check)
    }

    pub(crate) fn fits_tool(&self, name: &str) -> bool {
        self.tools.is_empty()
            || self
                .tools
                .iter()
                .any(|pattern| glob::matches(pattern, name))
    }

    pub(crate) fn covers(&self, path: &str, session: &Session) -> bool {
        self.paths
            .iter()
            .any(|pattern| glob::covers(pattern, path, session))
    }

    pub(crate) fn exempts(&self, command: &Command) -> bool {
        let is_taken_back = |option: &str| {
            let negated = option.replacen("--", "--no-", 1);
            command
                .args()
                .iter()
                .any(|word| match word.text.split_once('=') {
                    Some((name, value)) => {
                        name == option && matches!(value, "false" | "0" | "no" | "none")
                    }
                    None => word.text == negated && negated != option,
                })
        };
        self.unless
            .iter()
            .any(|pattern| is_given(pattern, command.args()) && !is_taken_back(pattern))
    }

    /// Its verdict, in a sentence about `subject`.
    pub(crate) fn verdict(&self, id: &str, subject: &str) -> Verdict {
        let (give, fallback): (fn(String, String) -> Verdict, _) = match self.verdict {
            Level::Allow => (Verdict::allow, "It needs no approval."),
            Level::Ask => (Verdict::ask, "It needs a person's approval."),
            Level::Deny => (Verdict::deny, "Find another way, or ask the user."),
        };
        let why = self.reason.as_deref().unwrap_or(fallback);
        give(
            id.to_owned(),
            format!("{subject} falls under the rule {id}. {why}"),
        )
    }
}

/// Whether an argument fits. `--force` is also in `--force=yes`, and `-f` in `-rf`.
pub(crate) fn is_given(pattern: &str, arguments: &[Word]) -> bool {
    arguments.iter().any(|word| {
        let text = word.text.as_str();
        let in_cluster = match (pattern.as_bytes(), text.as_bytes()) {
            ([b'-', letter], [b'-', cluster @ ..]) => {
                cluster.iter().all(u8::is_ascii_alphabetic) && cluster.contains(letter)
            }
            _ => false,
        };
        let option = text.split_once('=').filter(|_| text.starts_with('-'));
        in_cluster
            || word_fits(pattern, text)
            || option.is_some_and(|(name, _)| word_fits(pattern, name))
    })
}

/// In an argument, unlike in a path, `*` also stands for `/`.
pub(crate) fn word_fits(pattern: &str, text: &str) -> bool {
    glob::matches(&pattern.replace('/', "\0"), &text.replace('/', "\0"))
}
