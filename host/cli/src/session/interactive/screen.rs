//! Where text goes: straight out, above the line being edited, or nowhere until a question is over.

use std::io::{self, Write};
use std::sync::mpsc;

use anstream::{AutoStream, ColorChoice};

use crate::ui::DIM;

const ERASE_LINE: &str = "\r\x1b[K";
/// A status that wrapped could not be erased.
const WRAP_OFF: &str = "\x1b[?7l";
const WRAP_ON: &str = "\x1b[?7h";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Route {
    Direct,
    /// Whole lines, above the prompt.
    AbovePrompt,
    /// Nothing may come between a question and its answer.
    Held,
}

pub struct Screen {
    route: Route,
    above_prompt: mpsc::Sender<String>,
    held: String,
    shows_status: bool,
    mid_line: bool,
}

impl Screen {
    pub fn new(above_prompt: mpsc::Sender<String>) -> Self {
        Self {
            route: Route::Direct,
            above_prompt,
            held: String::new(),
            shows_status: false,
            mid_line: false,
        }
    }

    /// Changes the route, and sends what was held along the new one.
    pub fn route(&mut self, route: Route) {
        self.erase_status();
        self.route = route;
        self.write("");
    }

    /// Shows text that has been made printable.
    pub fn write(&mut self, text: &str) {
        self.held += text;
        let ready = match self.route {
            Route::Direct => self.held.len(),
            Route::AbovePrompt => self.held.rfind('\n').map_or(0, |end| end + 1),
            Route::Held => 0,
        };
        if ready == 0 {
            return;
        }
        let text = adapt(self.held.drain(..ready).as_str());
        if self.route == Route::AbovePrompt {
            let _ = self.above_prompt.send(text);
        } else {
            self.erase_status();
            self.mid_line = !text.ends_with('\n');
            send(&text);
        }
    }

    /// Shows a line that the next text replaces.
    pub fn status(&mut self, text: &str) {
        if self.route == Route::Direct && !self.mid_line {
            let text = adapt(&format!("{DIM}{text}{DIM:#}"));
            send(&format!("{ERASE_LINE}{WRAP_OFF}{text}{WRAP_ON}"));
            self.shows_status = true;
        }
    }

    fn erase_status(&mut self) {
        if std::mem::take(&mut self.shows_status) {
            send(ERASE_LINE);
        }
    }
}

/// The terminal's present width.
pub fn columns() -> usize {
    terminal_size::terminal_size().map_or(80, |(width, _)| width.0.into())
}

/// `text` without its styles, if colour is not wanted.
pub fn adapt(text: &str) -> String {
    match AutoStream::choice(&io::stdout()) {
        ColorChoice::Never => anstream::adapter::strip_str(text).to_string(),
        _ => text.to_owned(),
    }
}

/// A terminal that has gone ends the session by its signal, so an error here needs no report.
fn send(text: &str) {
    let mut out = io::stdout().lock();
    let _ = out.write_all(text.as_bytes()).and_then(|()| out.flush());
}
