//! A session: the public face of the main agent and all that it starts.

mod closures;
mod core;
mod driver;
mod handle;
mod options;
mod resume;
mod rule_names;
mod setup;
mod sources;

use std::pin::Pin;
use std::task::{Context, Poll};

use futures::Stream;
use tokio::sync::mpsc;

pub use self::closures::{HookFn, ToolFn};
pub(crate) use self::core::Core;
pub use self::handle::{BypassNotEnabled, ContextUsage, Handle};
pub use self::options::{Options, Resume};
use crate::{Event, EventKind, Prompt, StartError, TurnResult};

/// How far the session may run ahead of whoever reads its events.
const EVENT_BACKLOG: usize = 256;

/// A running session, and the stream of its [`Event`]s.
///
/// It waits for a reader that falls behind. Dropping it ends it, as [`Handle::shut_down`] does.
pub struct Session {
    handle: Handle,
    events: mpsc::Receiver<Event>,
}

impl Session {
    /// Reads settings and context, connects MCP servers, and opens the transcript to be resumed.
    /// The session then runs as a task of the current tokio runtime, and waits for a prompt.
    pub async fn start(options: Options) -> Result<Self, StartError> {
        let (sender, events) = mpsc::channel(EVENT_BACKLOG);
        let driver = setup::assemble(options, sender).await?;
        let handle = driver.handle();
        tokio::spawn(driver.run());
        Ok(Self { handle, events })
    }

    /// Sends prompts, and steers the session.
    pub fn handle(&self) -> &Handle {
        &self.handle
    }

    /// The next event, or `None` once the session has ended. It is safe to cancel.
    pub async fn next(&mut self) -> Option<Event> {
        self.events.recv().await
    }

    /// An event that has already happened. Drain these before showing an [`Approver`](crate::Approver)'s question.
    pub fn try_next(&mut self) -> Option<Event> {
        self.events.try_recv().ok()
    }

    /// Sends a prompt and waits until it and its background subagents are done, ignoring all other
    /// events. Returns the last result, or `None` if the session had ended.
    pub async fn ask(&mut self, prompt: impl Into<Prompt>) -> Option<TurnResult> {
        self.handle.send(prompt);
        let mut last = None;
        while let Some(event) = self.next().await {
            match event.kind {
                EventKind::Result(result) => last = Some(*result),
                EventKind::Idle if last.is_some() => break,
                _ => {}
            }
        }
        last
    }
}

impl Stream for Session {
    type Item = Event;

    fn poll_next(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Option<Event>> {
        self.events.poll_recv(context)
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.handle.shut_down();
    }
}
