//! Puts a reply together from the API's stream of events.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Map, Value};

use super::{Block, ModelError, Reply, StopReason};

/// Far above the longest reply of any model; it stops a broken server from filling memory.
const MAX_REPLY_BYTES: usize = 64 << 20;

#[derive(Default)]
pub(super) struct Assembler {
    reply: Reply,
    blocks: BTreeMap<u64, OpenBlock>,
    bytes: usize,
    complete: bool,
}

struct OpenBlock {
    fields: Map<String, Value>,
    partial_json: String,
}

impl Assembler {
    /// Takes in one event, and gives it back parsed. Unknown kinds of event change nothing.
    pub fn push(&mut self, data: &str) -> Result<Value, ModelError> {
        self.bytes += data.len();
        if self.bytes > MAX_REPLY_BYTES {
            return Err(ModelError::Protocol(
                "the reply is longer than 64 MiB".into(),
            ));
        }
        let event: Value = serde_json::from_str(data)
            .map_err(|error| ModelError::Protocol(format!("an event is not JSON: {error}")))?;
        let index = event["index"].as_u64().unwrap_or_default();
        match event["type"].as_str().unwrap_or_default() {
            "message_start" => {
                let message = &event["message"];
                self.reply.id = message["id"].as_str().unwrap_or_default().to_owned();
                self.reply.model = message["model"].as_str().unwrap_or_default().to_owned();
                self.reply.usage.update(&message["usage"]);
            }
            "content_block_start" => {
                let fields = event["content_block"].as_object().cloned();
                let fields =
                    fields.ok_or_else(|| ModelError::Protocol("a block is no object".into()))?;
                self.blocks.insert(
                    index,
                    OpenBlock {
                        fields,
                        partial_json: String::new(),
                    },
                );
            }
            "content_block_delta" => match self.blocks.get_mut(&index) {
                Some(block) => block.apply(&event["delta"]),
                None => return Err(ModelError::Protocol(format!("block {index} never started"))),
            },
            "message_delta" => {
                let delta = &event["delta"];
                if let Ok(reason) = StopReason::deserialize(&delta["stop_reason"]) {
                    self.reply.stop_reason = reason;
                }
                self.reply.stop_details =
                    delta.get("stop_details").filter(|d| !d.is_null()).cloned();
                self.reply.usage.update(&event["usage"]);
            }
            "message_stop" => self.complete = true,
            "error" => return Err(ModelError::in_stream(&event["error"])),
            _ => {}
        }
        Ok(event)
    }

    /// Whether the last event has arrived.
    pub fn is_complete(&self) -> bool {
        self.complete
    }

    pub fn finish(self) -> Result<Reply, ModelError> {
        if !self.complete {
            return Err(ModelError::Connection(
                "the stream ended in the middle of a reply".into(),
            ));
        }
        let mut reply = self.reply;
        let cut_off = reply.stop_reason.is_cut_off();
        let count = self.blocks.len();
        for (position, open) in self.blocks.into_values().enumerate() {
            let was_cut = cut_off && position + 1 == count;
            let (block, input_is_whole) = open.close();
            match &block {
                Block::ToolUse(call) if was_cut || !input_is_whole => {
                    reply.unfinished_calls.push(call.id.clone())
                }
                // Without its signature the API would not take the block back.
                Block::Thinking { signature, .. } if was_cut && signature.is_empty() => continue,
                Block::Other(other) if other["type"] == "tool_use" => {
                    return Err(ModelError::Protocol(
                        "a tool call lacks its id or its name".into(),
                    ));
                }
                _ if block.is_blank() => continue,
                _ => {}
            }
            reply.content.push(block);
        }
        Ok(reply)
    }
}

impl OpenBlock {
    fn apply(&mut self, delta: &Value) {
        let piece = |field: &str| delta[field].as_str().unwrap_or_default();
        match piece("type") {
            "text_delta" => self.append("text", piece("text")),
            "thinking_delta" => self.append("thinking", piece("thinking")),
            "input_json_delta" => self.partial_json.push_str(piece("partial_json")),
            "signature_delta" => drop(
                self.fields
                    .insert("signature".into(), piece("signature").into()),
            ),
            "citations_delta" => match self.fields.entry("citations").or_insert(Value::Null) {
                Value::Array(citations) => citations.push(delta["citation"].clone()),
                other => *other = Value::Array(vec![delta["citation"].clone()]),
            },
            _ => {}
        }
    }

    fn append(&mut self, field: &str, piece: &str) {
        match self.fields.get_mut(field) {
            Some(Value::String(text)) => text.push_str(piece),
            _ => drop(self.fields.insert(field.to_owned(), piece.into())),
        }
    }

    /// The block, and whether its input, if it has one, could be read.
    fn close(mut self) -> (Block, bool) {
        let mut input_is_whole = true;
        if !self.partial_json.trim().is_empty() {
            let input = serde_json::from_str(&self.partial_json);
            input_is_whole = input.is_ok();
            self.fields
                .insert("input".into(), Value::Object(input.unwrap_or_default()));
        }
        let fields = Value::Object(self.fields);
        (
            Block::deserialize(&fields).unwrap_or(Block::Other(fields)),
            input_is_whole,
        )
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn assemble(block: Value, deltas: Vec<Value>, stop_reason: &str) -> Reply {
        let usage = json!({"input_tokens": 7, "output_tokens": 1, "cache_read_input_tokens": null});
        let mut events = vec![
            json!({"type": "message_start", "message": {"id": "m", "usage": usage}}),
            json!({"type": "not_invented_yet"}),
            json!({"type": "content_block_start", "index": 0, "content_block": block}),
        ];
        events.extend(
            deltas
                .into_iter()
                .map(|delta| json!({"type": "content_block_delta", "index": 0, "delta": delta})),
        );
        events.push(json!({"type": "message_delta", "delta": {"stop_reason": stop_reason}, "usage": {"output_tokens": 9}}));
        events.push(json!({"type": "message_stop"}));
        let mut assembler = Assembler::default();
        for event in events {
            assembler.push(&event.to_string()).unwrap();
        }
        assembler.finish().unwrap()
    }

    fn call_in_pieces(pieces: &[String], stop_reason: &str) -> Reply {
        let block = json!({"type": "tool_use", "id": "t", "name": "Bash", "input": {}});
        let deltas = pieces
            .iter()
            .map(|piece| json!({"type": "input_json_delta", "partial_json": piece}));
        assemble(block, deltas.collect(), stop_reason)
    }

    #[test]
    fn tool_input_survives_a_split_at_any_place() {
        let input = json!({"command": "echo \"안녕\" \\ \n", "list": [1, {"a": null}]});
        let characters: Vec<char> = input.to_string().chars().collect();
        let mut random = fastrand::Rng::with_seed(7);
        for _ in 0..200 {
            let mut pieces = vec![String::new()];
            for character in &characters {
                if random.u8(..4) == 0 {
                    pieces.push(String::new());
                }
                pieces.last_mut().unwrap().push(*character);
            }
            let reply = call_in_pieces(&pieces, "tool_use");
            assert_eq!(reply.tool_uses().next().unwrap().input, input);
            assert!(reply.unfinished_calls.is_empty());
        }
    }

    #[test]
    fn a_call_that_was_cut_off_is_marked_even_if_its_json_parses() {
        assert_eq!(
            call_in_pieces(&["{\"a\":".into()], "tool_use").unfinished_calls,
            ["t"]
        );
        assert_eq!(
            call_in_pieces(&["{}".into()], "max_tokens").unfinished_calls,
            ["t"]
        );
        assert!(call_in_pieces(&[], "tool_use").unfinished_calls.is_empty());
    }

    #[test]
    fn counts_replace_and_never_add() {
        let usage = call_in_pieces(&[], "tool_use").usage;
        assert_eq!((usage.input_tokens, usage.output_tokens), (7, 9));
    }

    #[test]
    fn unknown_blocks_fields_and_stop_reasons_are_kept() {
        for block in [
            json!({"type": "hologram", "data": [1]}),
            json!({"type": "tool_use", "id": "t", "name": "n", "input": {}, "caller": {"type": "direct"}}),
        ] {
            let reply = assemble(block.clone(), vec![], "nap");
            assert_eq!(
                serde_json::to_value(&reply.content).unwrap(),
                json!([block])
            );
            assert_eq!(reply.stop_reason, StopReason::Other("nap".into()));
        }
    }
}
