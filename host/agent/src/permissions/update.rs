//! Changes to the permissions of a running session, in the Agent SDKs' shape.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::{Access, Behavior, Mode, Permissions, Request, Rule, RuleError};

/// A change, and where it is kept.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Update {
    /// What changes.
    #[serde(flatten)]
    pub change: Change,
    /// Where it is kept.
    #[serde(default)]
    pub destination: Destination,
}

/// A change to rules, the mode or the working directories.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "camelCase")]
#[expect(
    missing_docs,
    reason = "the names are the Agent SDKs' own, and say it all"
)]
pub enum Change {
    AddRules {
        rules: Vec<Rule>,
        behavior: Behavior,
    },
    ReplaceRules {
        rules: Vec<Rule>,
        behavior: Behavior,
    },
    RemoveRules {
        rules: Vec<Rule>,
        behavior: Behavior,
    },
    SetMode {
        mode: Mode,
    },
    AddDirectories {
        directories: Vec<PathBuf>,
    },
    RemoveDirectories {
        directories: Vec<PathBuf>,
    },
}

/// Where a change is kept.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Destination {
    /// Until the session ends.
    #[default]
    Session,
    /// With the rules from flags, until the session ends.
    CliArg,
    /// `.claude/settings.local.json`
    LocalSettings,
    /// `.claude/settings.json`
    ProjectSettings,
    /// `~/.claude/settings.json`
    UserSettings,
    /// The administrator's file, which no update reaches.
    #[serde(skip)]
    Managed,
}

impl Permissions {
    /// Applies a change to this session. Only rules of the same destination are ever taken away.
    pub fn apply(&mut self, update: &Update) -> Result<(), RuleError> {
        let (source, project) = (update.destination, self.project.clone());
        match &update.change {
            Change::AddRules { rules, behavior } => {
                self.add_rules_from(source, &project, *behavior, rules)?;
            }
            Change::ReplaceRules { rules, behavior } => {
                let mut next = self.clone();
                next.rules
                    .retain(|r| (r.source, r.behavior) != (source, *behavior));
                next.add_rules_from(source, &project, *behavior, rules)?;
                *self = next;
            }
            Change::RemoveRules { rules, behavior } => self.rules.retain(|r| {
                (r.source, r.behavior) != (source, *behavior) || !rules.contains(&r.rule)
            }),
            Change::SetMode { mode } => self.set_mode(*mode),
            Change::AddDirectories { directories } => {
                directories.iter().for_each(|path| self.add_directory(path));
            }
            Change::RemoveDirectories { directories } => {
                let gone: Vec<PathBuf> = directories.iter().map(|d| self.real(d)).collect();
                self.directories.retain(|path| !gone.contains(path));
            }
        }
        Ok(())
    }

    /// The narrowest changes after which a call like this one would run: "approve always".
    pub fn suggestions(&self, request: &Request) -> Vec<Update> {
        let allow = |tool: &str, content: Option<String>| Change::AddRules {
            rules: vec![Rule {
                tool_name: tool.to_owned(),
                rule_content: content,
            }],
            behavior: Behavior::Allow,
        };
        let exactly =
            |path: &PathBuf| Some(format!("/{}", globset::escape(&path.to_string_lossy())));
        let change = match &request.access {
            Access::Write(place) if self.is_inside(&place.real) => Change::SetMode {
                mode: Mode::AcceptEdits,
            },
            Access::Write(place) => allow("Edit", exactly(&place.real)),
            Access::Read(place) => allow("Read", exactly(&place.real)),
            Access::Shell(shell) => allow("Bash", Some(shell.text().trim().replace('*', "\\*"))),
            Access::Fetch(host) => allow("WebFetch", Some(format!("domain:{host}"))),
            Access::Agent(_) | Access::Skill(_) | Access::Session | Access::Other => {
                allow(&request.tool, None)
            }
        };
        vec![Update {
            change,
            destination: Destination::Session,
        }]
    }
}
