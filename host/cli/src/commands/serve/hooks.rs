//! Hook events over HTTP. Agents take an HTTP error for a pass, so every refusal is a 200 that denies.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::time::Duration;

use axum::body::Body;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use futures::{FutureExt, StreamExt};
use tenter_dialects::{Hints, MAX_PAYLOAD_BYTES, Reply, Request};
use tenter_hook::{SessionRecord, deadline_for};
use tokio::sync::{Semaphore, SemaphorePermit};
use tokio::time::timeout;

use super::projects::Projects;

/// Every request may hold this much, which is enough to tell its agent and its event.
const HEAD_BYTES: usize = 64 << 10;
/// What all requests together may hold beyond that.
const SHARED_BYTES: usize = 4 * MAX_PAYLOAD_BYTES;
const READ_TIME: Duration = Duration::from_secs(10);
const OVERLOADED: &str = "its server is overloaded or shutting down; try again";

pub struct Hooks {
    projects: Projects,
    requests: Arc<Semaphore>,
    bytes: Semaphore,
}

/// As much of a body as there was room for.
#[derive(Default)]
struct Payload<'a> {
    bytes: Vec<u8>,
    room: Vec<SemaphorePermit<'a>>,
    crowded_out: bool,
}

impl Hooks {
    /// Each event takes one of `requests`.
    pub fn new(projects: Projects, requests: Arc<Semaphore>) -> Hooks {
        Hooks {
            projects,
            requests,
            bytes: Semaphore::new(SHARED_BYTES),
        }
    }

    pub async fn handle(&self, body: Body) -> Response {
        let permit = self.requests.try_acquire();
        let mut payload = Payload {
            crowded_out: permit.is_err(),
            ..Payload::default()
        };
        // A body that stalls or breaks off is torn, and is refused as that.
        let _ = timeout(READ_TIME, self.read(body, &mut payload)).await;
        let request = Request::read(&payload.bytes, &Hints::default());
        let reply = if payload.crowded_out {
            request.refuse(OVERLOADED)
        } else {
            let deadline = deadline_for(&request);
            match timeout(
                deadline,
                AssertUnwindSafe(self.judge(&request)).catch_unwind(),
            )
            .await
            {
                Ok(Ok(reply)) => reply,
                Ok(Err(_)) => request.refuse("it crashed"),
                Err(_) => request.refuse(&format!(
                    "it passed its deadline of {} s",
                    deadline.as_secs()
                )),
            }
        };
        if reply.body.is_empty() {
            return ().into_response();
        }
        (
            [(CONTENT_TYPE, "application/json")],
            serde_json::Value::Object(reply.body).to_string(),
        )
            .into_response()
    }

    /// Reads to the end even of a body that is not kept: a client that cannot finish writing sees
    /// an error instead of the answer.
    async fn read<'a>(&'a self, body: Body, payload: &mut Payload<'a>) {
        let mut chunks = body.into_data_stream();
        while let Some(Ok(chunk)) = chunks.next().await {
            let held = payload.bytes.len();
            if held < HEAD_BYTES {
                payload.bytes.extend_from_slice(&chunk);
            } else if held <= MAX_PAYLOAD_BYTES && !payload.crowded_out {
                match self
                    .bytes
                    .try_acquire_many(u32::try_from(chunk.len()).unwrap_or(u32::MAX))
                {
                    Ok(room) => {
                        payload.room.push(room);
                        payload.bytes.extend_from_slice(&chunk);
                    }
                    Err(_) => payload.crowded_out = true,
                }
            }
        }
    }

    async fn judge(&self, request: &Request) -> Reply {
        if request.is_foreign() {
            return Reply::default();
        }
        let mut record = SessionRecord::of(request, self.projects.folders());
        let root = record.project(request, || self.projects.find(request.cwd()));
        match self.projects.open(&root).await {
            Ok(project) => project.judge.answer(request, &record, root).await,
            Err(error) => request.refuse(&format!("{error:#}")),
        }
    }
}
