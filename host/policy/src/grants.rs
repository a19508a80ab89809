//! Capabilities: what a plugin wants, what the operator grants, and what is in both.

use std::fmt;
use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Credential;
use crate::address_rules::HostPattern;
use crate::argument_patterns::ArgumentPattern;
use crate::path_patterns::PathPattern;

/// Every use of a capability is checked against each entry, and a plugin chooses its own wants.
const MAX_ENTRIES: usize = 500;
const MAX_ENTRY_BYTES: usize = 1000;

/// A set of capabilities. A manifest's `wants` and a configuration's `grants` have this one shape.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Grants {
    /// Files, folders or globs (`*`, `**`) to read. `{project}` and `~` may start one; a relative one is in the project.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub read: Vec<String>,
    /// Files, folders or globs to read and write.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub write: Vec<String>,
    /// Hosts to send HTTP requests to, as `[SCHEME://]HOST[:PORT]`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub http: Vec<String>,
    /// Environment variables to read.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub env: Vec<String>,
    /// Programs to run outside the sandbox, as argument patterns such as `cargo fmt -- *`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub run: Vec<String>,
    /// Verdicts that widen what happens.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub verdicts: Vec<Power>,
    /// Headers that the host adds to HTTP requests, as `HOST HEADER: [TEXT]$VARIABLE`. Only an
    /// operator can name these: a manifest that wants one is refused.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schemars(skip)]
    pub credentials: Vec<String>,
}

/// A verdict that needs a grant, because it widens what happens.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Power {
    /// Approve a call, so that nobody is asked.
    Allow,
    /// Change a call's input.
    RewriteInput,
    /// Change a tool's output.
    RewriteOutput,
}

impl fmt::Display for Power {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Power::Allow => "allow",
            Power::RewriteInput => "rewrite-input",
            Power::RewriteOutput => "rewrite-output",
        })
    }
}

impl Grants {
    /// One entry under `read`, `write`, `http` or `run`.
    pub(crate) fn of(key: &str, entry: &str) -> Grants {
        let under = |name: &str| Vec::from_iter((key == name).then(|| entry.to_owned()));
        Grants {
            read: under("read"),
            write: under("write"),
            http: under("http"),
            run: under("run"),
            ..Grants::default()
        }
    }

    /// Checks that every entry can be understood. The error names the first that cannot, and its mend.
    pub fn check(&self) -> Result<(), String> {
        if self.entries().count() > MAX_ENTRIES
            || self
                .entries()
                .any(|(_, entry)| entry.len() > MAX_ENTRY_BYTES)
        {
            return Err(format!(
                "there can be at most {MAX_ENTRIES} capabilities of {MAX_ENTRY_BYTES} bytes each; use wildcards"
            ));
        }
        self.entries().try_for_each(|(key, entry)| {
            match key {
                "read" | "write" => PathPattern::check(&entry),
                "http" => HostPattern::parse(&entry).map(drop),
                "run" => ArgumentPattern::parse(&entry).map(drop),
                "credentials" => Credential::parse(&entry).map(drop),
                "env" if entry.is_empty() || entry.contains(['=', '*', '$', '\0']) => {
                    Err("give one variable's name")
                }
                _ => Ok(()),
            }
            .map_err(|mend| match key {
                // It may be the secret itself, pasted in by mistake.
                "credentials" => format!("an entry of `{key}` is invalid: {mend}"),
                _ => format!("{entry:?} in `{key}` is invalid: {mend}"),
            })
        })
    }

    /// Reads a `grants` table, and [checks](Self::check) it.
    pub(crate) fn deserialize_checked<'de, D: serde::Deserializer<'de>>(
        table: D,
    ) -> Result<Option<Grants>, D::Error> {
        let grants = Grants::deserialize(table)?;
        grants.check().map_err(serde::de::Error::custom)?;
        Ok(Some(grants))
    }

    /// Whether it holds nothing.
    pub fn is_empty(&self) -> bool {
        *self == Grants::default()
    }

    /// Each capability as its key and its value, such as `("read", "{project}/data")`.
    pub fn entries(&self) -> impl Iterator<Item = (&'static str, String)> {
        let lists = [
            ("read", &self.read),
            ("write", &self.write),
            ("http", &self.http),
            ("env", &self.env),
            ("run", &self.run),
            ("credentials", &self.credentials),
        ];
        let named = lists
            .into_iter()
            .flat_map(|(key, list)| list.iter().map(move |value| (key, value.clone())));
        named.chain(
            self.verdicts
                .iter()
                .map(|power| ("verdicts", power.to_string())),
        )
    }

    /// Keeps only the entries that `other` has too, to the letter.
    pub fn retain_common(&mut self, other: &Grants) {
        self.read.retain(|entry| other.read.contains(entry));
        self.write.retain(|entry| other.write.contains(entry));
        self.http.retain(|entry| other.http.contains(entry));
        self.env.retain(|entry| other.env.contains(entry));
        self.run.retain(|entry| other.run.contains(entry));
        self.credentials
            .retain(|entry| other.credentials.contains(entry));
        self.verdicts.retain(|entry| other.verdicts.contains(entry));
    }

    /// The entries that `other` does not have, to the letter, each once.
    pub fn without(&self, other: &Grants) -> Grants {
        fn rest<T: Clone + PartialEq>(all: &[T], some: &[T]) -> Vec<T> {
            let is_new =
                |&(at, entry): &(usize, &T)| !some.contains(entry) && !all[..at].contains(entry);
            let entries = all.iter().enumerate().filter(is_new);
            entries.map(|(_, entry)| entry.clone()).collect()
        }
        Grants {
            read: rest(&self.read, &other.read),
            write: rest(&self.write, &other.write),
            http: rest(&self.http, &other.http),
            env: rest(&self.env, &other.env),
            run: rest(&self.run, &other.run),
            verdicts: rest(&self.verdicts, &other.verdicts),
            credentials: rest(&self.credentials, &other.credentials),
        }
    }

    /// Adds the entries of `other`.
    pub fn extend(&mut self, other: &Grants) {
        self.read.extend_from_slice(&other.read);
        self.write.extend_from_slice(&other.write);
        self.http.extend_from_slice(&other.http);
        self.env.extend_from_slice(&other.env);
        self.run.extend_from_slice(&other.run);
        self.credentials.extend_from_slice(&other.credentials);
        self.verdicts.extend_from_slice(&other.verdicts);
    }

    /// The entries of `wants` of which nothing is granted.
    pub fn missing(&self, wants: &Grants, project: &Path, home: &Path) -> Grants {
        let path = |entry: &str| Some(PathPattern::new(entry, project, home));
        let readable = [self.read.as_slice(), &self.write].concat();
        Grants {
            read: unmet(&wants.read, &readable, path, PathPattern::overlaps),
            write: unmet(&wants.write, &self.write, path, PathPattern::overlaps),
            http: unmet(
                &wants.http,
                &self.http,
                |entry| HostPattern::parse(entry).ok(),
                HostPattern::overlaps,
            ),
            env: unmet(&wants.env, &self.env, Some, PartialEq::eq),
            run: unmet(
                &wants.run,
                &self.run,
                |entry| ArgumentPattern::parse(entry).ok(),
                ArgumentPattern::overlaps,
            ),
            verdicts: wants
                .verdicts
                .iter()
                .copied()
                .filter(|power| !self.verdicts.contains(power))
                .collect(),
            credentials: Vec::new(),
        }
    }

    /// The command that would grant all of this to a plugin.
    pub fn command(&self, plugin: &str) -> String {
        let flags = self
            .entries()
            .map(|(key, value)| format!(" --{key} {}", crate::text::shell_word(&value)));
        format!("tenter plugin grant {plugin}{}", flags.collect::<String>())
    }
}

fn unmet<'a, P>(
    wanted: &'a [String],
    granted: &'a [String],
    parse: impl Fn(&'a str) -> Option<P>,
    overlap: fn(&P, &P) -> bool,
) -> Vec<String> {
    let granted: Vec<P> = granted.iter().filter_map(|entry| parse(entry)).collect();
    let is_met = |want: P| granted.iter().any(|grant| overlap(grant, &want));
    wanted
        .iter()
        .filter(|entry| !parse(entry).is_some_and(is_met))
        .cloned()
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_want_is_missing_only_if_no_part_of_it_is_granted() {
        for (key, want, grant, met) in [
            ("read", "{project}", "data", true),
            ("read", "**/*.md", "docs", true),
            ("read", "docs/*.md", "{project}", true),
            ("read", "docs/*.md", "src", false),
            ("http", "*", "api.test", true),
            ("http", "localhost", "localhost:3000", true),
            ("http", "a.test", "b.test", false),
            ("run", "**", "cargo test", true),
            ("run", "cargo fmt -- *", "cargo **", true),
            ("run", "cargo fmt -- *", "cargo fmt", false),
        ] {
            let missing = Grants::of(key, grant).missing(
                &Grants::of(key, want),
                Path::new("/p"),
                Path::new("/h"),
            );
            assert_eq!(missing.is_empty(), met, "{want} under {grant}");
        }
    }

    #[test]
    fn an_entry_that_would_silently_match_nothing_is_refused() {
        for (key, entry) in [
            ("read", "$HOME/notes"),
            ("read", "*.{md,txt}"),
            ("write", "src/**.rs"),
            ("http", "https://api.test/v1"),
            ("http", "api.*.test"),
            ("run", "cargo ** test"),
            ("run", "echo 'open"),
        ] {
            assert!(
                Grants::of(key, entry)
                    .check()
                    .is_err_and(|error| error.contains(entry)),
                "{entry}"
            );
        }
    }
}
