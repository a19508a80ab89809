//! `--output-format stream-json`: the protocol over which the Agent SDKs drive a session.

mod callbacks;
mod control;
#[cfg(unix)]
mod hangup;
mod hooks;
mod initialize;
mod input;
mod messages;
mod output;
mod peer;

use std::pin::pin;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, anyhow, bail, ensure};
use futures::FutureExt;
use serde::Deserialize;
use tenter_agent::{Ending, Event, EventKind, Handle, Session, Uuid};
use tokio::sync::mpsc::UnboundedReceiver;
use tokio::time::timeout;

use self::initialize::Initialize;
use self::input::{Input, Inputs};
use self::messages::Messages;
use self::output::Output;
use self::peer::{Errand, Peer};
use super::SHUTDOWN_GRACE;
use super::args::{Args, InputFormat};
use super::prompt::read_prompt;
use crate::ui::Misuse;
use crate::{setup, signals, ui};

/// How long a reader gets to take the last messages after a signal.
const FLUSH_GRACE: Duration = Duration::from_secs(1);

const LATE_INITIALIZE: &str =
    "`initialize` must be the first message, or its hooks and restrictions could not apply";

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let (peer, errands) = Peer::new(Output::open());
    let inputs = match args.protocol.input_format {
        InputFormat::Text => input::from_prompt(read_prompt(args)?),
        InputFormat::StreamJson => {
            ensure!(
                args.prompt.is_none(),
                "with --input-format stream-json, send the prompt on standard input"
            );
            input::from_stdin(Arc::clone(&peer))
        }
    };
    setup::block_on(async {
        let output = peer.output.clone();
        let mut signal = pin!(signals::termination()?.fuse());
        let mut link = Link {
            messages: Messages::new(output.clone(), Uuid::nil()),
            peer,
            inputs,
            errands,
            session: None,
            is_initialized: false,
            has_failed: false,
        };
        let (outcome, mut signalled) = tokio::select! {
            outcome = link.converse(args) => (outcome, None),
            () = output.lost_reader() => (Err(anyhow!("nobody reads standard output any more, so the session ends")), None),
            status = &mut signal => (Ok(()), Some(status)),
        };
        link.wind_up().await;
        let failure = match &outcome {
            Err(error) if error.is::<Misuse>() => Misuse::STATUS,
            _ => 1,
        };
        if let Err(error) = outcome {
            link.fail(format!("{error:#}"));
        }
        if signalled.is_some() {
            let _ = timeout(FLUSH_GRACE, output.flushed()).await;
        } else {
            tokio::select! {
                () = output.flushed() => {}
                status = signal => signalled = Some(status),
            }
        }
        let status = signalled.or(link.has_failed.then_some(failure));
        Ok(status.map_or(ExitCode::SUCCESS, ExitCode::from))
    })
}

/// Joins a program to a session.
struct Link {
    peer: Arc<Peer>,
    inputs: Inputs,
    errands: UnboundedReceiver<Errand>,
    messages: Messages,
    /// `None` until it has started.
    session: Option<Session>,
    is_initialized: bool,
    /// Whether the last result was an error.
    has_failed: bool,
}

impl Link {
    /// Starts the session, with what the program's first message says.
    async fn start(&mut self, args: &Args) -> anyhow::Result<Handle> {
        let mut first = self.inputs.recv().await;
        let request = first.take_if(|input| matches!(input, Input::Request { request, .. } if request["subtype"] == "initialize"));
        let (id, initialize) = match request {
            Some(Input::Request { id, request }) => (
                Some(id),
                Initialize::deserialize(request).context("`initialize` is malformed")?,
            ),
            _ if args.protocol.await_initialize => bail!(LATE_INITIALIZE),
            _ => (None, Initialize::default()),
        };
        let session = Session::start(initialize.options(args, &self.peer)?).await?;
        let handle = self.session.insert(session).handle().clone();
        self.messages = Messages::new(self.peer.output.clone(), handle.id());
        if let Some(id) = id {
            self.is_initialized = true;
            self.peer.answer(&id, Ok(initialize::receipt(&handle)));
        }
        if let Some(input) = first {
            self.obey(input, &handle)?;
        }
        Ok(handle)
    }

    /// Returns when the session has ended, or must.
    async fn converse(&mut self, args: &Args) -> anyhow::Result<()> {
        let handle = self.start(args).await?;
        let mut is_open = true;
        loop {
            tokio::select! {
                biased;
                input = self.inputs.recv(), if is_open => match input {
                    Some(input) => self.obey(input, &handle)?,
                    None => {
                        is_open = false;
                        handle.close();
                    }
                },
                event = async {
                    self.peer.output.has_room().await;
                    self.session.as_mut()?.next().await
                } => match event {
                    Some(event) => self.tell(&event),
                    None => return Ok(()),
                },
                Some(errand) = self.errands.recv() => {
                    while let Some(event) = self.session.as_mut().and_then(Session::try_next) {
                        self.tell(&event);
                    }
                    errand(&handle);
                }
            }
        }
    }

    fn obey(&self, input: Input, session: &Handle) -> anyhow::Result<()> {
        match input {
            Input::Prompt(prompt) => session.send(prompt),
            Input::Request { id, request } => {
                ensure!(
                    self.is_initialized || request["subtype"] != "initialize",
                    LATE_INITIALIZE
                );
                self.peer
                    .answer(&id, control::serve(&request, session, &self.messages));
            }
            Input::Malformed(problem) => bail!(problem),
        }
        Ok(())
    }

    fn tell(&mut self, event: &Event) {
        if let EventKind::Result(result) = &event.kind {
            self.has_failed = result.ending != Ending::Completed;
        }
        self.messages.event(event);
    }

    /// Ends a session that is still running, and lets it close its transcript and stop its
    /// children. It waits for neither the program's answers nor its reading.
    async fn wind_up(&mut self) {
        let Some(mut session) = self.session.take() else {
            return;
        };
        session.handle().shut_down();
        self.peer.hang_up();
        self.errands.close();
        while self.errands.try_recv().is_ok() {}
        let drain = async {
            while let Some(event) = session.next().await {
                self.tell(&event);
            }
        };
        let _ = timeout(SHUTDOWN_GRACE, drain).await;
    }

    fn fail(&mut self, problem: String) {
        ui::error(&problem);
        self.messages.failure(problem);
        self.has_failed = true;
    }
}
