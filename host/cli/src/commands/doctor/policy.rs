//! The check-up of the plugins themselves, which are the same in every agent.

use serde_json::{Value, json};
use tenter_runtime::{Host, Roster, files};

use crate::commands::plugin::list;
use crate::wiring::findings::{Findings, Level};

pub fn check(host: &Host) -> Findings {
    let roster = host.roster();
    let mut findings = Findings::default();
    let names = list::in_force(&roster);
    if names.is_empty() {
        findings.add(
            Level::Warning,
            "No plugin is in force; see `tenter plugin list`.",
        );
    } else {
        findings.add(Level::Ok, format!("In force: {}.", names.join(", ")));
    }
    for fault in &roster.faults {
        let level = if fault.observed {
            Level::Warning
        } else {
            Level::Fault
        };
        findings.add(level, &fault.message);
    }
    for problem in list::problems(host) {
        findings.add(Level::Warning, problem);
    }
    findings
}

/// Names the builds in force and their terms, but no path, so that machines can be compared.
pub fn digest(roster: &Roster) -> String {
    let enabled = roster.plugins.iter().filter(|it| it.terms().enabled);
    let plugins = Value::from_iter(enabled.map(|plugin| {
        let terms = plugin.terms();
        json!([
            plugin.digest,
            format!("{:?}", terms.standing),
            terms.mode,
            terms.grants,
            terms.limits,
            terms.rules,
            terms.settings
        ])
    }));
    let faults = Vec::from_iter(roster.faults.iter().map(|fault| &fault.name));
    let mut policy = json!([plugins, faults]);
    policy.sort_all_objects();
    format!("sha256:{}", files::digest(policy.to_string().as_bytes()))
}
