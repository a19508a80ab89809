//! What a replay found, one by one and in sum.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};

use jiff::Timestamp;
use serde::Serialize;
use serde_json::{Value, json};
use tenter_runtime::log::{Excerpt, mask};
use tenter_runtime::policy::{Hook, Verdict, text};

use super::bench::{Cause, Outcome};
use super::feed::Intake;
use super::history::Past;
use crate::commands::log::show::gist;
use crate::ui::{self, BOLD, DIM, one_line, paint};

/// A call that would be stopped, or whose verdict would change. It holds no secrets or content.
#[derive(Serialize)]
pub struct Finding {
    pub file: String,
    pub line: u64,
    pub time: Option<Timestamp>,
    pub session: String,
    pub cwd: String,
    pub event: Hook,
    pub tool: String,
    pub input: Value,
    #[serde(flatten)]
    pub outcome: Outcome,
    /// What the present set says, if a candidate is being compared with it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub before: Option<Outcome>,
}

/// A row of the summary: the findings of one rule with one verdict.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Group {
    pub rule: String,
    pub verdict: Verdict,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub before: Option<Verdict>,
    pub observed: bool,
}

#[derive(Default)]
pub struct Totals {
    /// Whether two sets are being compared.
    pub comparing: bool,
    pub events: u64,
    /// Events whose records lack content.
    pub partial: u64,
    pub findings: u64,
    /// Findings that a plugin's failure gave.
    pub failures: u64,
    pub groups: BTreeMap<Group, u64>,
    pub intake: Intake,
}

impl Finding {
    pub fn new(past: &Past, outcome: Outcome, before: Option<Outcome>) -> Finding {
        let session = &past.event.session;
        let tool = past.event.call().map_or("", |call| &call.name);
        Finding {
            file: past.file.display().to_string(),
            line: past.line,
            time: past.time,
            session: mask(&session.id).into_owned(),
            cwd: mask(&session.cwd.to_string_lossy()).into_owned(),
            event: past.event.hook(),
            tool: mask(tool).into_owned(),
            input: Excerpt::of_event(&past.event).input,
            outcome,
            before,
        }
    }

    /// The rulings that explain it: for a verdict that loosens, those that are lost.
    pub fn causes(&self) -> &[Cause] {
        let stricter = self
            .before
            .as_ref()
            .filter(|before| before.verdict > self.outcome.verdict);
        &stricter.unwrap_or(&self.outcome).causes
    }

    pub fn groups(&self) -> BTreeSet<Group> {
        let group = |cause: &Cause| Group {
            rule: cause.name(),
            verdict: self.outcome.verdict,
            before: self.before.as_ref().map(|before| before.verdict),
            observed: self.outcome.observed,
        };
        self.causes().iter().map(group).collect()
    }

    /// What the call does, in at most about `most` bytes.
    pub fn gist(&self, most: usize) -> String {
        let mut gist = gist(&self.tool, &self.input);
        text::shorten(&mut gist, most);
        gist
    }

    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let label = self.groups().first().map(Group::label).unwrap_or_default();
        let label = paint(ui::style_of(self.outcome.verdict), label);
        let after = if self.event == Hook::PostToolUse {
            "output of "
        } else {
            ""
        };
        let tool = paint(BOLD, one_line(&self.tool));
        writeln!(out, "{label}  {after}{tool} {}", one_line(&self.gist(300)))?;
        for cause in self.causes() {
            writeln!(
                out,
                "    {}  {}",
                one_line(&cause.name()),
                one_line(&cause.reason)
            )?;
        }
        let time = self
            .time
            .map_or_else(String::new, |time| format!("  {time:.0}"));
        let place = one_line(&format!("{}:{}{time}", self.file, self.line));
        writeln!(out, "    {}", paint(DIM, place))
    }
}

impl Group {
    /// Such as `deny`, or `pass → deny`.
    pub fn label(&self) -> String {
        match self.before {
            Some(before) => format!("{before} → {}", self.verdict),
            None if self.observed => format!("{} (observed)", self.verdict),
            None => self.verdict.to_string(),
        }
    }
}

impl Totals {
    pub fn add(&mut self, finding: &Finding) {
        self.findings += 1;
        self.failures += u64::from(finding.causes().iter().any(|cause| cause.failed));
        for group in finding.groups() {
            *self.groups.entry(group).or_default() += 1;
        }
    }

    /// The groups, largest first.
    pub fn ranking(&self) -> Vec<(&Group, u64)> {
        let mut groups = Vec::from_iter(self.groups.iter().map(|(group, count)| (group, *count)));
        groups.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
        groups
    }

    pub fn headline(&self) -> String {
        let fate = if self.comparing {
            "get another verdict"
        } else {
            "be stopped"
        };
        let (events, files) = (
            ui::count(self.events, "event"),
            ui::count(self.intake.files, "file"),
        );
        format!("{} of {events} in {files} would {fate}.", self.findings)
    }

    /// What limits the result.
    pub fn caveats(&self) -> Vec<String> {
        let Intake {
            torn,
            unknown,
            first_skipped,
            ..
        } = &self.intake;
        let skipped = (torn + unknown > 0).then(|| {
            let unknown = ui::count(*unknown, "unknown line");
            format!(
                "Skipped {torn} torn and {unknown}, first at {}.",
                first_skipped.join(", ")
            )
        });
        let partial = (self.partial > 0).then(|| {
            let calls = ui::count(self.partial, "call");
            format!("The log keeps no content, so {calls} had to be judged without.")
        });
        let failed = (self.failures > 0).then(|| {
            let events = ui::count(self.failures, "event");
            format!("A plugin failed on {events}. If it needs files, hosts or programs, supply them with --given.")
        });
        [skipped, partial, failed].into_iter().flatten().collect()
    }

    pub fn to_json(&self) -> Value {
        let rules = self.ranking().into_iter().map(|(group, events)| {
            let mut row = json!(group);
            row["events"] = json!(events);
            row
        });
        json!({
            "events": self.events,
            "findings": self.findings,
            "partial": self.partial,
            "failures": self.failures,
            "rules": Value::from_iter(rules),
            "read": self.intake,
        })
    }

    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let rows = self.ranking().into_iter();
        let rows =
            rows.map(|(group, count)| [one_line(&group.rule), group.label(), count.to_string()]);
        ui::table(out, ["RULE", "VERDICT", "EVENTS"], &Vec::from_iter(rows))?;
        if self.findings > 0 {
            writeln!(out)?;
        }
        writeln!(out, "{}", paint(BOLD, self.headline()))?;
        self.caveats()
            .iter()
            .try_for_each(|caveat| writeln!(out, "{}", one_line(caveat)))
    }
}
