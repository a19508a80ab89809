//! Tells the person what the session does: its words, its calls, its notices and its cost.

use std::collections::BTreeSet;
use std::time::Instant;

use anstyle::Style;
use serde_json::Value;
use tenter_agent::{Ending, Event, EventKind, Handle, TurnResult};

use super::prose::Prose;
use super::screen::{Route, Screen, columns};
use crate::session::view::View;
use crate::ui::{self, BAD, BOLD, DIM, WARNING, one_line, paint};

const SPINNER: [char; 10] = ['⠋', '⠙', '⠹', '⠸', '⠼', '⠴', '⠦', '⠧', '⠇', '⠏'];

/// How much of a draft fits in the status line.
const DRAFT_BYTES: usize = 36;

pub struct Account {
    screen: Screen,
    handle: Handle,
    view: View,
    prose: Prose,
    /// When the running turn began.
    turn: Option<Instant>,
    activity: &'static str,
    /// The ids of the subagents that run in the background.
    pub background: BTreeSet<String>,
}

impl Account {
    pub fn new(screen: Screen, handle: Handle) -> Self {
        Self {
            screen,
            handle,
            view: View::default(),
            prose: Prose::default(),
            turn: None,
            activity: "working",
            background: BTreeSet::new(),
        }
    }

    pub fn in_turn(&self) -> bool {
        self.turn.is_some()
    }

    /// Says where the session runs, and what is wrong among the plugins.
    pub fn greet(&mut self, scripted: bool) {
        let host = self.handle.host().clone();
        let model = match scripted {
            true => "scripted model (no API is called)".to_owned(),
            false => self.handle.context_usage().model,
        };
        let roster = host.roster();
        let enabled = roster
            .plugins
            .iter()
            .filter(|plugin| plugin.terms().enabled);
        let plugins = ui::count(enabled.count() as u64, "plugin");
        let mode = self.handle.permission_mode();
        self.write(&format!(
            "{} {}\n{}\n{}\n",
            paint(BOLD, concat!("Tenter ", env!("CARGO_PKG_VERSION"))),
            one_line(&host.project().to_string_lossy()),
            paint(DIM, format!("{model} · {mode} mode · {plugins}")),
            paint(
                DIM,
                "/help for commands · Ctrl-C interrupts · Ctrl-D leaves"
            ),
        ));
        for notice in host.take_notices() {
            self.warn(&notice.to_string());
        }
    }

    pub fn show(&mut self, event: &Event) {
        let is_main = event.task.is_none();
        match &event.kind {
            EventKind::Stream(data) if is_main => return self.stream(data),
            // The view would show the same words again.
            EventKind::Assistant { .. } if is_main => {
                self.activity = "working";
                return self.end_words();
            }
            _ => {}
        }
        let lines = self.view.render(event);
        match (&event.kind, &event.task) {
            (EventKind::TurnStarted(_), _) => {
                (self.turn, self.activity) = (Some(Instant::now()), "working");
            }
            (EventKind::Result(result), _) => self.close_turn(result),
            (EventKind::TaskStarted, Some(task)) if task.background => {
                self.background.insert(task.id.clone());
            }
            (kind, task) => {
                if let (EventKind::TaskEnded(_), Some(task)) = (kind, task) {
                    self.background.remove(&task.id);
                }
                if !lines.is_empty() {
                    self.write(&lines);
                }
            }
        }
    }

    /// Shows that the session is at work, for how long, and the end of what has been typed meanwhile.
    pub fn pulse(&mut self, draft: &str) {
        let tail = &draft[draft.floor_char_boundary(draft.len().saturating_sub(DRAFT_BYTES))..];
        let aside = match tail {
            "" => "Ctrl-C interrupts".to_owned(),
            _ => format!("next: {}", one_line(tail)),
        };
        let spent = self.turn.map(|began| began.elapsed()).unwrap_or_default();
        let frame = SPINNER[(spent.as_millis() / 100) as usize % SPINNER.len()];
        let (activity, seconds, cost) = (self.activity, spent.as_secs(), self.cost());
        self.screen.status(&format!(
            "{frame} {activity} · {seconds} s · {cost} · {aside}"
        ));
    }

    /// Whatever opens now starts on a line of its own.
    pub fn route(&mut self, route: Route) {
        if route != Route::Direct {
            self.end_words();
        }
        self.screen.route(route);
    }

    /// Shows whole lines that have been made printable.
    pub fn write(&mut self, lines: &str) {
        self.end_words();
        self.screen.write(lines);
    }

    pub fn note(&mut self, text: &str) {
        self.line(DIM, "•", text);
    }

    pub fn warn(&mut self, text: &str) {
        self.line(WARNING, "•", text);
    }

    pub fn cost(&self) -> String {
        format!("${:.4}", self.handle.costs().total_usd)
    }

    fn stream(&mut self, data: &Value) {
        if let Some(text) = data["delta"]["text"].as_str() {
            self.screen.write(&self.prose.push(text, columns()));
        } else if let Some(kind) = data["content_block"]["type"].as_str() {
            self.activity = match kind {
                "thinking" | "redacted_thinking" => "thinking",
                "tool_use" => "preparing a call",
                _ => "working",
            };
            // Citations split one paragraph into several blocks of text.
            if kind != "text" {
                self.end_words();
            }
        }
    }

    fn close_turn(&mut self, result: &TurnResult) {
        self.turn = None;
        match &result.ending {
            Ending::Completed => {}
            Ending::Interrupted { .. } => self.line(WARNING, "✗", "interrupted"),
            ending => self.line(BAD, "✗", &ending.to_string()),
        }
        if let Some(answer) = &result.structured_output {
            self.line(Style::new(), "›", &format!("{answer:#}"));
        }
        let context = self.handle.context_usage();
        let percent = context.tokens * 100 / context.max_tokens.max(1);
        let mut footer = format!("{} so far · context {percent}% full", self.cost());
        if !self.background.is_empty() {
            let running = ui::count(self.background.len() as u64, "subagent");
            footer += &format!(" · {running} in the background");
        }
        self.note(&footer);
    }

    fn line(&mut self, style: Style, mark: &str, text: &str) {
        let text = paint(style, text.replace('\n', "\n  "));
        self.write(&format!("{} {text}\n", paint(style, mark)));
    }

    fn end_words(&mut self) {
        self.screen.write(&self.prose.finish(columns()));
    }
}
