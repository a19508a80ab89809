//! Who has the keyboard: the prompt, a question, or nobody while the session works.

use std::collections::VecDeque;
use std::io::ErrorKind;
use std::ops::ControlFlow::{self, Break, Continue};
use std::time::Duration;

use anyhow::Context;
use rustyline::error::ReadlineError;
use tenter_agent::{Approval, Event, EventKind, Session};
use tokio::time::MissedTickBehavior;

use super::account::Account;
use super::commands::{self, Next};
use super::editor::{Editor, Reading, read_answer};
use super::question::{Pending, Questions};
use super::screen::Route;
use super::terminal::Terminal;
use super::typed_ahead::TypedAhead;
use crate::session::SHUTDOWN_GRACE;

/// How often the keys are looked at while no line is being edited.
const TICK: Duration = Duration::from_millis(50);

/// How long the keys must rest before a question takes an answer, so that the end of a sentence
/// that was being typed does not become one.
const QUIET_TICKS: u32 = 8;

enum Focus {
    Work,
    Prompt(Reading),
    /// A question is shown, and the keys have rested for this many ticks.
    Shown(Pending, u32),
    Answer(Pending, Reading),
}

/// How the editing of a line ended.
enum Input {
    Line(String),
    CtrlC,
    CtrlD,
}

pub struct Chat {
    session: Session,
    questions: Questions,
    waiting: VecDeque<Pending>,
    account: Account,
    editor: Editor,
    terminal: Terminal,
    typed_ahead: TypedAhead,
    focus: Focus,
    /// Whether a prompt has been sent whose turn has not ended.
    awaits_reply: bool,
    has_conversed: bool,
}

impl Chat {
    pub fn new(
        session: Session,
        questions: Questions,
        account: Account,
        editor: Editor,
        terminal: Terminal,
    ) -> Self {
        Self {
            session,
            questions,
            waiting: VecDeque::new(),
            account,
            editor,
            terminal,
            typed_ahead: TypedAhead::default(),
            focus: Focus::Work,
            awaits_reply: false,
            has_conversed: false,
        }
    }

    /// Converses until the person leaves.
    pub async fn run(&mut self) -> anyhow::Result<()> {
        let mut ticks = tokio::time::interval(TICK);
        ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
        let mut ended_commands = self.session.handle().ended_commands();
        let mut reported = 0;
        // Lets the notices of start-up come before the first prompt.
        tokio::task::yield_now().await;
        loop {
            self.refocus()?;
            let is_editing = matches!(self.focus, Focus::Prompt(_) | Focus::Answer(..));
            tokio::select! {
                biased;
                input = self.focus.input() => {
                    if self.take_input(input?).is_break() {
                        return Ok(());
                    }
                }
                _ = ticks.tick(), if !is_editing => self.tick()?,
                Some(question) = self.questions.recv() => self.queue(question),
                Ok(()) = ended_commands.changed() => {
                    for report in &ended_commands.borrow_and_update()[reported..] {
                        self.account.note(report);
                        reported += 1;
                    }
                }
                event = self.session.next() => {
                    self.show(&event.context("the session ended unexpectedly")?);
                }
            }
        }
    }

    /// Lets hooks and tools tidy up, and says how to come back.
    pub async fn close(mut self, persists: bool) {
        self.account.route(Route::Direct);
        if matches!(self.focus, Focus::Prompt(_) | Focus::Answer(..)) {
            self.account.write("\n");
        }
        self.session.handle().shut_down();
        let last_events = async {
            while let Some(event) = self.session.next().await {
                self.show(&event);
            }
        };
        let _ = tokio::time::timeout(SHUTDOWN_GRACE, last_events).await;
        if self.has_conversed && persists {
            let (cost, id) = (self.account.cost(), self.session.handle().id());
            (self.account).note(&format!("{cost} · to go on: tenter --resume {id}"));
        }
    }

    /// Gives a free keyboard to the next question, or else to the prompt once the turn is over.
    fn refocus(&mut self) -> anyhow::Result<()> {
        if !matches!(self.focus, Focus::Work) {
            return Ok(());
        }
        while let Some(event) = self.session.try_next() {
            self.show(&event);
        }
        self.waiting.retain(|question| !question.is_withdrawn());
        if let Some(question) = self.waiting.pop_front() {
            let card = question.card(self.session.handle().host().project())?;
            self.account.write(&card);
            self.account.route(Route::Held);
            self.focus = Focus::Shown(question, 0);
        } else if !self.awaits_reply && !self.account.in_turn() {
            self.take_keys()?;
            self.account.write("\n");
            self.account.route(Route::AbovePrompt);
            let draft = std::mem::take(&mut self.typed_ahead).draft();
            self.focus = Focus::Prompt(self.editor.read_prompt(draft));
        }
        Ok(())
    }

    fn show(&mut self, event: &Event) {
        self.account.show(event);
        match &event.kind {
            EventKind::Assistant { .. } => self.has_conversed = true,
            EventKind::Result(result) if !result.from_task => self.awaits_reply = false,
            _ => {}
        }
    }

    /// A question never takes the keyboard from a prompt that is being written.
    fn queue(&mut self, question: Pending) {
        if matches!(self.focus, Focus::Prompt(_)) && self.waiting.is_empty() {
            (self.account).warn("a call waits for your approval; press Enter to see it");
        }
        self.waiting.push_back(question);
    }

    fn tick(&mut self) -> anyhow::Result<()> {
        let keys = self.take_keys()?;
        match std::mem::replace(&mut self.focus, Focus::Work) {
            Focus::Shown(question, _) if keys == Keys::Interrupt || question.is_withdrawn() => {
                self.account.route(Route::Direct);
                question.settle(interruption());
            }
            Focus::Shown(question, _) if keys == Keys::Typed => {
                self.focus = Focus::Shown(question, 0);
            }
            Focus::Shown(question, quiet) if quiet < QUIET_TICKS => {
                self.focus = Focus::Shown(question, quiet + 1);
            }
            Focus::Shown(question, _) => self.ask(question),
            other => {
                self.focus = other;
                self.account.pulse(&self.typed_ahead.draft());
            }
        }
        Ok(())
    }

    fn take_keys(&mut self) -> anyhow::Result<Keys> {
        let keys = (self.terminal.take_keys()).context("cannot read the terminal")?;
        Ok(if self.typed_ahead.add(&keys) {
            self.session.handle().interrupt();
            Keys::Interrupt
        } else if keys.is_empty() {
            Keys::Resting
        } else {
            Keys::Typed
        })
    }

    fn ask(&mut self, question: Pending) {
        let reading = read_answer(question.label());
        self.focus = Focus::Answer(question, reading);
    }

    fn take_input(&mut self, input: Input) -> ControlFlow<()> {
        self.terminal.mark_pastes();
        let flow = match input {
            Input::CtrlD => Break(()),
            Input::Line(_) | Input::CtrlC => Continue(()),
        };
        let Focus::Answer(question, _) = std::mem::replace(&mut self.focus, Focus::Work) else {
            self.account.route(Route::Direct);
            match input {
                Input::Line(line) => return self.submit(line),
                Input::CtrlC if self.account.in_turn() => self.session.handle().interrupt(),
                Input::CtrlC => self.account.note("Ctrl-D leaves"),
                Input::CtrlD => {}
            }
            return flow;
        };
        let approval = match input {
            Input::Line(line) => question.understand(&line),
            Input::CtrlC | Input::CtrlD => Some(interruption()),
        };
        match approval {
            Some(approval) => {
                self.account.route(Route::Direct);
                if !question.settle(approval) {
                    self.account.warn("that call was stopped meanwhile");
                }
            }
            None => self.ask(question),
        }
        flow
    }

    fn submit(&mut self, line: String) -> ControlFlow<()> {
        if line.trim().is_empty() {
            return Continue(());
        }
        if let Err(error) = self.editor.remember(&line) {
            (self.account).warn(&format!("cannot save the history of prompts: {error}"));
        }
        match commands::run(&line, self.session.handle(), &mut self.account) {
            Ok(Next::Send) => {
                self.session.handle().send(line);
                self.awaits_reply = true;
            }
            Ok(Next::Nothing) => {}
            Ok(Next::Leave) => return Break(()),
            Err(error) => self.account.warn(&format!("{error:#}")),
        }
        Continue(())
    }
}

/// What the keys did since the last look.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Keys {
    Resting,
    Typed,
    Interrupt,
}

impl Focus {
    /// Waits for the line that is being edited, or for ever if there is none. It is safe to cancel.
    async fn input(&mut self) -> anyhow::Result<Input> {
        let (Self::Prompt(reading) | Self::Answer(_, reading)) = self else {
            return std::future::pending().await;
        };
        match reading.await? {
            Ok(line) => Ok(Input::Line(line)),
            Err(ReadlineError::Interrupted) => Ok(Input::CtrlC),
            Err(ReadlineError::Eof) => Ok(Input::CtrlD),
            // A key that is not UTF-8 costs the line, and not the session.
            Err(ReadlineError::Io(error)) if error.kind() == ErrorKind::InvalidData => {
                Ok(Input::Line(String::new()))
            }
            Err(error) => Err(error).context("cannot read the terminal"),
        }
    }
}

fn interruption() -> Approval {
    Approval::Deny {
        message: "The user interrupted it.".to_owned(),
        interrupt: true,
    }
}
