//! Replaces a long conversation by the model's summary of it.

use serde_json::Value;
use tenter_policy::text;

use super::Agent;
use crate::model::{History, ModelError, Prefix, Purpose, Request};
use crate::{Ending, EventKind, lock};

impl Agent {
    /// Compacts the conversation if its window is nearly full.
    pub async fn make_room(&mut self) -> Result<(), Ending> {
        let is_full = self.needs_summary
            || self.conversation.tokens() >= self.actor.context_usage().compact_at;
        // A conversation with no reply since its last summary cannot be made any shorter.
        if is_full && self.has_replied {
            self.compact(true, "").await?;
        }
        Ok(())
    }

    /// If it fails, the conversation is as it was.
    pub async fn compact(&mut self, automatic: bool, focus: &str) -> Result<(), Ending> {
        self.check_budget()?;
        if self.conversation.is_empty() {
            return Err(Ending::Failed("there is no conversation to compact".into()));
        }
        let instruction = format!("{}\n{focus}", include_str!("prompts/summary.md"));
        let summary = self
            .summarise(&instruction)
            .await
            .map_err(Ending::ModelFailed)?;
        if summary.trim().is_empty() {
            return Err(Ending::Failed(
                "the model wrote no summary, so the conversation was not compacted".into(),
            ));
        }
        let tokens_before = self.conversation.tokens();
        let opening = "The conversation so far has been replaced by this summary. Carry on from where it ends.";
        self.conversation
            .restart(&format!("{opening}\n\n{summary}"), automatic);
        (self.has_replied, self.needs_summary) = (false, false);
        self.toolbox.forget_announcements();
        lock(&self.actor.instructions).clone_from(&self.actor.core.context.instructions);
        self.add_opening_notes();
        self.save().await;
        self.actor
            .emit(EventKind::Compacted {
                automatic,
                tokens_before,
            })
            .await;
        Ok(())
    }

    async fn summarise(&self, instruction: &str) -> Result<String, ModelError> {
        // The conversation as it stands is already in the server's cache, so try that first.
        let whole = self.conversation.request();
        let mut history = whole.history.clone();
        history.push_user_text(instruction);
        match self
            .actor
            .ask(
                Request {
                    history: &history,
                    purpose: Purpose::Aside,
                    ..whole
                },
                self.actor.params(),
            )
            .await
        {
            Ok(reply) if reply.tool_uses().next().is_none() && !reply.is_empty() => {
                return Ok(reply.text());
            }
            Err(error) if !error.calls_for_summary() => return Err(error),
            Ok(_) | Err(_) => {}
        }
        // One byte for each token of the window leaves room in any language.
        let room = usize::try_from(self.actor.context_usage().max_tokens).unwrap_or(usize::MAX);
        let mut history = History::default();
        history.push_user_text(&format!(
            "{}\n\n{instruction}",
            digest(&whole.history.messages(), room)
        ));
        let request = Request {
            prefix: &Prefix::default().encode(),
            history: &history,
            purpose: Purpose::Aside,
        };
        Ok(self.actor.ask(request, self.actor.params()).await?.text())
    }
}

/// The conversation as plain text of about `room` bytes at most: its start, and as much of its end as fits.
fn digest(messages: &[Value], room: usize) -> String {
    const LONGEST_TOOL_TEXT: usize = 1_000;
    let mut whole = String::new();
    for message in messages {
        for block in message["content"].as_array().into_iter().flatten() {
            let (mut line, limit) = match block["type"].as_str() {
                Some("text") => (format!("{}: {}", message["role"], block["text"]), room / 4),
                Some("tool_use") => (
                    format!("call of {}: {}", block["name"], block["input"]),
                    LONGEST_TOOL_TEXT,
                ),
                Some("tool_result") => (format!("result: {}", block["content"]), LONGEST_TOOL_TEXT),
                _ => continue,
            };
            text::shorten(&mut line, limit);
            whole.extend([&line, "\n"]);
        }
    }
    if whole.len() <= room {
        return whole;
    }
    let (start, end) = (
        whole.floor_char_boundary(room / 3),
        whole.ceil_char_boundary(whole.len() - room / 3 * 2),
    );
    format!(
        "{}\n[part of the conversation is left out]\n{}",
        &whole[..start],
        &whole[end..]
    )
}
