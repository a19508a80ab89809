//! `tenter -p`: one prompt, its account on standard error, and its answer on standard output.

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Context;
use tenter_agent::{Ending, EventKind, Session, TurnResult};
use tenter_policy::text::printable;

use super::args::{Args, OutputFormat};
use super::prompt::{NO_PROMPT, read_prompt};
use super::view::View;
use super::{SHUTDOWN_GRACE, json};
use crate::{output, setup, signals};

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
