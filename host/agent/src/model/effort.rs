//! How hard a model is asked to think.

use std::str::FromStr;

use serde::{Deserialize, Serialize};
use serde_json::Value;

/// How many tokens the model should be willing to spend on a reply.
///
/// Parses from a level's name or from an integer. The API takes only levels, so an integer is read
/// as a percentage: up to 25 is low, to 50 medium, to 75 high, to 99 xhigh, and from 100 max.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase", try_from = "Value")]
pub enum Effort {
    /// The quickest and cheapest.
    Low,
    /// The default of recent models.
    Medium,
    /// For hard problems.
    High,
    /// Between high and max.
    Xhigh,
    /// No restraint.
    Max,
}

impl FromStr for Effort {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match (text, text.parse::<u64>()) {
            ("low", _) | (_, Ok(..=25)) => Ok(Self::Low),
            ("medium", _) | (_, Ok(26..=50)) => Ok(Self::Medium),
            ("high", _) | (_, Ok(51..=75)) => Ok(Self::High),
            ("xhigh", _) | (_, Ok(76..=99)) => Ok(Self::Xhigh),
            ("max", _) | (_, Ok(100..)) => Ok(Self::Max),
            _ => Err(format!(
                "{text:?} is no effort; use low, medium, high, xhigh, max or an integer"
            )),
        }
    }
}

impl TryFrom<Value> for Effort {
    type Error = String;

    fn try_from(value: Value) -> Result<Self, String> {
        value
            .as_str()
            .map_or_else(|| value.to_string().parse(), str::parse)
    }
}

/// Whether the model thinks before it answers. A model that cannot comply does what it can.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Thinking {
    /// The model decides how much.
    #[default]
    Adaptive,
    /// Up to this many tokens.
    Budget(u32),
    /// Not at all.
    Disabled,
}
