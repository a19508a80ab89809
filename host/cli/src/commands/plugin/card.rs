//! Shows what a plugin is and what it wants.

use std::io::{self, Write};

use anstyle::Style;
use tenter_runtime::policy::{Grants, Manifest, Matcher};

use crate::ui::{BAD, BOLD, WARNING, one_line, paint, row, unbroken};

/// Writes its name, what it sees, what it offers and what it wants.
pub fn write(out: &mut dyn Write, manifest: &Manifest) -> io::Result<()> {
    let title = [&manifest.version, &manifest.description].map(|part| one_line(part));
    let title = format!("{} {}", paint(BOLD, &manifest.name), title.join("  "));
    writeln!(out, "{}", title.trim_end())?;
    for (hook, matcher) in &manifest.hooks {
        row(out, "hook", &format!("{hook}{}", spell_matcher(matcher)))?;
    }
    for tool in &manifest.tools {
        let about = one_line(&tool.description);
        row(out, "tool", &format!("{}: {about}", tool.name))?;
    }
    if manifest.wants.is_empty() {
        row(out, "wants", "nothing")?;
    }
    write_grants(out, "wants", &manifest.wants)
}

/// Writes a line for each capability, with what it lets a plugin do.
pub fn write_grants(out: &mut dyn Write, label: &str, grants: &Grants) -> io::Result<()> {
    grants.entries().try_for_each(|(key, value)| {
        let (style, risk) = risk_of(key, &value);
        let line = format!("{key} {} {}", unbroken(&value), paint(style, risk));
        row(out, label, line.trim_end())
    })
}

fn risk_of(key: &str, value: &str) -> (Style, &'static str) {
    match (key, value) {
        ("run", _) => (
            BAD,
            "(a way out of the sandbox: it runs with all your rights)",
        ),
        ("http", _) => (WARNING, "(it can send there whatever it sees)"),
        ("verdicts", "allow") => (WARNING, "(it can approve calls without asking you)"),
        ("verdicts", "rewrite-input") => (BAD, "(it can change what a tool runs)"),
        ("verdicts", "rewrite-output") => (WARNING, "(it can change what the model is shown)"),
        _ => (Style::new(), ""),
    }
}

fn spell_matcher(matcher: &Matcher) -> String {
    let kinds = matcher.kinds.iter();
    let kinds = kinds.map(|kind| format!("{kind:?}").to_lowercase());
    let names: Vec<String> = kinds.chain(matcher.tools.iter().cloned()).collect();
    if names.is_empty() {
        String::new()
    } else {
        one_line(&format!(" ({})", names.join(", ")))
    }
}
