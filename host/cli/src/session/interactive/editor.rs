//! Line editing, completion and the history of prompts.

use std::borrow::Cow;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, mpsc};

use anyhow::Context as _;
use rustyline::completion::Completer;
use rustyline::highlight::Highlighter;
use rustyline::hint::Hinter;
use rustyline::history::FileHistory;
use rustyline::validate::{ValidationContext, ValidationResult, Validator};
use rustyline::{CompletionType, Config, Context, DefaultEditor, ExternalPrinter};
use tenter_policy::text::printable;
use tenter_runtime::support::lock;
use tenter_runtime::{Host, files, log};
use tokio::task::{JoinHandle, spawn_blocking};

use super::screen::adapt;
use crate::ui::{BOLD, DIM, paint};

const REMEMBERED_PROMPTS: usize = 1000;

type Lines = rustyline::Editor<Commands, FileHistory>;

/// A line that is being edited on another thread. Only the person can end that.
pub type Reading = JoinHandle<rustyline::Result<String>>;

pub struct Editor {
    lines: Arc<Mutex<Lines>>,
    history: Option<PathBuf>,
}

impl Editor {
    /// An editor that completes `/name` for each of these names.
    pub fn new(commands: Vec<String>) -> rustyline::Result<Self> {
        let config = Config::builder()
            .max_history_size(REMEMBERED_PROMPTS)?
            .history_ignore_space(true)
            .completion_type(CompletionType::List)
            .completion_show_all_if_ambiguous(true);
        let mut lines = Lines::with_config(config.build())?;
        let commands = commands.iter().map(|name| format!("/{}", printable(name)));
        lines.set_helper(Some(Commands(commands.collect())));
        Ok(Self {
            lines: Arc::new(Mutex::new(lines)),
            history: None,
        })
    }

    /// Takes lines to show above the prompt. Printing can block, so it has a thread of its own.
    pub fn printer(&self) -> anyhow::Result<mpsc::Sender<String>> {
        let mut printer = lock(&self.lines).create_external_printer().ok().context(
            "this terminal cannot edit lines; check TERM, or give a prompt with tenter -p",
        )?;
        let (sender, texts) = mpsc::channel::<String>();
        std::thread::spawn(move || {
            while let Ok(mut text) = texts.recv() {
                text.extend(texts.try_iter());
                let _ = printer.print(text);
            }
        });
        Ok(sender)
    }

    /// Loads the project's earlier prompts, and saves the later ones.
    pub fn keep_history(&mut self, host: &Host) -> anyhow::Result<()> {
        let folder = host.options().folders.state.join("history");
        let file = folder.join(files::name_for(host.project()));
        files::ensure_private_folder(&folder)?;
        // To make the file itself, rustyline would change the whole process's umask.
        if !file.exists() {
            files::write_atomically(&file, b"")?;
        }
        lock(&self.lines)
            .load_history(&file)
            .with_context(|| format!("cannot read {}; delete it", file.display()))?;
        self.history = Some(file);
        Ok(())
    }

    /// Adds a prompt to the history, without its secrets.
    pub fn remember(&self, prompt: &str) -> rustyline::Result<()> {
        let mut lines = lock(&self.lines);
        lines.add_history_entry(log::mask(prompt))?;
        self.history
            .as_ref()
            .map_or(Ok(()), |file| lines.append_history(file))
    }

    /// Reads a prompt, which starts as `draft`.
    pub fn read_prompt(&self, draft: String) -> Reading {
        let lines = Arc::clone(&self.lines);
        spawn_blocking(move || lock(&lines).readline_with_initial(&label("❯ "), (&draft, "")))
    }
}

/// Reads the answer to a question. It has no history, so that no earlier line can answer.
pub fn read_answer(question: String) -> Reading {
    spawn_blocking(move || DefaultEditor::new()?.readline(&label(&question)))
}

fn label(text: &str) -> (&str, String) {
    (text, adapt(&paint(BOLD, text)))
}

/// Each `/name`, in order.
struct Commands(Vec<String>);

impl Commands {
    fn starting_with<'a>(&'a self, start: &'a str) -> impl Iterator<Item = &'a String> {
        (self.0.iter()).filter(move |name| !start.is_empty() && name.starts_with(start))
    }
}

impl rustyline::Helper for Commands {}

impl Completer for Commands {
    type Candidate = String;

    fn complete(
        &self,
        line: &str,
        at: usize,
        _: &Context<'_>,
    ) -> rustyline::Result<(usize, Vec<String>)> {
        Ok((0, self.starting_with(&line[..at]).cloned().collect()))
    }
}

impl Hinter for Commands {
    type Hint = String;

    fn hint(&self, line: &str, at: usize, _: &Context<'_>) -> Option<String> {
        let mut names = self.starting_with(line);
        let only = names.next().filter(|_| names.next().is_none())?;
        (at == line.len()).then(|| only[at..].to_owned())
    }
}

impl Highlighter for Commands {
    fn highlight_hint<'h>(&self, hint: &'h str) -> Cow<'h, str> {
        adapt(&paint(DIM, hint)).into()
    }
}

impl Validator for Commands {
    fn validate(&self, context: &mut ValidationContext) -> rustyline::Result<ValidationResult> {
        Ok(if context.input().ends_with('\\') {
            ValidationResult::Incomplete
        } else {
            ValidationResult::Valid(None)
        })
    }
}
