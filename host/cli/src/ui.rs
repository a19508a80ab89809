//! The terminal's styles. Colour follows `NO_COLOR`, and goes only to a terminal.

use std::fmt::Display;
use std::io::{self, Write};
use std::time::Duration;

use anstyle::{AnsiColor, Style};
use similar::{ChangeTag, TextDiff};
use tenter_runtime::Notice;
use tenter_runtime::policy::{Verdict, text};

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const WARNING: Style = AnsiColor::Yellow.on_default();
pub const BAD: Style = AnsiColor::Red.on_default().bold();

/// `text` in a style, with any escapes of its own made harmless.
pub fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{}{style:#}", text::printable(&text.to_string()))
}

/// The style in which a verdict is shown.
pub fn style_of(verdict: Verdict) -> Style {
    match verdict {
        Verdict::Pass | Verdict::Allow => GOOD,
        Verdict::Rewrite
        | Verdict::Feedback
        | Verdict::Replace
        | Verdict::Continue
        | Verdict::Ask => WARNING,
        Verdict::Withhold | Verdict::Deny => BAD,
    }
}

/// A command line that parses, but cannot be meant.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Misuse(pub String);

impl Misuse {
    /// The exit status, which is also the parser's.
    pub const STATUS: u8 = 2;
}

/// Tells the user why a command failed.
pub fn error(message: &str) {
    // There is nowhere left to report a closed standard error.
    let _ = writeln!(
        anstream::stderr(),
        "{} {}",
        paint(BAD, "error:"),
        text::printable(message)
    );
}

/// Tells the user what has changed or is wrong among the plugins.
pub fn notices(notices: &[Notice]) {
    for notice in notices {
        let style = if matches!(notice, Notice::Problem(_)) {
            WARNING
        } else {
            DIM
        };
        let _ = writeln!(anstream::stderr(), "{} {notice}", paint(style, "tenter:"));
    }
}

/// Text from outside as one line, so that it cannot pass for further lines.
pub fn one_line(text: &str) -> String {
    let mut line = unbroken(text);
    text::shorten(&mut line, 1000);
    line
}

/// As [`one_line`], but never cut short: for what a person is asked to agree to.
pub fn unbroken(text: impl ToString) -> String {
    text::printable(&text.to_string()).replace('\n', "\\n")
}

/// Writes a labelled line of a card.
pub fn row(out: &mut dyn Write, label: &str, value: &str) -> io::Result<()> {
    writeln!(out, "  {} {value}", paint(DIM, format!("{label:8}")))
}

/// A number with its noun, such as `1 file` or `2 files`.
pub fn count(number: u64, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Tells the user something that is no part of a command's result.
pub fn note(message: &str) {
    let _ = writeln!(anstream::stderr(), "{}", paint(WARNING, message));
}

/// Writes aligned columns after a blank line, or nothing if there are no rows.
pub fn table<const N: usize>(
    out: &mut dyn Write,
    headings: [&str; N],
    rows: &[[String; N]],
) -> io::Result<()> {
    if rows.is_empty() {
        return Ok(());
    }
    let headings = headings.map(|heading| paint(DIM, heading));
    let lines = || std::iter::once(&headings).chain(rows);
    let width = |cell: &String| {
        anstream::adapter::strip_str(cell)
            .flat_map(str::chars)
            .count()
    };
    let widths: [usize; N] =
        std::array::from_fn(|at| lines().map(|row| width(&row[at])).fold(0, usize::max));
    writeln!(out)?;
    lines().try_for_each(|row| {
        let cells = row.iter().zip(widths);
        let cells =
            cells.map(|(cell, room)| format!("{cell}{}", " ".repeat(room + 2 - width(cell))));
        writeln!(out, "{}", String::from_iter(cells).trim_end())
    })
}

/// Does slow work behind a spinner, which shows only on a terminal.
pub fn while_busy<T>(doing: &'static str, work: impl FnOnce() -> T) -> T {
    let spinner = indicatif::ProgressBar::new_spinner().with_message(doing);
    spinner.enable_steady_tick(std::time::Duration::from_millis(100));
    let result = work();
    spinner.finish_and_clear();
    result
}

/// Writes the lines that differ between two versions of a file.
pub fn write_changes(out: &mut dyn Write, old: &[u8], new: &[u8]) -> io::Result<()> {
    let (old, new) = (String::from_utf8_lossy(old), String::from_utf8_lossy(new));
    let diff = TextDiff::configure()
        .timeout(Duration::from_secs(1))
        .diff_lines(&*old, &*new);
    for (index, hunk) in diff.grouped_ops(3).iter().enumerate() {
        if index > 0 {
            writeln!(out, "{}", paint(DIM, "  ⋮"))?;
        }
        for change in hunk.iter().flat_map(|op| diff.iter_changes(op)) {
            let style = match change.tag() {
                ChangeTag::Equal => DIM,
                ChangeTag::Delete => BAD,
                ChangeTag::Insert => GOOD,
            };
            let line = change.value().trim_end_matches(['\r', '\n']);
            writeln!(out, "{}", paint(style, format!("{} {line}", change.tag())))?;
        }
    }
    Ok(())
}
