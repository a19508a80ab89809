//! The program's hook callbacks, as handlers in the plugins' chain.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, ensure};
use serde::Deserialize;
use serde_json::{Value, json};
use tenter_agent::Handle;
use tenter_agent::hooks::Matcher;
use tenter_agent::tools::BoxFuture;
use tenter_dialects::outbound;
use tenter_policy::{Answer, Event};
use tenter_runtime::Handler;

use super::peer::Peer;
use crate::ui;

/// The default that the SDKs document.
const TIMEOUT_SECONDS: f64 = 60.0;

/// Groups of callbacks, by the name of their event.
pub type Table = BTreeMap<String, Vec<Group>>;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Group {
    matcher: Option<String>,
    hook_callback_ids: Vec<String>,
    timeout: Option<f64>,
    on_failure: Option<OnFailure>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum OnFailure {
    Block,
    Continue,
}

struct Callback {
    id: String,
    name: String,
    event: String,
    matcher: Matcher,
    timeout: Duration,
    on_failure: Option<OnFailure>,
    peer: Arc<Peer>,
}

/// A handler for each callback. One that could never be called is an error, since it may be a guard.
pub fn handlers(table: Table, peer: &Arc<Peer>) -> anyhow::Result<Vec<Arc<dyn Handler>>> {
    let mut handlers: Vec<Arc<dyn Handler>> = Vec::new();
    for (event, groups) in &table {
        for group in groups {
            ensure!(
                outbound::EVENTS.contains(&event.as_str()),
                "Tenter has no {event} hook; it has {}",
                outbound::EVENTS.join(", ")
            );
            let matcher = Matcher::new(group.matcher.as_deref().unwrap_or_default())
                .map_err(anyhow::Error::msg)?;
            let timeout = Duration::try_from_secs_f64(group.timeout.unwrap_or(TIMEOUT_SECONDS))
                .with_context(|| {
                    format!("the timeout of a {event} hook must be a number of seconds")
                })?;
            for id in &group.hook_callback_ids {
                handlers.push(Arc::new(Callback {
                    id: id.clone(),
                    name: format!("callback {id}"),
                    event: event.clone(),
                    matcher: matcher.clone(),
                    timeout,
                    on_failure: group.on_failure,
                    peer: Arc::clone(peer),
                }));
            }
        }
    }
    Ok(handlers)
}

impl Callback {
    async fn call(&self, event: &Event) -> Result<Answer, String> {
        let whereabouts =
            |session: &Handle| (session.transcript().to_owned(), session.permission_mode());
        let (transcript, mode) = self.peer.with_session(whereabouts).await?;
        let request = json!({
            "subtype": "hook_callback",
            "callback_id": self.id,
            "tool_use_id": event.call().map(|call| &call.id),
            "input": outbound::payload(event, &transcript.to_string_lossy(), mode.as_str()),
        });
        let late = |_| {
            format!(
                "it gave no answer within {:?}; raise its `timeout`",
                self.timeout
            )
        };
        let output = tokio::time::timeout(self.timeout, self.peer.ask(request))
            .await
            .map_err(late)??;
        if output == Value::Null && self.on_failure != Some(OnFailure::Block) {
            return Ok(Answer::default());
        }
        if output["continue"] == false && event.call().is_some() {
            self.peer.with_session(Handle::interrupt).await?;
        }
        outbound::answer(event, &output)
    }
}

impl Handler for Callback {
    fn name(&self) -> &str {
        &self.name
    }

    fn handles(&self, event: &Event) -> bool {
        self.event == outbound::event_name(event) && self.matcher.matches(event)
    }

    fn judge<'a>(&'a self, event: &'a Event) -> BoxFuture<'a, Result<Answer, String>> {
        Box::pin(async move {
            match self.call(event).await {
                Err(problem) if self.on_failure == Some(OnFailure::Continue) => {
                    ui::note(&format!(
                        "{} failed, and is passed over: {problem}",
                        self.name
                    ));
                    Ok(Answer::default())
                }
                answer => answer,
            }
        })
    }

    /// It may be there to hide something.
    fn hides_output(&self) -> bool {
        true
    }
}
