//! What a check-up found.

use std::io::{self, Write};

use serde::Serialize;
use tenter_runtime::policy::text::printable;

use crate::ui::{BAD, DIM, GOOD, WARNING, paint};

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Level {
    Ok,
    /// What Tenter cannot do there, whatever the settings.
    Note,
    Warning,
    /// Calls go unguarded, or are all blocked.
    Fault,
}

#[derive(PartialEq, Serialize)]
struct Finding {
    level: Level,
    text: String,
}

/// What was found about one subject, each thing once.
#[derive(Default, Serialize)]
pub struct Findings(Vec<Finding>);

impl Findings {
    pub fn add(&mut self, level: Level, text: impl Into<String>) {
        let finding = Finding {
            level,
            text: text.into(),
        };
        if !self.0.contains(&finding) {
            self.0.push(finding);
        }
    }

    pub fn count(&self, level: Level) -> usize {
        self.0
            .iter()
            .filter(|finding| finding.level == level)
            .count()
    }

    /// Leaves out what is in order.
    pub fn obstacles(mut self) -> Findings {
        self.0.retain(|finding| finding.level != Level::Ok);
        self
    }

    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        self.0.iter().try_for_each(|Finding { level, text }| {
            let label = match level {
                Level::Ok => paint(GOOD, "ok     "),
                Level::Note => paint(DIM, "note   "),
                Level::Warning => paint(WARNING, "warning"),
                Level::Fault => paint(BAD, "fault  "),
            };
            let text = printable(text.trim()).replace('\n', "\n          ");
            writeln!(out, "  {label} {text}")
        })
    }
}
