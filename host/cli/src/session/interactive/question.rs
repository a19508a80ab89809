//! A call that waits for the person: what they are shown, and what their answer means.

use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;

use serde_json::Value;
use tenter_agent::permissions::{Access, Cause, Change};
use tenter_agent::{Approval, Approver, Question, tools};
use tenter_policy::text::printable;
use tokio::sync::{mpsc, oneshot};

use crate::ui::{self, BOLD, DIM, WARNING, one_line, paint, unbroken};

/// The fields of an input that the title and the diff stand for.
const SHOWN_BY_DIFF: &[&str] = &[
    "file_path",
    "content",
    "old_string",
    "new_string",
    "replace_all",
];

pub type Questions = mpsc::UnboundedReceiver<Pending>;

pub struct Pending {
    question: Question,
    answer: oneshot::Sender<Approval>,
}

/// An approver that hands each question to the receiver.
pub fn channel() -> (Arc<dyn Approver>, Questions) {
    let (sender, questions) = mpsc::unbounded_channel();
    let approver = move |question: Question| {
        let (answer, answered) = oneshot::channel();
        let _ = sender.send(Pending { question, answer });
        async move {
            let unanswered = |_| Approval::deny("The user left without answering.");
            answered.await.unwrap_or_else(unanswered)
        }
    };
    (Arc::new(approver), questions)
}

impl Pending {
    /// Whether the call was interrupted meanwhile.
    pub fn is_withdrawn(&self) -> bool {
        self.answer.is_closed()
    }

    /// Returns whether the call was still waiting.
    pub fn settle(self, approval: Approval) -> bool {
        self.answer.send(approval).is_ok()
    }

    /// What a typed line means, if it is one of the choices. Only a refusal takes further words.
    pub fn understand(&self, line: &str) -> Option<Approval> {
        let line = line.trim();
        let (word, message) = line.split_once([' ', ',', ':', '\n']).unwrap_or((line, ""));
        match (word.to_lowercase().as_str(), message.trim()) {
            ("y" | "yes", "") => Some(Approval::allow()),
            ("a" | "always", "") => self.always().map(|_| Approval::Allow {
                input: None,
                updates: self.question.suggestions.clone(),
            }),
            ("n" | "no", "") => Some(Approval::deny("The user refused it.")),
            ("n" | "no", message) => Some(Approval::deny(format!(
                "The user refused it, and said: {message}"
            ))),
            _ => None,
        }
    }

    /// The words before the answer. They count a command's lines, which may have scrolled away.
    pub fn label(&self) -> String {
        let what = match &self.question.request.access {
            Access::Shell(shell) if shell.text().lines().count() > 1 => {
                format!(" all {} lines", shell.text().lines().count())
            }
            _ => String::new(),
        };
        let choices = self.always().map_or("y/n", |_| "y/a/n");
        format!("Allow{what}? [{choices}] ")
    }

    /// The whole call, why it is asked about, and the choices.
    pub fn card(&self, project: &Path) -> io::Result<String> {
        let Question { reason, task, .. } = &self.question;
        let mut body = Vec::new();
        self.write_input(&mut body)?;
        let mut card = format!("\n{} {}", paint(WARNING, "?"), self.title(project));
        if let Some(task) = task {
            let asker = format!("  for {} ({})", task.agent_type, task.description);
            card += &paint(DIM, one_line(&asker));
        }
        card.push('\n');
        for line in String::from_utf8_lossy(&body).lines() {
            card += &format!("{} {line}\n", paint(WARNING, "│"));
        }
        let style = if reason.cause == Cause::Mode {
            DIM
        } else {
            WARNING
        };
        for line in reason.text.lines() {
            card += &format!("  {}\n", paint(style, line));
        }
        let choices = [
            ("y", Some("yes, this once".to_owned())),
            ("a", self.always()),
            (
                "n",
                Some("no; words after the n go to the model".to_owned()),
            ),
        ];
        for (key, meaning) in choices {
            card.extend(meaning.map(|meaning| format!("  {}  {meaning}\n", paint(BOLD, key))));
        }
        Ok(card)
    }

    fn title(&self, project: &Path) -> String {
        let name = paint(BOLD, one_line(&self.question.call.name));
        let spell = |path: &Path| unbroken(path.strip_prefix(project).unwrap_or(path).display());
        match &self.question.request.access {
            Access::Read(place) | Access::Write(place) if place.named != place.real => {
                format!("{name} {} → {}", spell(&place.named), spell(&place.real))
            }
            Access::Read(place) | Access::Write(place) => format!("{name} {}", spell(&place.real)),
            Access::Shell(shell) if shell.cwd() != project => {
                format!("{name} in {}", spell(shell.cwd()))
            }
            _ => name,
        }
    }

    /// Nothing of the input is left out or cut short.
    fn write_input(&self, out: &mut dyn Write) -> io::Result<()> {
        let Question { call, request, .. } = &self.question;
        let shown: &[&str] = match &request.access {
            Access::Shell(shell) => {
                // Marked, so that no line of it can pass for the description below.
                for (index, line) in shell.text().split_terminator('\n').enumerate() {
                    let mark = paint(DIM, if index == 0 { '$' } else { '>' });
                    writeln!(out, "{mark} {}", paint(BOLD, line))?;
                }
                &["command"]
            }
            Access::Write(place) => match tools::preview(call, place) {
                Ok((old, new)) if old == new => {
                    writeln!(out, "{}", paint(DIM, "(no line changes)"))?;
                    SHOWN_BY_DIFF
                }
                Ok((old, new)) => {
                    ui::write_changes(out, &old, &new)?;
                    SHOWN_BY_DIFF
                }
                Err(error) => {
                    writeln!(out, "{}", paint(WARNING, format!("no diff: {error}")))?;
                    &[]
                }
            },
            _ => &[],
        };
        let fields = call.input.as_object().into_iter().flatten();
        for (key, value) in fields.filter(|(key, _)| !shown.contains(&key.as_str())) {
            let value = match value {
                Value::String(text) => text.replace('\n', "\n  "),
                other => format!("{other:#}"),
            };
            let key = paint(DIM, unbroken(format!("{key}:")));
            writeln!(out, "{key} {}", printable(&value))?;
        }
        Ok(())
    }

    /// What "always" changes. No rule of this kind silences a plugin, an ask rule or a protected path.
    fn always(&self) -> Option<String> {
        let [update] = &self.question.suggestions[..] else {
            return None;
        };
        let change = match &update.change {
            _ if self.question.reason.cause != Cause::Mode => return None,
            Change::AddRules { rules, .. } => {
                let rules = rules.iter().map(|rule| paint(BOLD, unbroken(rule)));
                format!("add the allow rule {}", Vec::from_iter(rules).join(", "))
            }
            Change::SetMode { mode } => format!("switch to {} mode", paint(BOLD, mode)),
            _ => return None,
        };
        Some(format!("always, in this session: {change}"))
    }
}
