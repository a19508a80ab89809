//! Capabilities: what a plugin wants, what the operator grants, and what is in both.

use std::fmt;
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::paths;

/// A set of capabilities. A manifest's `wants` and a configuration's `grants` have this one shape.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Grants {
    /// Folders to read. `{project}` and `~` may start one; a relative one is in the project.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub read: Vec<String>,
    /// Folders to read and write.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub write: Vec<String>,
    /// Hosts to send HTTP requests to.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub http: Vec<String>,
    /// Environment variables to read.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub env: Vec<String>,
    /// Programs to run outside the sandbox, as argument patterns.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub run: Vec<String>,
    /// Verdicts that widen what happens.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub verdicts: Vec<Power>,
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
        self.verdicts.retain(|entry| other.verdicts.contains(entry));
    }

    /// Adds the entries of `other`.
    pub fn extend(&mut self, other: &Grants) {
        self.read.extend_from_slice(&other.read);
        self.write.extend_from_slice(&other.write);
        self.http.extend_from_slice(&other.http);
        self.env.extend_from_slice(&other.env);
        self.run.extend_from_slice(&other.run);
        self.verdicts.extend_from_slice(&other.verdicts);
    }

    /// The folders that are both wanted and granted, each with whether it is writable.
    pub fn folders_within(
        &self,
        wants: &Grants,
        project: &Path,
        home: &Path,
    ) -> Vec<(PathBuf, bool)> {
        let expand = |grants: &Grants| -> Vec<(PathBuf, bool)> {
            let marked = grants
                .read
                .iter()
                .map(|path| (path, false))
                .chain(grants.write.iter().map(|path| (path, true)));
            marked
                .map(|(path, writable)| (paths::expand(path, project, home), writable))
                .collect()
        };
        let granted = expand(self);
        let mut folders = Vec::new();
        for (wanted, wants_write) in expand(wants) {
            for (granted, may_write) in &granted {
                let narrower = if wanted.starts_with(granted) {
                    &wanted
                } else {
                    granted
                };
                if narrower.starts_with(&wanted) && narrower.starts_with(granted) {
                    folders.push((narrower.clone(), wants_write && *may_write));
                }
            }
        }
        folders
    }

    /// The entries of `wants` of which nothing is granted.
    pub fn missing(&self, wants: &Grants, project: &Path, home: &Path) -> Grants {
        let overlap = |want: Grants| self.folders_within(&want, project, home);
        let mut missing = wants.clone();
        missing.read.retain(|path| {
            overlap(Grants {
                read: vec![path.clone()],
                ..Grants::default()
            })
            .is_empty()
        });
        missing.write.retain(|path| {
            !overlap(Grants {
                write: vec![path.clone()],
                ..Grants::default()
            })
            .iter()
            .any(|(_, writable)| *writable)
        });
        missing.http.retain(|host| !self.http.contains(host));
        missing.env.retain(|name| !self.env.contains(name));
        missing.run.retain(|pattern| !self.run.contains(pattern));
        missing
            .verdicts
            .retain(|power| !self.verdicts.contains(power));
        missing
    }

    /// The command that would grant all of this to a plugin.
    pub fn command(&self, plugin: &str) -> String {
        let flags = self
            .entries()
            .map(|(key, value)| format!(" --{key} {}", crate::text::shell_word(&value)));
        format!("tenter plugin grant {plugin}{}", flags.collect::<String>())
    }
}
