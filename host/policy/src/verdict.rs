//! What handlers answer, and what their answers add up to.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::Value;

/// The outcome of an event. Of two verdicts, the greater prevails.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    /// No objection.
    #[default]
    Pass,
    /// The call goes on with another input, which still needs permission.
    Rewrite,
    /// The call runs without asking.
    Allow,
    /// The model is told something about the output.
    Feedback,
    /// The model is shown another output.
    Replace,
    /// The model is shown no output.
    Withhold,
    /// The model is sent back to work.
    Continue,
    /// A person must approve the call.
    Ask,
    /// The call must not run, or the prompt is refused.
    Deny,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Verdict::Pass => "pass",
            Verdict::Rewrite => "rewrite",
            Verdict::Allow => "allow",
            Verdict::Feedback => "feedback",
            Verdict::Replace => "replace",
            Verdict::Withhold => "withhold",
            Verdict::Continue => "continue",
            Verdict::Ask => "ask",
            Verdict::Deny => "deny",
        })
    }
}

/// What a handler wants done: a [`Verdict`] with the data that it needs.
#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    /// Run the call with this input.
    Rewrite(Value),
    /// Run the call without asking.
    Allow,
    /// Tell the model the reason, beside the output.
    Feedback,
    /// Show the model this output.
    Replace(Arc<str>),
    /// Show the model no output.
    Withhold,
    /// Send the model back to work.
    Continue,
    /// Ask a person.
    Ask,
    /// Refuse.
    Deny,
}

impl Action {
    /// The verdict that this action stands for.
    pub fn verdict(&self) -> Verdict {
        match self {
            Action::Rewrite(_) => Verdict::Rewrite,
            Action::Allow => Verdict::Allow,
            Action::Feedback => Verdict::Feedback,
            Action::Replace(_) => Verdict::Replace,
            Action::Withhold => Verdict::Withhold,
            Action::Continue => Verdict::Continue,
            Action::Ask => Verdict::Ask,
            Action::Deny => Verdict::Deny,
        }
    }
}

/// One finding of one handler.
#[derive(Clone, Debug, PartialEq)]
pub struct Ruling {
    /// What should happen.
    pub action: Action,
    /// The rule's id; empty if the handler has no rules.
    pub rule: String,
    /// Why, for the model and the person.
    pub reason: String,
}

impl Ruling {
    /// A ruling under no particular rule.
    pub fn new(action: Action, reason: impl Into<String>) -> Ruling {
        Ruling {
            action,
            rule: String::new(),
            reason: reason.into(),
        }
    }
}

/// All that a handler says about an event. The default is a pass.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Answer {
    /// Its findings.
    pub rulings: Vec<Ruling>,
    /// What it wants the model told, whatever the verdict.
    pub context: Vec<String>,
}

impl From<Ruling> for Answer {
    fn from(ruling: Ruling) -> Answer {
        Answer {
            rulings: vec![ruling],
            context: Vec::new(),
        }
    }
}

/// The record of one call to one handler, after the operator's terms were applied.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Opinion {
    /// The plugin's or handler's name.
    pub plugin: Arc<str>,
    /// The SHA-256 of the build that answered; empty for a handler that is no plugin.
    pub digest: Arc<str>,
    /// Its findings; none is a pass.
    pub rulings: Vec<Ruling>,
    /// Why it gave no answer, and the mend. `rulings` then holds what follows from that.
    pub failure: Option<String>,
    /// Whether it is only recorded, and not acted on.
    pub observed: bool,
    /// What the plugin printed or logged, and its stack if it trapped.
    pub printed: String,
    /// How long it took.
    pub elapsed: Duration,
}

impl Opinion {
    /// The strongest of its findings.
    pub fn verdict(&self) -> Verdict {
        self.rulings
            .iter()
            .map(|ruling| ruling.action.verdict())
            .max()
            .unwrap_or_default()
    }

    /// One of its rulings as a line for the model or the person: `plugin (rule): reason`.
    pub fn cite(&self, ruling: &Ruling) -> String {
        match ruling.rule.as_str() {
            "" => format!("{}: {}", self.plugin, ruling.reason),
            rule => format!("{} ({rule}): {}", self.plugin, ruling.reason),
        }
    }
}

/// What all handlers together say about an event.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Judgement {
    /// The verdict that prevails.
    pub verdict: Verdict,
    /// The input to run the tool with, if it was rewritten. Every handler has judged it.
    pub input: Option<Value>,
    /// The text to show in place of the output, if it was replaced or withheld.
    pub output: Option<Arc<str>>,
    /// What the model should be told, whatever the verdict.
    pub context: Vec<String>,
    /// What the person should be told: failures that blocked nothing, and the cap on stops.
    pub warnings: Vec<String>,
    /// Each handler's part, in the order asked.
    pub opinions: Vec<Opinion>,
    /// The id that `tenter allow` takes, if the call is refused and a person may lift that.
    pub allow_id: Option<String>,
}

impl Judgement {
    /// A sentence that says how a person can lift this refusal, if one can.
    pub fn allow_hint(&self) -> Option<String> {
        let id = self.allow_id.as_ref()?;
        Some(format!(
            "The user can let this one call through by running `tenter allow {id}` in their own terminal."
        ))
    }

    /// The enforced rulings that have this verdict.
    pub fn rulings(&self, verdict: Verdict) -> impl Iterator<Item = (&Opinion, &Ruling)> {
        let enforced = self.opinions.iter().filter(|opinion| !opinion.observed);
        enforced
            .flat_map(|opinion| opinion.rulings.iter().map(move |ruling| (opinion, ruling)))
            .filter(move |(_, ruling)| ruling.action.verdict() == verdict)
    }

    /// The reasons for the verdict that prevails, a line each.
    pub fn reason(&self) -> String {
        self.reasons_for(self.verdict)
    }

    /// The reasons given for one verdict, a line each. Feedback can accompany a replaced output.
    pub fn reasons_for(&self, verdict: Verdict) -> String {
        const MOST_LINES: usize = 10;
        let mut lines = Vec::new();
        for (opinion, ruling) in self.rulings(verdict) {
            let line = opinion.cite(ruling);
            if lines.len() == MOST_LINES {
                lines.push("(and more)".to_owned());
                break;
            }
            if !lines.contains(&line) {
                lines.push(line);
            }
        }
        lines.join("\n")
    }
}
