//! Calls each of the contract's exports, and brings its answer into the host's types.

use std::sync::Arc;

use serde_json::Value;
use tenter_policy::{Action, Manifest, Moment, Ruling, ToolCall, ToolKind, text};

use super::bindings::types as wit;
use super::call::Deadline;
use super::report::{MAX_REASON_BYTES, Report};
use super::{Failure, Guest, Linked, Machine};
use crate::subject::Subject;

const MAX_MANIFEST_BYTES: usize = 1 << 20;
const MAX_RULINGS: usize = 1_000;
const MAX_RULE_BYTES: usize = 200;

/// What every hook returns.
type Reply<T> = Result<T, String>;

impl Linked {
    /// Asks the plugin what it is, with no capabilities, and checks that it exports what it names.
    pub(crate) async fn describe(&self, machine: &Machine) -> Result<Manifest, String> {
        let guest = Guest::new(Arc::default(), Arc::new(Subject::blank()));
        let deadline = guest.hook_deadline();
        let report: Report<String> = self.call(machine, guest, deadline, "describe", ()).await;
        let json = report.result.map_err(|failure| {
            let printed = report.printed.lines().take(3).collect::<Vec<_>>().join(" ");
            format!("its `describe` failed: {failure}; mend it and rebuild. {printed}")
                .trim_end()
                .to_owned()
        })?;
        if json.len() > MAX_MANIFEST_BYTES {
            return Err(format!(
                "its manifest is larger than {} MiB; shorten it",
                MAX_MANIFEST_BYTES >> 20
            ));
        }
        let manifest =
            Manifest::parse(&json).map_err(|error| format!("its manifest is invalid: {error}"))?;
        let hooks = manifest.hooks.keys().map(|hook| hook.name());
        let mut named = hooks
            .chain(manifest.init.then_some("init"))
            .chain(manifest.tools.first().map(|_| "tools"));
        match named.find(|interface| self.function(interface).is_none()) {
            Some(interface) => Err(format!(
                "its manifest needs the `{interface}` interface, which it does not export; export it and rebuild"
            )),
            None => Ok(manifest),
        }
    }

    /// Calls the hook for the guest's event.
    pub(crate) async fn hook(&self, machine: &Machine, guest: Guest) -> Report<Vec<Ruling>> {
        let subject = guest.subject.clone();
        let (hook, deadline) = (subject.event.hook().name(), guest.hook_deadline());
        match &subject.event.moment {
            Moment::PreToolUse(call) => {
                let report = self
                    .call(machine, guest, deadline, hook, (tool_call(call),))
                    .await;
                report.and_then(|reply| rulings(reply, call_ruling))
            }
            Moment::PostToolUse { call, failed, .. } => {
                let report = self
                    .call(machine, guest, deadline, hook, (tool_call(call), *failed))
                    .await;
                report.and_then(|reply| rulings(reply, |verdict| Ok(output_ruling(verdict))))
            }
            Moment::Stop { continuations, .. } => {
                let report = self
                    .call(machine, guest, deadline, hook, (*continuations,))
                    .await;
                report.and_then(|reply| rulings(reply, |why| Ok(ruling(Action::Continue, why))))
            }
            Moment::PromptSubmit(_) => {
                let report = self.call(machine, guest, deadline, hook, ()).await;
                report.and_then(|reply| rulings(reply, |why| Ok(ruling(Action::Deny, why))))
            }
            Moment::SessionStart(why) | Moment::SessionEnd(why) => {
                let report = self
                    .call(machine, guest, deadline, hook, (why.clone(),))
                    .await;
                report.and_then(|reply: Reply<()>| {
                    reply.map(|()| Vec::new()).map_err(Failure::reported)
                })
            }
        }
    }

    /// Calls one of the plugin's tools. The inner error is the tool's own, for the model.
    pub(crate) async fn tool(
        &self,
        machine: &Machine,
        guest: Guest,
        call: &ToolCall,
    ) -> Report<Reply<String>> {
        let deadline = Deadline("tool-timeout-ms", guest.charter.terms.limits.tool_time());
        self.call(
            machine,
            guest,
            deadline,
            "tools",
            (call.name.clone(), call.input.to_string()),
        )
        .await
    }
}

impl Guest {
    fn hook_deadline(&self) -> Deadline {
        Deadline("timeout-ms", self.charter.terms.limits.hook_time())
    }
}

fn tool_call(call: &ToolCall) -> wit::ToolCall {
    let kind = match call.kind() {
        ToolKind::Shell => wit::ToolKind::Shell,
        ToolKind::Read => wit::ToolKind::Read,
        ToolKind::Write => wit::ToolKind::Write,
        ToolKind::Search => wit::ToolKind::Search,
        ToolKind::Fetch => wit::ToolKind::Fetch,
        ToolKind::Mcp => wit::ToolKind::Mcp,
        ToolKind::Subagent => wit::ToolKind::Subagent,
        ToolKind::Other => wit::ToolKind::Other,
    };
    wit::ToolCall {
        name: call.name.clone(),
        kind,
    }
}

fn rulings<V>(
    reply: Reply<Vec<V>>,
    convert: impl Fn(V) -> Result<Ruling, Failure>,
) -> Result<Vec<Ruling>, Failure> {
    let verdicts = reply.map_err(Failure::reported)?;
    if verdicts.len() > MAX_RULINGS {
        return Err(Failure::Other(format!(
            "it gave more than {MAX_RULINGS} verdicts"
        )));
    }
    verdicts.into_iter().map(convert).collect()
}

fn call_ruling(verdict: wit::CallVerdict) -> Result<Ruling, Failure> {
    Ok(match verdict {
        wit::CallVerdict::Allow(why) => ruling(Action::Allow, why),
        wit::CallVerdict::Ask(why) => ruling(Action::Ask, why),
        wit::CallVerdict::Deny(why) => ruling(Action::Deny, why),
        wit::CallVerdict::Rewrite(change) => {
            let input = serde_json::from_str(&change.text).map_err(|error| {
                Failure::Other(format!("its rewritten input is not a JSON object: {error}"))
            })?;
            ruling(Action::Rewrite(Value::Object(input)), change.ruling)
        }
    })
}

fn output_ruling(verdict: wit::OutputVerdict) -> Ruling {
    match verdict {
        wit::OutputVerdict::Feedback(why) => ruling(Action::Feedback, why),
        wit::OutputVerdict::Replace(change) => {
            ruling(Action::Replace(change.text.into()), change.ruling)
        }
    }
}

fn ruling(
    action: Action,
    wit::Ruling {
        mut rule,
        mut reason,
    }: wit::Ruling,
) -> Ruling {
    text::shorten(&mut rule, MAX_RULE_BYTES);
    text::shorten(&mut reason, MAX_REASON_BYTES);
    Ruling {
        action,
        rule,
        reason,
    }
}
