//! One reply and what the user's side said to it, put into the order that the API wants.

use serde_json::{Value, json};

use crate::model::{Block, History, Role, ToolResult};

const LOST: &str = "The session ended before this call returned. It may or may not have run; check before repeating it.";

#[derive(Default)]
pub(super) struct Exchange {
    /// The reply's message id.
    pub id: Option<String>,
    /// The user's blocks that are no results.
    pub after: Vec<Value>,
    reply: Vec<Block>,
    open_calls: Vec<String>,
    results: Vec<Value>,
}

impl Exchange {
    pub fn add_reply(&mut self, block: Block) {
        if let Block::ToolUse(call) = &block {
            self.open_calls.push(call.id.clone());
        }
        self.reply.push(block);
    }

    /// A result that no open call waits for is dropped.
    pub fn answer(&mut self, result: Value) {
        let id = &result["tool_use_id"];
        if let Some(place) = self.open_calls.iter().position(|open| id == open) {
            self.open_calls.remove(place);
            self.results.push(result);
        }
    }

    /// Moves the exchange into the history. Returns the results that are still owed.
    pub fn close(&mut self, history: &mut History) -> Vec<ToolResult> {
        let mut ended = std::mem::take(self);
        let lost = ended
            .open_calls
            .iter()
            .map(|id| ToolResult::error(id, LOST));
        let mut owed: Vec<_> = lost.collect();
        if !ended.after.is_empty() {
            // The API wants results before any other block.
            ended
                .results
                .extend(owed.drain(..).map(|result| json!(result)));
        }
        if !ended.reply.iter().all(Block::is_thinking) {
            for block in &ended.reply {
                history.push(Role::Assistant, &json!(block).to_string());
            }
        }
        for block in ended.results.iter().chain(&ended.after) {
            history.push(Role::User, &block.to_string());
        }
        owed
    }

    pub fn close_and_answer(&mut self, history: &mut History) {
        for result in self.close(history) {
            history.push(Role::User, &json!(result).to_string());
        }
    }
}
