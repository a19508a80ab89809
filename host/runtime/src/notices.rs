//! Tells the user, once, what a reload changed.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use serde::{Deserialize, Serialize};
use tenter_policy::{Mode, text};

use crate::{Plugin, Roster};

/// Something that the user should know. Its `Display` is safe for a terminal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Notice {
    /// The plugin of this name is now in force.
    Arrived(String),
    /// Another build of it is in force, or it has another mode.
    Changed(String),
    /// It was deleted or disabled.
    Left(String),
    /// Something was rejected or ignored, or lacks a grant. The text names the mend.
    Problem(String),
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Notice::Arrived(name) => write!(f, "plugin {name} loaded"),
            Notice::Changed(name) => write!(f, "plugin {name} reloaded"),
            Notice::Left(name) => write!(f, "plugin {name} unloaded"),
            Notice::Problem(problem) => f.write_str(&text::printable(problem)),
        }
    }
}

/// What the user has been told. A front end that does not stay running stores it between events.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Announced {
    /// Each plugin's build and mode.
    plugins: BTreeMap<String, String>,
    problems: BTreeSet<String>,
}

impl Announced {
    /// The state of a user who expects these plugins, but has heard of no problem.
    pub fn knowing_plugins_of(roster: &Roster) -> Announced {
        let enabled = roster
            .plugins
            .iter()
            .filter(|plugin| plugin.terms().enabled);
        let plugins = enabled
            .map(|plugin| (plugin.name.to_string(), version(plugin)))
            .collect();
        Announced {
            plugins,
            problems: BTreeSet::new(),
        }
    }

    /// The state of a user who has been told everything about `roster`.
    pub fn knowing_all_of(roster: &Roster) -> Announced {
        Announced {
            problems: problems(roster).cloned().collect(),
            ..Announced::knowing_plugins_of(roster)
        }
    }

    /// The notices that bring the user up to date with `roster`, which then count as told.
    pub fn catch_up(&mut self, roster: &Roster) -> Vec<Notice> {
        let mut now = Announced::knowing_plugins_of(roster);
        let left = self
            .plugins
            .keys()
            .filter(|name| !now.plugins.contains_key(*name));
        let mut notices: Vec<Notice> = left.cloned().map(Notice::Left).collect();
        for (name, version) in &now.plugins {
            match self.plugins.get(name) {
                None => notices.push(Notice::Arrived(name.clone())),
                Some(known) if known != version => notices.push(Notice::Changed(name.clone())),
                Some(_) => {}
            }
        }
        for problem in problems(roster) {
            if now.problems.insert(problem.clone()) && !self.problems.contains(problem) {
                notices.push(Notice::Problem(problem.clone()));
            }
        }
        *self = now;
        notices
    }
}

fn problems(roster: &Roster) -> impl Iterator<Item = &String> {
    let faults = roster.faults.iter().map(|fault| &fault.message);
    faults.chain(&roster.problems)
}

fn version(plugin: &Plugin) -> String {
    let observed = if plugin.terms().mode == Mode::Observe {
        "?"
    } else {
        ""
    };
    [plugin.digest.get(..16).unwrap_or(&plugin.digest), observed].concat()
}
