//! Claude Code's hook matchers.

use regex::Regex;
use tenter_policy::{Event, Moment};

/// Which tools, or which reasons for a session's start or end, a hook is for.
#[derive(Clone, Debug)]
pub struct Matcher(Pattern);

#[derive(Clone, Debug)]
enum Pattern {
    Any,
    Names(Vec<String>),
    Regex(Regex),
}

impl Matcher {
    /// Nothing or `*` is everything, names joined by `|` or `,` are exact, and the rest is a regex.
    pub fn new(text: &str) -> Result<Self, String> {
        let is_list = text
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "_-|, ".contains(c));
        Ok(Self(match text.trim() {
            "" | "*" => Pattern::Any,
            _ if is_list => Pattern::Names(
                text.split(['|', ','])
                    .map(|n| n.trim().to_owned())
                    .collect(),
            ),
            _ => Pattern::Regex(
                Regex::new(text)
                    .map_err(|e| format!("the hook matcher `{text}` is invalid: {e}"))?,
            ),
        }))
    }

    /// Whether the hook is for this event, given that it is of the right kind.
    pub fn matches(&self, event: &Event) -> bool {
        let subject = match &event.moment {
            Moment::PreToolUse(call) | Moment::PostToolUse { call, .. } => &call.name,
            Moment::SessionStart(reason) | Moment::SessionEnd(reason) => reason,
            Moment::Stop { .. } | Moment::PromptSubmit(_) => return true,
        };
        self.is_match(subject) || (subject == "Agent" && self.is_match("Task"))
    }

    fn is_match(&self, subject: &str) -> bool {
        match &self.0 {
            Pattern::Any => true,
            Pattern::Names(names) => names.iter().any(|name| name == subject),
            Pattern::Regex(regex) => regex.is_match(subject),
        }
    }
}
