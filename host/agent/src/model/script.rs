//! A model that plays its replies from a script. `docs/scripted-model.md` gives the format.

use std::collections::VecDeque;
use std::path::Path;
use std::time::Duration;

use futures::StreamExt;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::{ApiError, EventData, ModelError, Purpose};

/// The replies of a scripted model. Tools, plugins and permissions stay real.
#[derive(Debug, Clone, Default)]
pub struct Script {
    turns: VecDeque<Turn>,
    routes: Vec<(String, VecDeque<Turn>)>,
    asides: VecDeque<Turn>,
}

/// What is wrong with a script.
#[derive(Debug, thiserror::Error)]
#[error("{place}: {problem}")]
pub struct ScriptError {
    place: String,
    problem: String,
}

type Turn = Vec<Step>;

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(
    deny_unknown_fields,
    expecting = r#"a block such as {"text": "hello"}"#
)]
struct Step {
    text: Option<String>,
    thinking: Option<String>,
    tool: Option<String>,
    input: Option<Map<String, Value>>,
    id: Option<String>,
    status: Option<u16>,
    message: Option<String>,
    stop_reason: Option<String>,
    usage: Option<Map<String, Value>>,
    delay_ms: Option<u64>,
}

#[derive(Default, Deserialize)]
#[serde(
    default,
    deny_unknown_fields,
    expecting = "a list of turns, or an object with `turns` and `routes`"
)]
struct Sections {
    turns: Value,
    routes: Map<String, Value>,
    asides: Value,
}

fn error(place: impl ToString, problem: impl ToString) -> ScriptError {
    ScriptError {
        place: place.to_string(),
        problem: problem.to_string(),
    }
}

impl Script {
    /// Reads a script from a JSON file.
    pub fn load(path: &Path) -> Result<Self, ScriptError> {
        let place = format!("the script {}", path.display());
        let text = std::fs::read_to_string(path).map_err(|cause| error(&place, cause))?;
        let json = serde_json::from_str(text.trim_start_matches('\u{feff}'))
            .map_err(|cause| error(&place, format!("not valid JSON: {cause}")))?;
        Self::from_json(json).map_err(|cause| error(&place, cause))
    }

    /// Makes a script of a list of turns, or of an object with `turns`, `routes` and `asides`.
    pub fn from_json(json: Value) -> Result<Self, ScriptError> {
        let sections = match json {
            Value::Array(_) => Sections {
                turns: json,
                ..Sections::default()
            },
            _ => Sections::deserialize(json).map_err(|cause| error("at the top", cause))?,
        };
        let routes = sections.routes.into_iter().map(|(marker, turns)| {
            let turns = read_turns(&format!("route {marker:?}, turn"), turns)?;
            Ok((marker, turns))
        });
        Ok(Self {
            turns: read_turns("turn", sections.turns)?,
            routes: routes.collect::<Result<_, _>>()?,
            asides: read_turns("aside", sections.asides)?,
        })
    }

    /// Uses up the next turn, and plays it as the API would stream it.
    pub(super) fn play(
        &mut self,
        model: &str,
        purpose: Purpose<'_>,
    ) -> Result<EventData, ModelError> {
        let queue = match purpose {
            Purpose::Aside => &mut self.asides,
            Purpose::Turn { first_prompt } => {
                let route = self
                    .routes
                    .iter_mut()
                    .find(|(marker, _)| first_prompt.contains(marker.as_str()));
                route.map_or(&mut self.turns, |(_, turns)| turns)
            }
        };
        let turn = queue.pop_front().unwrap_or_else(|| {
            vec![Step {
                text: Some("done".into()),
                ..Step::default()
            }]
        });
        if let Some(step) = turn.iter().find(|step| step.status.is_some()) {
            let message = step.message.as_deref().unwrap_or("scripted error");
            let error = ApiError::new(
                step.status,
                &json!({"type": "api_error", "message": message}),
            );
            return Err(ModelError::Api(ApiError {
                retry_after: Some(Duration::ZERO),
                ..error
            }));
        }
        let delay = turn
            .iter()
            .find_map(|step| step.delay_ms)
            .map(Duration::from_millis);
        let events = events(model, &turn);
        let delayed = futures::stream::once(async move {
            if let Some(delay) = delay {
                tokio::time::sleep(delay).await;
            }
            futures::stream::iter(events)
        });
        Ok(delayed.flatten().map(|event| Ok(event.to_string())).boxed())
    }
}

fn read_turns(label: &str, turns: Value) -> Result<VecDeque<Turn>, ScriptError> {
    let turns: Option<Vec<Value>> =
        serde_json::from_value(turns).map_err(|cause| error(format!("the {label} list"), cause))?;
    let read = |(index, turn): (usize, Value)| {
        let place = format!("{label} {}", index + 1);
        let turn = if turn.is_array() { turn } else { json!([turn]) };
        let turn: Turn = serde_json::from_value(turn).map_err(|cause| error(&place, cause))?;
        let is_clear = |step: &Step| {
            let kinds = [
                step.text.is_some(),
                step.thinking.is_some(),
                step.tool.is_some(),
                step.status.is_some(),
            ];
            kinds.into_iter().filter(|kind| *kind).count() == 1
        };
        if !turn.iter().all(is_clear) {
            let mend = "give each block exactly one of `text`, `thinking`, `tool` and `status`; several blocks go in a list";
            return Err(error(place, mend));
        }
        let mut usage = turn.iter().flat_map(|step| &step.usage).flatten();
        let is_count = |value: &Value| value.is_u64() || value.is_null();
        if let Some((key, value)) =
            usage.find(|(key, value)| key.ends_with("_tokens") && !is_count(value))
        {
            return Err(error(
                place,
                format!("`{key}` must be a whole number, not {value}"),
            ));
        }
        Ok(turn)
    };
    turns
        .unwrap_or_default()
        .into_iter()
        .enumerate()
        .map(read)
        .collect()
}

fn events(model: &str, turn: &Turn) -> Vec<Value> {
    let new_id = |kind: &str| format!("{kind}_scripted{:016x}", fastrand::u64(..));
    let usage = turn.iter().find_map(|step| step.usage.clone());
    let usage = usage.map_or_else(
        || json!({"input_tokens": 10, "output_tokens": 5}),
        Value::Object,
    );
    let mut events = vec![json!({"type": "message_start", "message": {
        "id": new_id("msg"), "type": "message", "role": "assistant", "model": model,
        "content": [], "stop_reason": null, "stop_sequence": null, "usage": usage,
    }})];
    for (index, step) in turn.iter().enumerate() {
        let (block, delta) = if let Some(name) = &step.tool {
            let id = step.id.clone().unwrap_or_else(|| new_id("toolu"));
            let input = Value::Object(step.input.clone().unwrap_or_default()).to_string();
            (
                json!({"type": "tool_use", "id": id, "name": name, "input": {}}),
                json!({"type": "input_json_delta", "partial_json": input}),
            )
        } else if let Some(thinking) = &step.thinking {
            (
                json!({"type": "thinking", "thinking": "", "signature": "scripted"}),
                json!({"type": "thinking_delta", "thinking": thinking}),
            )
        } else {
            (
                json!({"type": "text", "text": ""}),
                json!({"type": "text_delta", "text": step.text}),
            )
        };
        events.push(json!({"type": "content_block_start", "index": index, "content_block": block}));
        events.push(json!({"type": "content_block_delta", "index": index, "delta": delta}));
        events.push(json!({"type": "content_block_stop", "index": index}));
    }
    let usual = if turn.iter().any(|step| step.tool.is_some()) {
        "tool_use"
    } else {
        "end_turn"
    };
    let stop_reason = turn
        .iter()
        .find_map(|step| step.stop_reason.as_deref())
        .unwrap_or(usual);
    events.push(json!({"type": "message_delta", "delta": {"stop_reason": stop_reason, "stop_sequence": null}, "usage": usage}));
    events.push(json!({"type": "message_stop"}));
    events
}
