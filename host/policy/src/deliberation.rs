//! Merges handlers' answers so that their order never decides safety.
//!
//! Every handler judges the input as the agent sent it. If one rewrites it, all the others judge
//! the new input too, and so on until it stands. Asks and denials from any round hold; an allow
//! holds only for the input that finally runs.

use std::sync::Arc;

use serde_json::Value;

use crate::{Action, Event, Hook, Judgement, Moment, Opinion, Ruling, ToolCall, Verdict};

/// How often stop hooks may send the model back for one prompt.
pub const MAX_CONTINUATIONS: u32 = 8;

/// A handler's position in the caller's fixed order.
pub type Seat = usize;

/// The judging of one event. The caller asks the handler at [`next_seat`](Self::next_seat) about
/// [`event`](Self::event), [`record`](Self::record)s its opinion, and repeats.
#[derive(Debug)]
pub struct Deliberation {
    event: Event,
    seats: usize,
    cursor: Seat,
    /// The handlers whose rewrite was taken, in order. The last need not judge its own work.
    authors: Vec<Seat>,
    /// The first rewrite of this round.
    proposal: Option<(Seat, Value)>,
    judgement: Judgement,
}

impl Deliberation {
    /// Starts judging `event` with this many handlers.
    pub fn new(event: Event, seats: usize) -> Deliberation {
        let judgement = Judgement::default();
        Deliberation {
            event,
            seats,
            cursor: 0,
            authors: Vec::new(),
            proposal: None,
            judgement,
        }
    }

    /// The event as it now stands, with its input or output changed if it has been.
    pub fn event(&self) -> &Event {
        &self.event
    }

    /// The handler to ask next, if any is left.
    pub fn next_seat(&mut self) -> Option<Seat> {
        loop {
            if self.cursor == self.seats {
                self.start_next_round()?;
            }
            self.cursor += 1;
            let seat = self.cursor - 1;
            if self.authors.last() != Some(&seat) {
                return Some(seat);
            }
        }
    }

    /// Takes the opinion of the handler last returned by [`next_seat`](Self::next_seat), and the
    /// context that it added.
    pub fn record(&mut self, mut opinion: Opinion, context: Vec<String>) {
        if !opinion.observed {
            opinion
                .rulings
                .retain_mut(|ruling| self.take_up(&opinion.plugin, ruling));
            for text in context {
                if !self.judgement.context.contains(&text) {
                    self.judgement.context.push(text);
                }
            }
            if let (Some(failure), []) = (&opinion.failure, opinion.rulings.as_slice()) {
                self.judgement
                    .warnings
                    .push(format!("{}: {failure}", opinion.plugin));
            }
        }
        self.judgement.opinions.push(opinion);
    }

    /// The merged result.
    pub fn finish(self) -> Judgement {
        let mut judgement = self.judgement;
        let enforced = judgement
            .opinions
            .iter()
            .filter(|opinion| !opinion.observed);
        judgement.verdict = enforced.map(Opinion::verdict).max().unwrap_or_default();
        if let Moment::Stop { continuations, .. } = self.event.moment
            && continuations >= MAX_CONTINUATIONS
            && judgement.verdict == Verdict::Continue
        {
            judgement.warnings.push(format!(
                "The turn ends although a hook still objects, since it was sent back {MAX_CONTINUATIONS} times. {}",
                judgement.reason()
            ));
            judgement.verdict = Verdict::Pass;
        }
        if matches!(
            self.event.hook(),
            Hook::Stop | Hook::SubagentStop | Hook::SessionEnd
        ) {
            judgement.context.clear();
        }
        judgement
    }

    /// Applies a ruling's change to the event. Returns false if it changes nothing after all.
    fn take_up(&mut self, plugin: &str, ruling: &mut Ruling) -> bool {
        let seat = self.cursor - 1;
        let replacement: Arc<str> = match (&ruling.action, &self.event.moment) {
            (Action::Rewrite(input), Moment::PreToolUse(call)) => {
                if *input == call.input {
                    return false;
                }
                if self.authors.contains(&seat) {
                    ruling.action = Action::Ask;
                    ruling.reason += " (It rewrote this call, another hook changed it again, and they disagree.)";
                } else if self.proposal.is_none() {
                    self.proposal = Some((seat, input.clone()));
                }
                return true;
            }
            _ if self.judgement.rulings(Verdict::Withhold).next().is_some() => return true,
            (Action::Replace(text), _) => text.clone(),
            (Action::Withhold, _) => {
                format!("[Output withheld by {plugin}: {}]", ruling.reason).into()
            }
            _ => return true,
        };
        if let Moment::PostToolUse { output, .. } = &mut self.event.moment {
            output.clone_from(&replacement);
            self.judgement.output = Some(replacement);
        }
        true
    }

    fn start_next_round(&mut self) -> Option<()> {
        let (author, input) = self.proposal.take()?;
        let Moment::PreToolUse(call) = &mut self.event.moment else {
            return None;
        };
        if self.judgement.rulings(Verdict::Deny).next().is_some() {
            return None;
        }
        // Only the author has seen the new input, so only its allow can cover it.
        let is_proposal =
            |ruling: &Ruling| matches!(&ruling.action, Action::Rewrite(other) if *other == input);
        for opinion in self
            .judgement
            .opinions
            .iter_mut()
            .filter(|opinion| !opinion.observed)
        {
            if !opinion.rulings.iter().any(is_proposal) {
                opinion
                    .rulings
                    .retain(|ruling| ruling.action != Action::Allow);
            }
        }
        *call = Arc::new(ToolCall {
            id: call.id.clone(),
            name: call.name.clone(),
            input: input.clone(),
        });
        self.judgement.input = Some(input);
        self.authors.push(author);
        self.cursor = 0;
        Some(())
    }
}
