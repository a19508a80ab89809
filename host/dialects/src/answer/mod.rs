//! From a judgement to what an agent understands. What an agent cannot do is settled here, once;
//! each dialect's file then only spells the result.

mod claude;
mod codex;
mod copilot;
mod cursor;
mod gemini;

use serde_json::{Map, Value};
use tenter_policy::{Hook, Judgement, Verdict, text};

use crate::{Agent, Request, output};

/// An answer, ready to send. The default is no objection.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Reply {
    /// The one JSON object for standard output or an HTTP body; empty if there is nothing to say.
    pub body: Map<String, Value>,
    /// The reason for a denial. A hook process also prints it on standard error and exits with 2,
    /// which holds even if a shell's start-up file has spoilt standard output.
    pub denial: Option<String>,
}

/// What the agent is to do.
enum Decision<'a> {
    Proceed,
    Allow(String),
    Ask(String),
    Deny(String),
    /// Show the model this in place of the output.
    Show(&'a str),
    Continue(String),
}

/// A decision that the agent can carry out, and what goes with it. Empty text is left out.
struct Answer<'a> {
    decision: Decision<'a>,
    input: Option<&'a Value>,
    /// For the model.
    context: String,
    /// For the person.
    message: String,
}

impl Request {
    /// Whether the agent would put an `ask` to a person. Elsewhere it becomes a denial.
    fn can_ask(&self) -> bool {
        match self.agent() {
            Agent::ClaudeCode | Agent::Copilot => true,
            Agent::Codex | Agent::Gemini => false,
            Agent::Cursor => matches!(self.event(), "beforeShellExecution" | "beforeMCPExecution"),
        }
    }

    /// Whether the person would see the warnings in the answer to this judgement.
    pub fn shows_warnings(&self, judgement: &Judgement) -> bool {
        !matches!(self.agent(), Agent::Cursor | Agent::Copilot)
            && self.hook() != Some(Hook::SessionEnd)
            && !matches!(self.decide(judgement), Decision::Deny(_))
    }

    /// The answer that has the agent carry out `judgement`.
    pub fn answer(&self, judgement: &Judgement) -> Reply {
        let decision = self.decide(judgement);
        let denied = matches!(decision, Decision::Deny(_));
        let feedback = judgement.reasons_for(Verdict::Feedback);
        self.spell(Answer {
            decision,
            input: judgement.input.as_ref().filter(|_| !denied),
            context: paragraphs(&[&feedback, &judgement.context.join("\n\n")]),
            message: judgement.warnings.join("\n"),
        })
    }

    /// The answer when Tenter itself cannot judge. It blocks whatever can be blocked, but no stop.
    pub fn refuse(&self, cause: &str) -> Reply {
        let reason =
            format!("Tenter could not judge this: {cause}. `tenter doctor` checks the set-up.");
        let withheld = format!("[Output withheld. {reason}]");
        let (decision, message) = match self.hook() {
            _ if self.is_foreign() => return Reply::default(),
            None | Some(Hook::PreToolUse | Hook::PromptSubmit) => {
                (Decision::Deny(reason), String::new())
            }
            Some(Hook::PostToolUse) => (Decision::Show(&withheld), reason),
            Some(Hook::Stop | Hook::SubagentStop | Hook::SessionStart | Hook::SessionEnd) => {
                (Decision::Proceed, reason)
            }
        };
        self.spell(Answer {
            decision,
            input: None,
            context: String::new(),
            message,
        })
    }

    fn decide<'a>(&self, judgement: &'a Judgement) -> Decision<'a> {
        let agent = self.agent().title();
        let reason = || judgement.reason();
        let hint = || judgement.allow_hint().unwrap_or_default();
        if let Some(input) = &judgement.input
            && judgement.verdict != Verdict::Deny
            && !self.can_rewrite(input, judgement.verdict)
        {
            return Decision::Deny(format!(
                "{}\n{agent} cannot safely take a changed call from a hook. Make the call again with this input: {input}",
                judgement.reasons_for(Verdict::Rewrite),
            ));
        }
        match judgement.verdict {
            Verdict::Deny => Decision::Deny(format!("{}\n{}", reason(), hint())),
            Verdict::Ask if self.can_ask() => Decision::Ask(reason()),
            Verdict::Ask => Decision::Deny(format!(
                "{}\nThis needs a person's approval, which {agent} cannot ask for. {}",
                reason(),
                hint()
            )),
            Verdict::Allow => Decision::Allow(reason()),
            Verdict::Continue => Decision::Continue(reason()),
            Verdict::Replace | Verdict::Withhold => {
                Decision::Show(judgement.output.as_deref().unwrap_or_default())
            }
            Verdict::Pass | Verdict::Rewrite | Verdict::Feedback => Decision::Proceed,
        }
    }

    /// Whether the agent would run exactly `input`, with no more permission than was given.
    fn can_rewrite(&self, input: &Value, verdict: Verdict) -> bool {
        match self.agent() {
            Agent::ClaudeCode | Agent::Copilot => true,
            // They take a rewrite only with an `allow`.
            Agent::Codex => verdict >= Verdict::Allow,
            Agent::Cursor => verdict >= Verdict::Allow && !self.event().starts_with("before"),
            // It merges the new input over the old, so an argument that was taken out would stay.
            Agent::Gemini => {
                let old = self.tool_input().and_then(Value::as_object);
                old.is_some_and(|old| old.keys().all(|key| input.get(key).is_some()))
            }
        }
    }

    fn can_replace_output(&self) -> bool {
        !self.is_failure_event()
            && (self.agent() != Agent::Cursor || self.tool_name().is_some_and(output::is_mcp))
    }

    fn spell(&self, mut answer: Answer<'_>) -> Reply {
        if matches!(answer.decision, Decision::Show(_)) && !self.can_replace_output() {
            let warning = format!(
                "Tenter would have hidden some of this output from the model, but {} lets no hook change it. Treat any secret in it as exposed.",
                self.agent().title()
            );
            answer.decision = Decision::Proceed;
            answer.context = paragraphs(&[&answer.context, &warning]);
            answer.message = paragraphs(&[&answer.message, &warning]);
        }
        if let Decision::Deny(reason)
        | Decision::Ask(reason)
        | Decision::Allow(reason)
        | Decision::Continue(reason) = &mut answer.decision
        {
            *reason = text::printable(reason).trim().to_owned();
        }
        answer.message = text::printable(&answer.message).into_owned();
        let body = match self.agent() {
            Agent::ClaudeCode => claude::spell(self, &answer),
            Agent::Codex => codex::spell(self, &answer),
            Agent::Gemini => gemini::spell(self, &answer),
            Agent::Cursor => cursor::spell(self, &answer),
            Agent::Copilot => copilot::spell(self, &answer),
        };
        let denial = match answer.decision {
            Decision::Deny(reason) => Some(reason),
            _ => None,
        };
        Reply {
            body: body.0,
            denial,
        }
    }
}

impl Answer<'_> {
    /// A new output with the context after it, for agents that take one as the reason for a block.
    fn output_as_reason(&self, output: &str) -> String {
        paragraphs(&[never_blank(output), &self.context])
    }
}

/// An agent would take a blank replacement for none, and show the original.
fn never_blank(output: &str) -> &str {
    if output.trim().is_empty() {
        "(no output)"
    } else {
        output
    }
}

fn paragraphs(texts: &[&str]) -> String {
    let texts: Vec<&str> = texts
        .iter()
        .copied()
        .filter(|text| !text.is_empty())
        .collect();
    texts.join("\n\n")
}

/// A JSON object with no `null` and no empty text in it: either can make an agent drop the answer.
#[derive(Default)]
struct Object(Map<String, Value>);

impl Object {
    fn with(mut self, key: &str, value: impl Into<Value>) -> Object {
        let value = value.into();
        if !value.is_null() && value != "" {
            self.0.insert(key.to_owned(), value);
        }
        self
    }

    fn blocking(reason: &str) -> Object {
        Object::default()
            .with("decision", "block")
            .with("reason", reason)
    }

    fn permission(decision: &str, reason: &str) -> Object {
        Object::default()
            .with("permissionDecision", decision)
            .with("permissionDecisionReason", reason)
    }

    /// Adds the context, the message and `specific`, as Claude Code and its imitators take them.
    fn around(self, specific: Object, request: &Request, context: &str, message: &str) -> Object {
        let specific = specific.with("additionalContext", context);
        let specific =
            (!specific.0.is_empty()).then(|| specific.with("hookEventName", request.event()).0);
        self.with("hookSpecificOutput", specific)
            .with("systemMessage", message)
    }
}
