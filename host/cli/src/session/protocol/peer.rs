//! The program at the other end of the control channel.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard};

use serde_json::{Value, json};
use tenter_agent::{Handle, Uuid};
use tenter_runtime::support;
use tokio::sync::{mpsc, oneshot};

use super::output::Output;

const GONE: &str = "the program has closed the control channel, so it cannot answer";

/// A response, or the text of an error.
pub type Reply = Result<Value, String>;

/// Something that a callback wants done with the session.
pub type Errand = Box<dyn FnOnce(&Handle) + Send>;

/// The unanswered requests by id; `None` once no answer can come.
type Waiting = Option<HashMap<String, oneshot::Sender<Reply>>>;

pub struct Peer {
    pub output: Output,
    waiting: Mutex<Waiting>,
    errands: mpsc::UnboundedSender<Errand>,
}

impl Peer {
    /// Whoever writes the session's events must also run the errands.
    pub fn new(output: Output) -> (Arc<Self>, mpsc::UnboundedReceiver<Errand>) {
        let (errands, queue) = mpsc::unbounded_channel();
        let waiting = Mutex::new(Some(HashMap::new()));
        (
            Arc::new(Self {
                output,
                waiting,
                errands,
            }),
            queue,
        )
    }

    /// Sends a request and waits for its answer. Dropping the future withdraws the request.
    pub async fn ask(&self, request: Value) -> Reply {
        let (id, (sender, answer)) = (Uuid::new_v4().to_string(), oneshot::channel());
        self.waiting()
            .as_mut()
            .ok_or(GONE)?
            .insert(id.clone(), sender);
        let _withdrawal = Withdrawal {
            peer: self,
            id: &id,
        };
        self.output
            .send(&json!({"type": "control_request", "request_id": id, "request": request}));
        answer.await.map_err(|_| GONE)?
    }

    /// Runs `errand` once the events so far are out. So a request that follows it reaches the
    /// program after the message that holds the call in question.
    pub async fn with_session<T: Send + 'static>(
        &self,
        errand: impl FnOnce(&Handle) -> T + Send + 'static,
    ) -> Result<T, String> {
        let (sender, outcome) = oneshot::channel();
        let errand: Errand = Box::new(move |handle| drop(sender.send(errand(handle))));
        self.errands.send(errand).map_err(|_| GONE)?;
        Ok(outcome.await.map_err(|_| GONE)?)
    }

    /// Answers a request of the program's.
    pub fn answer(&self, id: &Value, reply: Reply) {
        let response = match reply {
            Ok(response) => json!({"subtype": "success", "request_id": id, "response": response}),
            Err(error) => json!({"subtype": "error", "request_id": id, "error": error}),
        };
        self.output
            .send(&json!({"type": "control_response", "response": response}));
    }

    /// Hands an answer to whoever asked. One that crossed its request's withdrawal is dropped.
    pub fn deliver(&self, id: &str, reply: Reply) {
        if let Some(asker) = self.take(id) {
            let _ = asker.send(reply);
        }
    }

    /// Fails every open request, and every later one.
    pub fn hang_up(&self) {
        self.waiting().take();
    }

    fn take(&self, id: &str) -> Option<oneshot::Sender<Reply>> {
        self.waiting().as_mut()?.remove(id)
    }

    fn waiting(&self) -> MutexGuard<'_, Waiting> {
        support::lock(&self.waiting)
    }
}

struct Withdrawal<'a> {
    peer: &'a Peer,
    id: &'a str,
}

impl Drop for Withdrawal<'_> {
    fn drop(&mut self) {
        if self.peer.take(self.id).is_some() {
            self.peer
                .output
                .send(&json!({"type": "control_cancel_request", "request_id": self.id}));
        }
    }
}
