//! What a session has spent.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::model::{Catalog, Usage};

/// Running totals for a session: its subagents, summaries and earlier runs included.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Costs {
    /// The estimated cost, in US dollars.
    #[serde(rename = "totalCostUSD")]
    pub total_usd: f64,
    /// The same by model id.
    #[serde(rename = "modelUsage")]
    pub by_model: BTreeMap<String, ModelCost>,
}

/// One model's share. It serialises as an entry of the Agent SDKs' `modelUsage`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct ModelCost {
    /// Input that was neither read from the cache nor written to it.
    pub input_tokens: u64,
    /// Output, thinking included.
    pub output_tokens: u64,
    /// Input read from the cache.
    pub cache_read_input_tokens: u64,
    /// Input written to the cache.
    pub cache_creation_input_tokens: u64,
    /// Searches by the server. Tenter offers none, but a resumed session may bring some.
    pub web_search_requests: u64,
    /// The estimated cost, in US dollars.
    #[serde(rename = "costUSD")]
    pub cost_usd: f64,
    /// The model's context window, in tokens.
    pub context_window: u64,
    /// The longest reply that is asked of it, in tokens.
    pub max_output_tokens: u32,
}

impl Costs {
    pub(crate) fn charge(&mut self, catalog: &Catalog, model: &str, usage: &Usage) {
        let cost = catalog.cost(model, usage);
        self.total_usd += cost;
        let share = self.by_model.entry(model.to_owned()).or_default();
        share.cost_usd += cost;
        share.context_window = catalog.context_window(model);
        share.max_output_tokens = catalog.max_tokens(model);
        for (sum, count) in [
            (&mut share.input_tokens, usage.input_tokens),
            (&mut share.output_tokens, usage.output_tokens),
            (
                &mut share.cache_read_input_tokens,
                usage.cache_read_input_tokens,
            ),
            (
                &mut share.cache_creation_input_tokens,
                usage.cache_creation_input_tokens,
            ),
        ] {
            *sum = sum.saturating_add(count);
        }
    }
}
