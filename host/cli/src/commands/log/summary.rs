//! Sums up records by verdict, by rule and by plugin.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};

use serde::Serialize;
use serde_json::{Value, json};
use tenter_runtime::log::Record;
use tenter_runtime::policy::Verdict;

use super::show::rule_name;
use crate::ui::{self, one_line};

#[derive(Default)]
pub struct Summary {
    verdicts: BTreeMap<Verdict, u64>,
    passes_used: u64,
    /// How many events each rule spoke on.
    rules: BTreeMap<Rule, u64>,
    /// By name and build.
    plugins: BTreeMap<(String, String), Work>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
struct Rule {
    plugin: String,
    rule: String,
    verdict: Verdict,
    observed: bool,
}

#[derive(Default)]
struct Work {
    calls: u64,
    failures: u64,
    total_micros: u64,
    max_micros: u64,
}

impl Summary {
    pub fn add(&mut self, record: &Record) {
        *self.verdicts.entry(record.verdict).or_default() += 1;
        self.passes_used += u64::from(record.refusal.as_ref().is_some_and(|one| one.passed));
        let rules = record.findings().map(|(part, finding)| Rule {
            plugin: part.name.clone(),
            rule: finding.rule.clone(),
            verdict: finding.verdict,
            observed: part.observed,
        });
        for rule in BTreeSet::from_iter(rules) {
            *self.rules.entry(rule).or_default() += 1;
        }
        for part in &record.plugins {
            let build = (part.name.clone(), part.digest.clone());
            let work = self.plugins.entry(build).or_default();
            work.calls += 1;
            work.failures += u64::from(part.failure.is_some());
            work.total_micros = work.total_micros.saturating_add(part.micros);
            work.max_micros = work.max_micros.max(part.micros);
        }
    }

    pub fn to_json(&self) -> Value {
        let rules = self.rules_by_count().map(|(rule, events)| {
            let mut rule = json!(rule);
            rule["events"] = json!(events);
            rule
        });
        let plugins = self.plugins.iter().map(|((name, digest), work)| {
            json!({
                "name": name, "digest": digest, "calls": work.calls, "failures": work.failures,
                "mean_micros": work.total_micros / work.calls, "max_micros": work.max_micros,
            })
        });
        json!({
            "events": self.verdicts.values().sum::<u64>(),
            "verdicts": self.verdicts,
            "passes_used": self.passes_used,
            "rules": Value::from_iter(rules),
            "plugins": Value::from_iter(plugins),
        })
    }

    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let verdicts = self
            .verdicts
            .iter()
            .map(|(verdict, n)| format!("{n} {verdict}"));
        let passes =
            (self.passes_used > 0).then(|| format!("{} by `tenter allow`", self.passes_used));
        let events = ui::count(self.verdicts.values().sum(), "event");
        let parts = Vec::from_iter([events].into_iter().chain(verdicts).chain(passes));
        writeln!(out, "{}", parts.join(", "))?;

        let rules = self.rules_by_count().map(|(rule, events)| {
            let mode = if rule.observed {
                "observed"
            } else {
                "enforced"
            };
            let name = one_line(&rule_name(&rule.plugin, &rule.rule));
            [
                name,
                rule.verdict.to_string(),
                mode.to_owned(),
                events.to_string(),
            ]
        });
        ui::table(
            out,
            ["RULE", "VERDICT", "MODE", "EVENTS"],
            &Vec::from_iter(rules),
        )?;

        let millis = |micros: u64| format!("{:.2} ms", micros as f64 / 1000.0);
        let plugins = self.plugins.iter().map(|((name, digest), work)| {
            [
                one_line(name),
                one_line(digest),
                work.calls.to_string(),
                work.failures.to_string(),
                millis(work.total_micros / work.calls),
                millis(work.max_micros),
            ]
        });
        let headings = ["PLUGIN", "BUILD", "CALLS", "FAILED", "MEAN", "SLOWEST"];
        ui::table(out, headings, &Vec::from_iter(plugins))
    }

    fn rules_by_count(&self) -> impl Iterator<Item = (&Rule, &u64)> {
        let mut rules = Vec::from_iter(&self.rules);
        rules.sort_by_key(|(_, events)| std::cmp::Reverse(**events));
        rules.into_iter()
    }
}
