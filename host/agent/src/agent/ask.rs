//! A request to the model, with its retries and its cost.

use super::Actor;
use crate::model::{BYTES_PER_TOKEN, ModelError, Params, Purpose, Reply, Request};
use crate::{EventKind, lock};

/// After this many retries of an overloaded model, the fallback model takes the request.
const RETRIES_BEFORE_FALLBACK: u32 = 2;

impl Actor {
    /// Dropping the future abandons the request.
    pub async fn ask(&self, request: Request<'_>, mut params: Params) -> Result<Reply, ModelError> {
        let core = &self.core;
        let mut attempt = 0;
        loop {
            let error = match self.attempt(request, &params).await {
                Ok(reply) => return Ok(self.charge(request, &params.model, reply).await),
                Err(error) => error,
            };
            attempt += 1;
            let max_retries = core.limits.max_retries;
            let Some(delay) = error
                .retry_delay(attempt)
                .filter(|_| attempt <= max_retries)
            else {
                return Err(error);
            };
            if let Some(fallback) = core
                .fallback_model
                .as_ref()
                .filter(|model| **model != params.model)
                && error.is_overload()
                && attempt > RETRIES_BEFORE_FALLBACK
            {
                self.notice(format!(
                    "{} is overloaded, so {fallback} takes this request",
                    params.model
                ))
                .await;
                params = core.catalog.params(fallback, core.thinking, self.effort);
            }
            self.emit(EventKind::Retry {
                attempt,
                max_retries,
                delay,
                error,
            })
            .await;
            tokio::time::sleep(delay).await;
        }
    }

    async fn attempt(&self, request: Request<'_>, params: &Params) -> Result<Reply, ModelError> {
        let forwards = self.core.stream_events && matches!(request.purpose, Purpose::Turn { .. });
        let mut stream = self.core.model.open(request, params).await?;
        while let Some(event) = stream.next().await? {
            if forwards && event["type"] != "ping" {
                self.emit(EventKind::Stream(event)).await;
            }
        }
        stream.finish()
    }

    async fn charge(&self, request: Request<'_>, model: &str, mut reply: Reply) -> Reply {
        // A server that counts nothing must void neither the budget nor compaction.
        if reply.usage.total_tokens() == 0 {
            reply.usage.input_tokens = request.estimated_tokens();
            reply.usage.output_tokens =
                serde_json::json!(reply.content).to_string().len() as u64 / BYTES_PER_TOKEN;
        }
        let is_first_use = {
            let mut costs = lock(&self.core.costs);
            let is_first_use = !costs.by_model.contains_key(model);
            costs.charge(&self.core.catalog, model, &reply.usage);
            is_first_use
        };
        if is_first_use && !self.core.catalog.has_price(model) {
            let file = self.core.models_file.display();
            self.notice(format!("{model} has no known price, so it counts as the dearest model; give its price in {file}")).await;
        }
        reply
    }
}
