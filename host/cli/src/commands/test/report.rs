//! The results, for a person, a program or a CI server.

use std::collections::BTreeSet;
use std::io::{self, Write};

use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};
use serde_json::json;
use tenter_runtime::policy::text;

use super::runner::{Outcome, RuleName};
use crate::ui::{BAD, BOLD, DIM, GOOD, WARNING, paint};

pub struct Report {
    pub outcomes: Vec<Outcome>,
    pub unreached: BTreeSet<RuleName>,
}

impl Report {
    pub fn failures(&self) -> impl Iterator<Item = &Outcome> {
        self.outcomes
            .iter()
            .filter(|outcome| !outcome.mismatches.is_empty())
    }

    pub fn write_text(&self, out: &mut impl Write) -> io::Result<()> {
        for outcome in self.failures() {
            let place = format!("{}:{}", outcome.file.display(), outcome.line);
            let mut name = outcome.name.replace('\n', "\\n");
            text::shorten(&mut name, 200);
            writeln!(
                out,
                "{} {}  {}",
                paint(BAD, "FAIL"),
                paint(BOLD, place),
                text::printable(&name)
            )?;
            writeln!(out, "{}", text::printable(&explain(outcome)))?;
            outcome
                .printed
                .lines()
                .try_for_each(|line| writeln!(out, "{}", paint(DIM, format!("  | {line}"))))?;
        }
        for (plugin, rule) in &self.unreached {
            writeln!(
                out,
                "{} {}",
                paint(WARNING, "no case reaches"),
                text::printable(&format!("{plugin} ({rule})"))
            )?;
        }
        let failed = self.failures().count();
        let summary = format!("{} passed, {failed} failed", self.outcomes.len() - failed);
        writeln!(
            out,
            "{}",
            paint(if failed == 0 { GOOD } else { BAD }, summary)
        )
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
