//! The `hooks` table of settings files.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;
use tenter_dialects::{outbound, wiring};

use super::Matcher;
use crate::permissions::Rule;

/// Groups of hooks, by the name of their event.
#[derive(Debug, Default, Deserialize)]
pub(crate) struct HookTable(BTreeMap<String, Vec<Group>>);

#[derive(Debug, Deserialize)]
struct Group {
    matcher: Option<String>,
    hooks: Vec<Value>,
}

/// One hook, for one event.
#[derive(Clone, Debug)]
pub(crate) struct Configured {
    /// Whether the administrator set it, so that nobody can switch it off.
    pub is_managed: bool,
    pub(super) event: String,
    pub(super) matcher: Matcher,
    pub(super) condition: Option<Rule>,
    pub(super) entry: Entry,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Entry {
    #[serde(flatten)]
    pub kind: Kind,
    #[serde(rename = "if")]
    condition: Option<String>,
    /// In seconds.
    pub timeout: Option<f64>,
    pub on_failure: Option<String>,
    #[serde(default, rename = "async")]
    pub is_async: bool,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(
    tag = "type",
    rename_all = "lowercase",
    rename_all_fields = "camelCase"
)]
pub(super) enum Kind {
    Command {
        command: String,
        /// With these, there is no shell.
        args: Option<Vec<String>>,
    },
    Http {
        url: String,
        #[serde(default)]
        headers: BTreeMap<String, String>,
        #[serde(default)]
        allowed_env_vars: Vec<String>,
    },
    #[serde(other)]
    Unsupported,
}

impl HookTable {
    pub fn is_empty(&self) -> bool {
        let mut entries = self.0.values().flatten().flat_map(|group| &group.hooks);
        entries.all(wiring::is_own_entry)
    }

    /// The hooks, less Tenter's own, and the events among them that Tenter does not have.
    pub fn configure(self, is_managed: bool) -> Result<(Vec<Configured>, Vec<String>), String> {
        let (mut hooks, mut unknown_events) = (Vec::new(), Vec::new());
        for (event, groups) in self.0 {
            for group in groups {
                for entry in group
                    .hooks
                    .iter()
                    .filter(|entry| !wiring::is_own_entry(entry))
                {
                    if !outbound::EVENTS.contains(&event.as_str()) {
                        unknown_events.push(event.clone());
                        continue;
                    }
                    let entry =
                        Entry::deserialize(entry).map_err(|e| format!("a {event} hook: {e}"))?;
                    let condition = entry.condition.as_deref().map(str::parse::<Rule>);
                    hooks.push(Configured {
                        is_managed,
                        event: event.clone(),
                        matcher: Matcher::new(group.matcher.as_deref().unwrap_or_default())?,
                        condition: condition.transpose().map_err(|error| error.to_string())?,
                        entry,
                    });
                }
            }
        }
        unknown_events.dedup();
        Ok((hooks, unknown_events))
    }
}
