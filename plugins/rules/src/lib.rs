//! An operator's own rules on programs, arguments, paths and tools.
//!
//! The two directions err on opposite sides. A rule that asks or denies fits a command however its
//! options are ordered. A rule that allows fits only what it spells out.

mod allowing;
mod refusing;
mod rule;
mod sweeping;

use std::collections::BTreeMap;

use tenter_sdk::{Call, Matcher, Plugin, Result, Verdict};

use crate::rule::{Level, Rule, Scene};

tenter_sdk::guard!(
    Plugin::new("rules")
        .description(env!("CARGO_PKG_DESCRIPTION"))
        .settings(include_str!("../settings.schema.json"))
        .wants_allow()
        .pre_tool_use(Matcher::any(), judge)
);

fn judge(call: &Call) -> Result<Vec<Verdict>> {
    let mut rules: BTreeMap<String, Rule> = tenter_sdk::settings()?;
    rules.retain(|id, _| tenter_sdk::rule_enabled(id));
    for (id, rule) in &rules {
        rule.check()
            .map_err(|error| format!("mend the rule {id}: {error}"))?;
    }
    let scene = Scene::new(call);
    let (allowing, refusing): (Vec<_>, Vec<_>) = rules
        .iter()
        .filter(|(_, rule)| rule.fits_tool(&call.name))
        .partition(|(_, rule)| rule.verdict == Level::Allow);

    let refusals = refusing
        .iter()
        .filter_map(|(id, rule)| refusing::verdict(id, rule, &scene));
    let mut verdicts: Vec<Verdict> = refusals.collect();
    let unread = call.shell().unread();
    if let (Some(gap), [_, ..]) = (unread, refusing.as_slice()) {
        let reason = format!(
            "`{}` cannot be checked against the rules: {}. Write it more simply.",
            gap.source, gap.detail
        );
        verdicts.push(Verdict::ask("unreadable", reason));
    }
    let covering = allowing::covering(&allowing, &scene).unwrap_or_default();
    verdicts.extend(
        covering
            .iter()
            .map(|(id, rule)| rule.verdict(id, &format!("`{}`", call.name))),
    );
    Ok(verdicts)
}
