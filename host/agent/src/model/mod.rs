//! The model: the Messages API, or a script in its place.

mod api;
mod catalog;
mod effort;
mod error;
mod reply;
mod request;
mod script;
mod stream;

use std::sync::Mutex;
use std::time::Duration;

use futures::StreamExt;
use futures::stream::BoxStream;
use serde_json::Value;

pub(crate) use api::Api;
pub(crate) use catalog::Catalog;
pub use effort::{Effort, Thinking};
pub use error::{ApiError, ModelError};
pub use reply::{Block, Reply, StopReason, ToolResult, ToolUse, Usage};
pub(crate) use request::{BYTES_PER_TOKEN, History, Offer, Params, Prefix, Purpose, Request, Role};
pub use script::{Script, ScriptError};

use crate::lock;

/// The `data` of each server-sent event.
type EventData = BoxStream<'static, Result<String, ModelError>>;

pub(crate) enum Model {
    Api(Api),
    Scripted(Mutex<Script>),
}

impl Model {
    pub fn is_scripted(&self) -> bool {
        matches!(self, Self::Scripted(_))
    }

    /// Makes one attempt at a request.
    pub async fn open(
        &self,
        request: Request<'_>,
        params: &Params,
    ) -> Result<ReplyStream, ModelError> {
        let events = match self {
            Self::Api(api) => api.open(request.body(params)).await?,
            Self::Scripted(script) => lock(script).play(&params.model, request.purpose)?,
        };
        Ok(ReplyStream {
            events,
            assembler: stream::Assembler::default(),
        })
    }
}

/// A reply that is on its way.
pub(crate) struct ReplyStream {
    events: EventData,
    assembler: stream::Assembler,
}

impl ReplyStream {
    /// The API's next event.
    pub async fn next(&mut self) -> Result<Option<Value>, ModelError> {
        if self.assembler.is_complete() {
            // Only a body that was read to its end leaves the connection fit for the next request.
            let _ = tokio::time::timeout(Duration::from_millis(200), self.events.next()).await;
            return Ok(None);
        }
        let data = self.events.next().await.transpose()?;
        data.map(|data| self.assembler.push(&data)).transpose()
    }

    pub fn finish(self) -> Result<Reply, ModelError> {
        self.assembler.finish()
    }
}
