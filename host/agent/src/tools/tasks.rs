//! Work that goes on in the background.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use tokio::sync::watch;

use super::CancellationToken;
use crate::lock;

/// The background tasks that one agent started. Dropping this stops them.
#[derive(Default)]
pub struct Tasks(Arc<Register>);

#[derive(Default)]
struct Register {
    running: Mutex<BTreeMap<String, CancellationToken>>,
    reports: Mutex<Vec<String>>,
    ended: watch::Sender<Vec<String>>,
}

/// A task's entry in [`Tasks`], which lasts as long as this does.
pub struct Registration {
    id: String,
    stop: CancellationToken,
    register: Arc<Register>,
}

impl Tasks {
    /// Lets `TaskStop` fire `stop` under the name `id`.
    pub fn register(&self, id: &str, stop: CancellationToken) -> Registration {
        lock(&self.0.running).insert(id.to_owned(), stop.clone());
        Registration {
            id: id.to_owned(),
            stop,
            register: Arc::clone(&self.0),
        }
    }

    /// Stops a task, and says whether it was running.
    pub fn stop(&self, id: &str) -> bool {
        lock(&self.0.running)
            .remove(id)
            .map(|stop| stop.cancel())
            .is_some()
    }

    /// Stops every task.
    pub fn stop_all(&self) {
        lock(&self.0.running)
            .values()
            .for_each(CancellationToken::cancel);
    }

    /// Every report so far, for a person to follow.
    pub(crate) fn ended(&self) -> watch::Receiver<Vec<String>> {
        self.0.ended.subscribe()
    }

    /// What the model should be told of commands that have ended since it was last told.
    pub fn take_reports(&self) -> Vec<String> {
        std::mem::take(&mut lock(&self.0.reports))
    }
}

impl Drop for Tasks {
    fn drop(&mut self) {
        self.stop_all();
    }
}

impl Registration {
    pub(super) async fn stopped(&self) {
        self.stop.cancelled().await;
    }

    pub(super) fn report(&self, text: String) {
        self.register
            .ended
            .send_modify(|ended| ended.push(text.clone()));
        lock(&self.register.reports).push(text);
    }
}

impl Drop for Registration {
    fn drop(&mut self) {
        lock(&self.register.running).remove(&self.id);
    }
}
