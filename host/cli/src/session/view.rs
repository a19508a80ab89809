//! Shows a session's events to a person, on standard error.

use std::collections::HashSet;
use std::fmt::Write as _;
use std::io::Write as _;
use std::path::PathBuf;
use std::sync::Arc;

use anstyle::Style;
use serde_json::Value;
use tenter_agent::model::ToolResult;
use tenter_agent::{
    Clearance, Ending, Event, EventKind, Finding, SessionInfo, Task, TaskStatus, TurnResult,
};
use tenter_policy::text::{printable, shorten};
use tenter_policy::{Hook, ToolCall, Verdict};

use crate::ui::{self, BAD, BOLD, DIM, GOOD, WARNING};

const PLAIN: Style = Style::new();

/// How much of a command or of an output fits on its line.
const GLIMPSE_BYTES: usize = 120;

/// A running account of a session: each call, its verdict, the plugin and the reason.
#[derive(Default)]
pub struct View {
    /// Known from the first turn on.
    project: Option<PathBuf>,
    /// Words that are the answer if the turn ends now, and a remark if it goes on.
    last_words: String,
    /// The call on the line above, under which its result needs no label.
    latest_call: String,
    /// Calls that have been shown, and whether their result is still to be.
    running: HashSet<String>,
    denied: HashSet<String>,
    /// What marks the lines of the subagent at hand.
    margin: String,
    lines: String,
}

impl View {
    /// Shows one event. The answer itself is left to the caller.
    pub fn show(&mut self, event: &Event) {
        self.lines = self.render(event);
        self.print();
    }

    /// The styled lines for one event, for a caller that prints them itself.
    pub fn render(&mut self, event: &Event) -> String {
        if !matches!(event.kind, EventKind::Result(_) | EventKind::Idle) && event.task.is_none() {
            self.flush_words();
        }
        self.margin = event.task.as_ref().map_or_else(String::new, margin);
        match &event.kind {
            EventKind::TurnStarted(info) => self.heading(info),
            EventKind::Assistant { reply, .. } if event.task.is_none() => {
                self.last_words = reply.text()
            }
            EventKind::ToolCall {
                call,
                clearance,
                findings,
            } => self.call(call, clearance, findings),
            EventKind::ToolResult { call, result, .. } => self.result(call, result),
            EventKind::Findings { hook, findings } => self.findings(*hook, findings),
            EventKind::Retry {
                attempt,
                max_retries,
                delay,
                error,
            } => {
                let wait = delay.as_secs_f32();
                self.line(
                    WARNING,
                    "!",
                    PLAIN,
                    &format!("{error}\nretry {attempt} of {max_retries} in {wait:.1} s"),
                );
            }
            EventKind::Compacted { tokens_before, .. } => {
                self.line(
                    DIM,
                    "•",
                    DIM,
                    &format!("compacted {tokens_before} tokens of conversation into a summary"),
                );
            }
            EventKind::TaskEnded(report) => {
                let style = if report.status == TaskStatus::Completed {
                    DIM
                } else {
                    WARNING
                };
                self.line(
                    style,
                    "•",
                    style,
                    &format!("{}: {}", report.status.as_str(), glimpse(&report.summary)),
                );
            }
            EventKind::Notice(text) => self.line(WARNING, "•", PLAIN, text),
            EventKind::Result(result) if result.ending != Ending::Completed => self.flush_words(),
            EventKind::Result(_)
            | EventKind::Assistant { .. }
            | EventKind::Stream(_)
            | EventKind::TaskStarted
            | EventKind::TaskProgress { .. }
            | EventKind::Idle => {}
        }
        std::mem::take(&mut self.lines)
    }

    /// Closes the account with what the work cost.
    pub fn footer(&mut self, result: &TurnResult) {
        self.margin.clear();
        self.last_words.clear();
        if result.ending != Ending::Completed {
            self.line(BAD, "✗", PLAIN, &result.ending.to_string());
        }
        let (cost, id) = (result.costs.total_usd, result.session_id);
        self.line(DIM, "•", DIM, &format!("${cost:.4} · session {id}"));
        self.print();
    }

    fn heading(&mut self, info: &SessionInfo) {
        if self.project.replace(info.cwd.clone()).is_none() {
            let model = if info.scripted {
                "scripted model (no API is called; tools and plugins are real)"
            } else {
                &info.model
            };
            self.line(DIM, "•", DIM, &format!("{model} · {} mode", info.mode));
        }
    }

    fn call(&mut self, call: &ToolCall, clearance: &Clearance, findings: &[Finding]) {
        match clearance {
            Clearance::Allowed => self.call_line(GOOD, "✓", call, "allowed"),
            Clearance::Approved => self.call_line(GOOD, "✓", call, "approved"),
            Clearance::Judged => self.call_line(GOOD, "✓", call, "allowed by the judge"),
            Clearance::Denied { .. } => self.call_line(BAD, "✗", call, "denied"),
        }
        findings.iter().for_each(|finding| self.finding(finding));
        match clearance {
            Clearance::Denied { reason, .. } => {
                // The findings above have said the rest.
                let unsaid = reason.lines().filter(|line| {
                    findings
                        .iter()
                        .flat_map(|finding| finding.reason.lines())
                        .all(|said| said.is_empty() || !line.ends_with(said))
                });
                self.line(PLAIN, " ", DIM, &unsaid.collect::<Vec<_>>().join("\n"));
                self.denied.insert(call.id.clone());
            }
            Clearance::Allowed | Clearance::Approved | Clearance::Judged => {
                self.running.insert(call.id.clone());
            }
        }
        self.latest_call.clone_from(&call.id);
    }

    fn result(&mut self, call: &ToolCall, result: &ToolResult) {
        if self.denied.remove(&call.id) {
            return;
        }
        let label = if !self.running.remove(&call.id) {
            self.call_line(BAD, "✗", call, "not run");
            String::new()
        } else if self.latest_call == call.id {
            String::new()
        } else {
            format!("{} {}: ", call.name, self.subject(call))
        };
        let text = result.text();
        let (style, summary) = match (result.is_error, call.name.as_str()) {
            (true, _) => (BAD, glimpse(text)),
            (false, "Read") => (DIM, ui::count(text.lines().count() as u64, "line")),
            (false, _) => (DIM, glimpse(text)),
        };
        self.line(DIM, "  └", style, &(label + &summary));
    }

    fn findings(&mut self, hook: Hook, findings: &[Finding]) {
        let enforced = |verdict| {
            findings
                .iter()
                .any(|finding| finding.verdict == verdict && !finding.observed)
        };
        if enforced(Verdict::Continue) {
            self.line(
                WARNING,
                "↻",
                BOLD,
                "A stop hook sends the model back to work",
            );
        } else if hook != Hook::PostToolUse {
            self.line(WARNING, "•", BOLD, hook.name());
        }
        findings.iter().for_each(|finding| self.finding(finding));
    }

    fn finding(
        &mut self,
        Finding {
            plugin,
            rule,
            verdict,
            reason,
            observed,
        }: &Finding,
    ) {
        let rule = if rule.is_empty() {
            String::new()
        } else {
            format!(" ({rule})")
        };
        let (style, would) = if *observed {
            (DIM, "would ")
        } else {
            (PLAIN, "")
        };
        self.line(
            PLAIN,
            " ",
            style,
            &format!("{plugin}{rule} → {would}{verdict}: {reason}"),
        );
    }

    fn call_line(&mut self, style: Style, mark: &str, call: &ToolCall, verdict: &str) {
        let (margin, name, subject) = (&self.margin, glimpse(&call.name), self.subject(call));
        let (name, subject) = (printable(&name), printable(&subject));
        let _ = writeln!(
            self.lines,
            "{margin}{style}{mark}{style:#} {BOLD}{name}{BOLD:#} {subject}  {style}{verdict}{style:#}"
        );
    }

    /// The part of an input that says most about the call.
    fn subject(&self, call: &ToolCall) -> String {
        let telling = [
            "command",
            "file_path",
            "pattern",
            "url",
            "description",
            "skill",
        ];
        let Some(text) = telling
            .iter()
            .find_map(|key| call.input.get(key).and_then(Value::as_str))
        else {
            return glimpse(&call.input.to_string());
        };
        let inside = self
            .project
            .as_ref()
            .and_then(|project| std::path::Path::new(text).strip_prefix(project).ok());
        glimpse(
            inside
                .and_then(|path| path.to_str())
                .filter(|path| !path.is_empty())
                .unwrap_or(text),
        )
    }

    fn flush_words(&mut self) {
        self.margin.clear();
        let words = std::mem::take(&mut self.last_words);
        self.line(DIM, "›", PLAIN, words.trim());
    }

    /// Later lines are indented, so that no text can pass for a line of the account.
    fn line(&mut self, mark_style: Style, mark: &str, style: Style, text: &str) {
        let blank = " ".repeat(mark.chars().count());
        for (index, line) in printable(text).lines().enumerate() {
            let (margin, mark) = (&self.margin, if index == 0 { mark } else { &blank });
            let _ = writeln!(
                self.lines,
                "{margin}{mark_style}{mark}{mark_style:#} {style}{line}{style:#}"
            );
            self.latest_call.clear();
        }
    }

    /// One write for each event. A closed standard error is no reason to stop the work.
    fn print(&mut self) {
        if !self.lines.is_empty() {
            let mut stream = anstream::AutoStream::new(
                Vec::new(),
                anstream::AutoStream::choice(&std::io::stderr()),
            );
            let _ = stream.write_all(std::mem::take(&mut self.lines).as_bytes());
            let _ = std::io::stderr().write_all(&stream.into_inner());
        }
    }
}

fn margin(task: &Arc<Task>) -> String {
    format!(
        "{}{DIM}{} │{DIM:#} ",
        "  ".repeat(task.depth as usize),
        printable(&glimpse(&task.agent_type))
    )
}

/// The first line of a text, and how much follows it.
fn glimpse(text: &str) -> String {
    let mut lines = text.trim().lines();
    let mut first = lines.next().unwrap_or_default().replace('\t', " ");
    shorten(&mut first, GLIMPSE_BYTES);
    match lines.count() {
        0 => first,
        more => format!("{first} (+{})", ui::count(more as u64, "line")),
    }
}
