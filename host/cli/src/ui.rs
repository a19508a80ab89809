//! The terminal's styles. Colour follows `NO_COLOR`, and goes only to a terminal.

use std::fmt::Display;
use std::io::Write;

use anstyle::{AnsiColor, Style};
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
