//! Prices, limits and aliases of models: built-in data, which the user's own file overrides.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;
use serde_json::json;

use super::{Effort, Params, Thinking, Usage};
use crate::StartError;
use crate::env::Env;

/// The size of prompt from which a model's `long_input` price is taken to apply.
const LONG_PROMPT: u64 = 200_000;

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Catalog {
    pub alias: BTreeMap<String, String>,
    model: BTreeMap<String, Traits>,
    #[serde(skip)]
    max_tokens: Option<u32>,
}

#[derive(Debug, Clone, Copy, Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct Traits {
    input: Option<f64>,
    output: Option<f64>,
    long_input: Option<f64>,
    cache_read: Option<f64>,
    cache_write: Option<f64>,
    cache_write_1h: Option<f64>,
    context_window: Option<u64>,
    max_tokens: Option<u32>,
    thinking: Option<ThinkingStyle>,
    effort: Option<Effort>,
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum ThinkingStyle {
    /// Adaptive, and refuses to be told anything else.
    Always,
    /// Adaptive, unless told otherwise.
    Adaptive,
    /// Only with a budget of tokens, and takes no effort level.
    Budget,
}

impl Traits {
    fn over(self, below: Self) -> Self {
        // Cache prices follow the input price, so a new input price voids the old ones.
        let prices = if self.input.is_some() {
            Self::default()
        } else {
            below
        };
        Self {
            input: self.input.or(below.input),
            output: self.output.or(below.output),
            long_input: self.long_input.or(prices.long_input),
            cache_read: self.cache_read.or(prices.cache_read),
            cache_write: self.cache_write.or(prices.cache_write),
            cache_write_1h: self.cache_write_1h.or(prices.cache_write_1h),
            context_window: self.context_window.or(below.context_window),
            max_tokens: self.max_tokens.or(below.max_tokens),
            thinking: self.thinking.or(below.thinking),
            effort: self.effort.or(below.effort),
        }
    }

    fn prices_are_sound(&self) -> bool {
        let prices = [
            self.input,
            self.output,
            self.long_input,
            self.cache_read,
            self.cache_write,
            self.cache_write_1h,
        ];
        prices
            .into_iter()
            .flatten()
            .all(|price| price.is_finite() && price >= 0.0)
    }
}

impl Catalog {
    pub fn load(user_file: &Path, env: &Env) -> Result<Self, StartError> {
        let mut catalog = Self::parse(include_str!("models.toml"), Path::new("models.toml"))?;
        match std::fs::read_to_string(user_file) {
            Ok(text) => {
                let user = Self::parse(&text, user_file)?;
                catalog.alias.extend(user.alias);
                for (id, traits) in user.model {
                    let merged = traits.over(catalog.traits(&id));
                    catalog.model.insert(id, merged);
                }
            }
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => {}
            Err(error) => return Err(StartError::file(user_file, error)),
        }
        for (alias, id) in &mut catalog.alias {
            if let Some(chosen) =
                env.get(&format!("ANTHROPIC_DEFAULT_{}_MODEL", alias.to_uppercase()))
            {
                *id = chosen;
            }
        }
        catalog.max_tokens = env.number("CLAUDE_CODE_MAX_OUTPUT_TOKENS")?;
        Ok(catalog)
    }

    fn parse(text: &str, path: &Path) -> Result<Self, StartError> {
        let catalog: Self = toml::from_str(text).map_err(|error| StartError::file(path, error))?;
        match catalog
            .model
            .iter()
            .find(|(_, traits)| !traits.prices_are_sound())
        {
            Some((id, _)) => Err(StartError::file(
                path,
                format!("the prices of {id} must be 0 or more"),
            )),
            None => Ok(catalog),
        }
    }

    /// The id that an alias stands for. Any other name is an id already.
    pub fn resolve(&self, name: &str) -> String {
        // Claude Code's way to ask for the large window, which the API itself does not know.
        let name = name.trim_end_matches("[1m]");
        self.alias.get(name).map_or(name, String::as_str).to_owned()
    }

    fn traits(&self, id: &str) -> Traits {
        let undated = || {
            let (name, date) = id.rsplit_once('-')?;
            self.model
                .get(name)
                .filter(|_| date.len() == 8 && date.bytes().all(|byte| byte.is_ascii_digit()))
        };
        self.model
            .get(id)
            .or_else(undated)
            .copied()
            .unwrap_or_default()
    }

    pub fn has_price(&self, id: &str) -> bool {
        self.traits(id).input.is_some()
    }

    pub fn context_window(&self, id: &str) -> u64 {
        self.traits(id).context_window.unwrap_or(200_000)
    }

    pub fn max_tokens(&self, id: &str) -> u32 {
        self.max_tokens
            .or(self.traits(id).max_tokens)
            .unwrap_or(32_000)
    }

    /// In US dollars. A missing price is the highest known, so that no name can void a budget.
    pub fn cost(&self, id: &str, usage: &Usage) -> f64 {
        let traits = self.traits(id);
        let highest = |price: fn(&Traits) -> Option<f64>| {
            self.model.values().filter_map(price).fold(0.0, f64::max)
        };
        let long_input = traits
            .long_input
            .filter(|_| usage.prompt_tokens() > LONG_PROMPT);
        let input = long_input
            .or(traits.input)
            .unwrap_or_else(|| highest(|traits| traits.input));
        let output = traits
            .output
            .unwrap_or_else(|| highest(|traits| traits.output));
        let short_writes = usage
            .cache_creation_input_tokens
            .saturating_sub(usage.cache_creation_1h_tokens);
        let items = [
            (usage.input_tokens, input),
            (usage.output_tokens, output),
            (
                usage.cache_read_input_tokens,
                traits.cache_read.unwrap_or(input * 0.1),
            ),
            (short_writes, traits.cache_write.unwrap_or(input * 1.25)),
            (
                usage.cache_creation_1h_tokens,
                traits.cache_write_1h.unwrap_or(input * 2.0),
            ),
        ];
        items
            .into_iter()
            .map(|(tokens, price)| tokens as f64 * price)
            .sum::<f64>()
            / 1e6
    }

    /// The nearest thing to what was asked for that the model accepts.
    pub fn params(&self, id: &str, thinking: Thinking, effort: Option<Effort>) -> Params {
        const SMALLEST_BUDGET: u32 = 1024;
        let (traits, max_tokens) = (self.traits(id), self.max_tokens(id));
        let budget = |tokens: u32| {
            let tokens = tokens
                .max(SMALLEST_BUDGET)
                .min(max_tokens.saturating_sub(1));
            (tokens >= SMALLEST_BUDGET).then(|| json!({"type": "enabled", "budget_tokens": tokens}))
        };
        let thinking = match (traits.thinking, thinking) {
            (Some(ThinkingStyle::Always), _) => Some(json!({"type": "adaptive"})),
            (None, Thinking::Adaptive) | (_, Thinking::Disabled) => None,
            (Some(ThinkingStyle::Adaptive), _) => Some(json!({"type": "adaptive"})),
            (Some(ThinkingStyle::Budget), Thinking::Adaptive) => budget(u32::MAX),
            (Some(ThinkingStyle::Budget) | None, Thinking::Budget(tokens)) => budget(tokens),
        };
        let effort = effort
            .or(traits.effort)
            .filter(|_| traits.thinking != Some(ThinkingStyle::Budget));
        Params {
            model: id.to_owned(),
            max_tokens,
            thinking,
            output_config: effort.map(|effort| json!({"effort": effort})),
        }
    }
}
