//! `tenter -p`: one prompt, its account on standard error, and its answer on standard output.

use std::io::{self, BufRead, IsTerminal, Read, Write};
use std::process::ExitCode;
use std::sync::mpsc;
use std::time::Duration;

use anyhow::{Context, ensure};
use tenter_agent::{Ending, EventKind, Session, TurnResult};
use tenter_policy::text::printable;

use super::args::{Args, OutputFormat};
use super::view::View;
use super::{json, signals};
use crate::{output, setup, ui};

/// No request can be larger.
const MAX_INPUT_BYTES: u64 = 32 << 20;

/// Programs often leave a pipe open that they will never write to.
const INPUT_PATIENCE: Duration = Duration::from_secs(3);

/// How long hooks and tools get to tidy up after a signal.
pub const SHUTDOWN_GRACE: Duration = Duration::from_secs(5);

const NO_PROMPT: &str = "there is no prompt. Pipe it in, or put it right after -p, since flags such as --allowedTools take every word that follows them";

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let prompt = read_prompt(args)?;
    let options = args.options()?;
    setup::block_on(async {
        let mut session = Session::start(options).await?;
        let termination = signals::termination()?;
        if !prompt.is_empty() {
            session.handle().send(prompt);
        }
        session.handle().close();

        let (mut view, mut last) = (View::default(), None);
        let signalled = tokio::select! {
            () = follow(&mut session, &mut view, &mut last) => None,
            status = termination => Some(ExitCode::from(status)),
        };
        if signalled.is_some() {
            session.handle().shut_down();
            let _ =
                tokio::time::timeout(SHUTDOWN_GRACE, follow(&mut session, &mut view, &mut last))
                    .await;
        }
        let Some(result) = last else {
            return signalled.context(NO_PROMPT);
        };
        view.footer(&result);
        print_answer(&result, args.output_format)?;
        Ok(signalled.unwrap_or(if result.ending == Ending::Completed {
            ExitCode::SUCCESS
        } else {
            ExitCode::FAILURE
        }))
    })
}

/// Background subagents can make several turns of one prompt. `last` stands for them all.
async fn follow(session: &mut Session, view: &mut View, last: &mut Option<TurnResult>) {
    while let Some(event) = session.next().await {
        view.show(&event);
        if let EventKind::Result(mut result) = event.kind {
            if let Some(earlier) = last.take() {
                result.denials.splice(..0, earlier.denials);
                result.tool_calls += earlier.tool_calls;
                result.usage += earlier.usage;
                result.duration += earlier.duration;
                result.api_duration += earlier.api_duration;
            }
            *last = Some(*result);
        }
    }
}

fn print_answer(result: &TurnResult, format: OutputFormat) -> io::Result<()> {
    let mut stdout = output::verbatim();
    let answer = match (format, &result.structured_output) {
        (OutputFormat::Json | OutputFormat::StreamJson, _) => json::result(result).to_string(),
        (OutputFormat::Text, _) if result.ending != Ending::Completed => return Ok(()),
        (OutputFormat::Text, Some(answer)) => answer.to_string(),
        (OutputFormat::Text, None) => printable(&result.text).into_owned(),
    };
    writeln!(stdout, "{answer}")
}

/// The prompt of the command line, and the text that is piped in.
pub fn read_prompt(args: &Args) -> anyhow::Result<String> {
    let argument = args.prompt.as_deref();
    let piped = if io::stdin().is_terminal() {
        String::new()
    } else {
        read_piped(argument.is_some())?
    };
    let parts = [
        argument.unwrap_or_default(),
        piped.trim_start_matches('\u{feff}'),
    ];
    let prompt = parts
        .into_iter()
        .filter(|part| !part.trim().is_empty())
        .collect::<Vec<_>>()
        .join("\n\n");
    // An agent's definition may bring a prompt of its own.
    ensure!(!prompt.is_empty() || args.agent.is_some(), NO_PROMPT);
    Ok(prompt)
}

fn read_piped(is_optional: bool) -> anyhow::Result<String> {
    let (began, has_begun) = mpsc::channel::<()>();
    let reader = std::thread::spawn(move || {
        let mut input = io::stdin().lock().take(MAX_INPUT_BYTES + 1);
        input.fill_buf()?;
        drop(began);
        let mut bytes = Vec::new();
        input.read_to_end(&mut bytes).map(|_| bytes)
    });
    if is_optional && has_begun.recv_timeout(INPUT_PATIENCE) == Err(mpsc::RecvTimeoutError::Timeout)
    {
        ui::note(
            "Nothing came on standard input, so the prompt goes alone. Add </dev/null to skip this wait.",
        );
        return Ok(String::new());
    }
    let bytes = reader
        .join()
        .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        .context("cannot read standard input")?;
    ensure!(
        bytes.len() as u64 <= MAX_INPUT_BYTES,
        "standard input is longer than 32 MiB; save it to a file, and name that in the prompt"
    );
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
