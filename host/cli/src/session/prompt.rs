//! The one prompt of a session that is given no more.

use std::io::{self, BufRead, IsTerminal, Read};
use std::sync::mpsc;
use std::time::Duration;

use anyhow::{Context, ensure};

use super::Args;
use crate::ui;

/// No request can be larger.
const MAX_INPUT_BYTES: u64 = 32 << 20;

/// Programs often leave a pipe open that they will never write to.
const INPUT_PATIENCE: Duration = Duration::from_secs(3);

pub const NO_PROMPT: &str = "there is no prompt. Pipe it in, or put it right after -p, since flags such as --allowedTools take every word that follows them";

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
