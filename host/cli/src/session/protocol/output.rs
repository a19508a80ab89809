//! Standard output. A thread of its own writes it, so that a reader that stalls holds up neither
//! signals nor control requests.

use std::io::{self, Write};
use std::sync::mpsc;
use std::thread;

use serde_json::Value;
use tokio::sync::watch;

/// The session is paused while more than this waits for the reader.
const BACKLOG_BYTES: usize = 1 << 20;

#[derive(Clone)]
pub struct Output {
    lines: mpsc::Sender<String>,
    state: watch::Sender<State>,
}

#[derive(Default)]
struct State {
    unwritten: usize,
    has_no_reader: bool,
}

impl Output {
    pub fn open() -> Self {
        let (lines, queue) = mpsc::channel::<String>();
        let state = watch::Sender::new(State::default());
        let progress = state.clone();
        thread::spawn(move || {
            let mut stdout = io::stdout();
            for line in queue {
                if stdout.write_all(line.as_bytes()).is_err() {
                    return progress.send_modify(|state| state.has_no_reader = true);
                }
                progress.send_modify(|state| state.unwritten -= line.len());
            }
        });
        #[cfg(unix)]
        {
            let state = state.clone();
            super::hangup::on_stdout_closed(move || {
                state.send_modify(|state| state.has_no_reader = true);
            });
        }
        Self { lines, state }
    }

    /// Queues a message. It never waits.
    pub fn send(&self, message: &Value) {
        self.send_json(message.to_string());
    }

    /// The same, for an object that is already one line of JSON.
    pub fn send_json(&self, mut line: String) {
        // Node's line reader also breaks at these.
        for (separator, escape) in [("\u{2028}", "\\u2028"), ("\u{2029}", "\\u2029")] {
            if line.contains(separator) {
                line = line.replace(separator, escape);
            }
        }
        line.push('\n');
        self.state
            .send_modify(|state| state.unwritten += line.len());
        // The writer ends only once it has said that there is no reader.
        let _ = self.lines.send(line);
    }

    pub async fn has_room(&self) {
        self.until(|state| state.unwritten <= BACKLOG_BYTES).await;
    }

    pub async fn flushed(&self) {
        self.until(|state| state.unwritten == 0 || state.has_no_reader)
            .await;
    }

    pub async fn lost_reader(&self) {
        self.until(|state| state.has_no_reader).await;
    }

    async fn until(&self, condition: impl FnMut(&State) -> bool) {
        // It fails only when no sender is left, and `self` holds one.
        let _ = self.state.subscribe().wait_for(condition).await;
    }
}
