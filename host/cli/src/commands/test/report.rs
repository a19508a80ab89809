//! The results, for a person, a program or a CI server.

use std::collections::BTreeSet;
use std::io::{self, Write};

use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};
use serde_json::json;
use tenter_runtime::policy::text;

use super::runner::{Outcome, RuleName};
use crate::ui::{self, BAD, BOLD, DIM, GOOD, WARNING, paint};

pub struct Report {
    pub outcomes: Vec<Outcome>,
    pub unreached: BTreeSet<RuleName>,
    pub needs_all_rules: bool,
    /// The plugins that were in force.
    pub judges: BTreeSet<String>,
}

impl Report {
    pub fn passed(&self) -> bool {
        self.failures().next().is_none() && self.missed_rules().next().is_none()
    }

    fn failures(&self) -> impl Iterator<Item = &Outcome> {
        self.outcomes
            .iter()
            .filter(|outcome| !outcome.mismatches.is_empty())
    }

    /// The unreached rules that fail the run.
    fn missed_rules(&self) -> impl Iterator<Item = &RuleName> {
        self.unreached.iter().filter(|_| self.needs_all_rules)
    }

    pub fn write_text(&self, out: &mut impl Write) -> io::Result<()> {
        let mut last_printed = "";
        for outcome in self.failures() {
            let place = format!("{}:{}", outcome.file.display(), outcome.line);
            let mut name = ui::unbroken(&outcome.name);
            text::shorten(&mut name, 200);
            writeln!(out, "{} {}  {name}", paint(BAD, "FAIL"), paint(BOLD, place))?;
            write!(out, "{}", text::printable(&explain(outcome)))?;
            // One panic often fails many cases.
            let printed = match outcome.printed.trim() {
                same if same == last_printed && same.contains('\n') => "(the same as above)",
                printed => printed,
            };
            last_printed = outcome.printed.trim();
            for line in printed.lines() {
                writeln!(out, "{}", paint(DIM, format!("  | {line}")))?;
            }
            writeln!(out)?;
        }
        for (plugin, rule) in &self.unreached {
            let rule = ui::one_line(&format!("{plugin} ({rule})"));
            writeln!(out, "{} {rule}", paint(WARNING, "no case reaches"))?;
        }
        let failed = self.failures().count();
        if failed > 0 {
            // The plugin that the cases are for may not have been among them.
            let judges = match Vec::from_iter(self.judges.iter().map(String::as_str)).join(", ") {
                none if none.is_empty() => "no plugin".to_owned(),
                names => names,
            };
            writeln!(out, "{}", paint(DIM, format!("judged by {judges}")))?;
        }
        let mut summary = format!("{} passed, {failed} failed", self.outcomes.len() - failed);
        if let missed @ 1.. = self.missed_rules().count() {
            summary += &format!(", {} not reached", ui::count(missed as u64, "rule"));
        }
        let style = if self.passed() { GOOD } else { BAD };
        writeln!(out, "{}", paint(style, summary))
    }

    pub fn write_json(&self, out: &mut impl Write) -> io::Result<()> {
        let failed = self.failures().count();
        let unreached: Vec<_> = self
            .unreached
            .iter()
            .map(|(plugin, rule)| json!({ "plugin": plugin, "rule": rule }))
            .collect();
        let (passed, cases) = (
            self.outcomes.len() - failed,
            serde_json::to_value(&self.outcomes)?,
        );
        writeln!(
            out,
            "{}",
            json!({ "passed": passed, "failed": failed, "unreached": unreached, "cases": cases })
        )
    }

    pub fn junit(&self) -> anyhow::Result<String> {
        let mut report = quick_junit::Report::new("tenter test");
        for outcomes in self.outcomes.chunk_by(|a, b| a.file == b.file) {
            let mut suite = TestSuite::new(outcomes[0].file.display().to_string());
            suite.add_test_cases(outcomes.iter().map(junit_case));
            report.add_test_suite(suite);
        }
        let mut missed = TestSuite::new("--all-rules");
        missed.add_test_cases(self.missed_rules().map(|(plugin, rule)| {
            let mut status = TestCaseStatus::non_success(NonSuccessKind::Failure);
            status.set_message("no case reaches this rule");
            TestCase::new(format!("{plugin}/{rule}"), status)
        }));
        if missed.tests > 0 {
            report.add_test_suite(missed);
        }
        Ok(report.to_string()?)
    }
}

fn junit_case(outcome: &Outcome) -> TestCase {
    let mut status = TestCaseStatus::success();
    if !outcome.mismatches.is_empty() {
        status = TestCaseStatus::non_success(NonSuccessKind::Failure);
        status.set_description(explain(outcome) + &outcome.printed);
    }
    let mut case = TestCase::new(outcome.name.as_str(), status);
    case.set_classname(format!("{}:{}", outcome.file.display(), outcome.line));
    case
}

fn explain(outcome: &Outcome) -> String {
    let lines = outcome.mismatches.iter().map(|mismatch| {
        format!(
            "  {:9} expected: {}\n  {:9}   actual: {}\n",
            mismatch.key, mismatch.expected, "", mismatch.actual
        )
    });
    lines.collect()
}
