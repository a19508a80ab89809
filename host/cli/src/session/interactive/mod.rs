//! A bare `tenter`: a conversation on a terminal.

mod account;
mod chat;
mod commands;
mod editor;
mod prose;
mod question;
mod screen;
#[cfg_attr(unix, path = "terminal/unix.rs")]
#[cfg_attr(windows, path = "terminal/windows.rs")]
mod terminal;
mod typed_ahead;

use std::io::{self, IsTerminal};
use std::process::ExitCode;

use anyhow::ensure;
use tenter_agent::Session;

use self::account::Account;
use self::chat::Chat;
use self::editor::Editor;
use self::screen::Screen;
use self::terminal::Terminal;
use super::args::{Args, OutputFormat};
use crate::{setup, signals, ui};

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    ensure!(
        io::stdin().is_terminal() && io::stdout().is_terminal(),
        "a conversation needs a terminal. In a script or a pipe, use tenter -p \"PROMPT\"; for the other commands, see tenter --help"
    );
    ensure!(
        args.output_format == OutputFormat::Text,
        ui::Misuse("--output-format needs -p".into())
    );
    let mut options = ui::while_busy("Loading plugins", || args.options())?;
    let (approver, questions) = question::channel();
    options.approver = Some(approver);
    options.stream_events = true;
    let (scripted, persists) = (options.script.is_some(), options.persist);

    setup::block_on(async {
        let session = Session::start(options).await?;
        let handle = session.handle().clone();
        let mut editor = Editor::new(commands::all(&handle).into_keys().collect())?;
        let mut account = Account::new(Screen::new(editor.printer()?), handle.clone());
        account.greet(scripted);
        if persists && let Err(error) = editor.keep_history(handle.host()) {
            account.warn(&format!("prompts are not remembered: {error:#}"));
        }

        let termination = signals::termination()?;
        let mut chat = Chat::new(session, questions, account, editor, Terminal::take()?);
        let status = tokio::select! {
            left = chat.run() => left.map(|()| ExitCode::SUCCESS),
            status = termination => Ok(ExitCode::from(status)),
        };
        chat.close(persists).await;
        status
    })
}
