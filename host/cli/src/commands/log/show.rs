//! Shows a record to a person.

use std::io::{self, Write};

use serde_json::Value;
use tenter_runtime::log::{Finding, PluginPart, Record};
use tenter_runtime::policy::{Meaning, text};

use crate::ui::{self, BOLD, DIM, one_line, paint};

/// What a call does, in its own words: its command, paths or address, or else its whole input.
pub fn gist(tool: &str, input: &Value) -> String {
    let meaning = Meaning::of(tool, input);
    match meaning.command.or(meaning.url) {
        Some(text) => text.to_owned(),
        None if meaning.paths.is_empty() => input.to_string(),
        None => meaning.paths.join(" "),
    }
}

/// A rule's full name: `plugin/rule`, or the plugin's alone if it gave no rule.
pub fn rule_name(plugin: &str, rule: &str) -> String {
    match rule {
        "" => plugin.to_owned(),
        rule => format!("{plugin}/{rule}"),
    }
}

/// Writes a line for the event, and one for each finding and failure.
pub fn write_record(out: &mut dyn Write, record: &Record) -> io::Result<()> {
    let mut what = match &record.tool {
        Some(tool) => format!("{tool} {}", gist(tool, &record.input)),
        None => String::new(),
    };
    text::shorten(&mut what, 200);
    let line = format!(
        "{} {} {} {}",
        paint(DIM, format!("{:.0}", record.time)),
        paint(
            ui::style_of(record.verdict),
            format!("{:8}", record.verdict)
        ),
        paint(DIM, record.event),
        one_line(&what)
    );
    writeln!(out, "{}", line.trim_end())?;
    write_findings(out, record)?;
    match &record.refusal {
        Some(refusal) if refusal.passed => {
            let note = format!("let through by the one-time pass {}", refusal.id());
            writeln!(out, "    {}", paint(BOLD, note))
        }
        Some(refusal) => writeln!(out, "    {}", paint(DIM, format!("id {}", refusal.id()))),
        None => Ok(()),
    }
}

/// Writes an indented line for each finding and failure.
pub fn write_findings(out: &mut dyn Write, record: &Record) -> io::Result<()> {
    for part in &record.plugins {
        if let (Some(failure), []) = (&part.failure, part.findings.as_slice()) {
            writeln!(
                out,
                "    {} failed: {}",
                one_line(&part.name),
                one_line(failure)
            )?;
        }
        for finding in &part.findings {
            writeln!(out, "    {}", spell_finding(part, finding))?;
        }
    }
    Ok(())
}

fn spell_finding(part: &PluginPart, finding: &Finding) -> String {
    let observed = if part.observed {
        " (observed only)"
    } else {
        ""
    };
    let line = format!(
        "{} {}{observed}  {}",
        paint(ui::style_of(finding.verdict), finding.verdict),
        one_line(&rule_name(&part.name, &finding.rule)),
        one_line(&finding.reason)
    );
    line.trim_end().to_owned()
}
