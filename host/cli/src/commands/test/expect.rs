//! Compares what happened with what a case expects.

use serde::Serialize;
use serde_json::{Value, json};
use tenter_runtime::ToolReply;
use tenter_runtime::policy::{Judgement, Verdict};

use super::case::Spec;
use crate::values::names_rule;

/// One expectation that was not met.
#[derive(Debug, Serialize)]
pub struct Mismatch {
    pub key: &'static str,
    pub expected: String,
    pub actual: String,
}

impl Mismatch {
    pub fn new(
        key: &'static str,
        expected: impl Into<String>,
        actual: impl Into<String>,
    ) -> Mismatch {
        Mismatch {
            key,
            expected: expected.into(),
            actual: actual.into(),
        }
    }
}

pub fn of_judgement(spec: &Spec, judgement: &Judgement) -> Vec<Mismatch> {
    // A crash denies too, and must not pass for the rule that the case is about.
    let mut failures = judgement
        .opinions
        .iter()
        .filter_map(|opinion| Some((&opinion.plugin, opinion.failure.as_ref()?)));
    let foreseen = |failure: &str| {
        spec.reason
            .as_ref()
            .is_some_and(|reason| failure.contains(reason))
    };
    if let Some((plugin, failure)) = failures.find(|(_, failure)| !foreseen(failure)) {
        return vec![Mismatch::new(
            "plugin",
            "an answer",
            format!("{plugin}: {failure}"),
        )];
    }

    let reason = [judgement.reason(), judgement.reasons_for(Verdict::Feedback)]
        .into_iter()
        .chain(judgement.warnings.clone());
    let mut reason: Vec<String> = reason.filter(|text| !text.is_empty()).collect();
    reason.dedup();
    let reason = reason.join("\n");
    let mut mismatches = Vec::new();
    if let Some(verdict) = spec.verdict.filter(|verdict| *verdict != judgement.verdict) {
        mismatches.push(Mismatch::new(
            "verdict",
            verdict.to_string(),
            format!("{} {reason}", judgement.verdict).trim_end(),
        ));
    }
    let rulings = || judgement.rulings(judgement.verdict);
    if let Some(rule) = spec.rule.as_deref()
        && !rulings().any(|(opinion, ruling)| names_rule(rule, &opinion.plugin, &ruling.rule))
    {
        let rules = Vec::from_iter(rulings().map(|(_, ruling)| ruling.rule.as_str()));
        let actual = if rules.is_empty() {
            "no rule".to_owned()
        } else {
            rules.join(", ")
        };
        mismatches.push(Mismatch::new("rule", rule, actual));
    }
    mismatches.extend(containing("reason", spec.reason.as_deref(), &reason));
    mismatches.extend(containing(
        "context",
        spec.context.as_deref(),
        &judgement.context.join("\n"),
    ));
    if let Some(expected) = &spec.rewritten {
        let expected = if expected.is_string() {
            json!({ "command": expected })
        } else {
            expected.clone()
        };
        if judgement.input.as_ref() != Some(&expected) {
            let actual = judgement
                .input
                .as_ref()
                .map_or("no rewrite".to_owned(), Value::to_string);
            mismatches.push(Mismatch::new("rewritten", expected.to_string(), actual));
        }
    }
    if let Some(expected) = spec
        .replaced
        .as_deref()
        .filter(|expected| judgement.output.as_deref() != Some(expected))
    {
        let actual = judgement
            .output
            .as_ref()
            .map_or("no replacement".to_owned(), |output| format!("{output:?}"));
        mismatches.push(Mismatch::new("replaced", format!("{expected:?}"), actual));
    }
    mismatches
}

pub fn of_reply(spec: &Spec, reply: &ToolReply) -> Vec<Mismatch> {
    let check = |key, expected: Option<&str>, failed: bool| match (expected?, reply.failed) {
        (_, actual) if actual == failed => containing(key, expected, &reply.text),
        (expected, true) => Some(Mismatch::new(
            key,
            format!("{expected:?}"),
            format!("the error {:?}", reply.text),
        )),
        (expected, false) => Some(Mismatch::new(
            key,
            format!("{expected:?}"),
            format!("the result {:?}", reply.text),
        )),
    };
    check("result", spec.result.as_deref(), false)
        .into_iter()
        .chain(check("error", spec.error.as_deref(), true))
        .collect()
}

fn containing(key: &'static str, expected: Option<&str>, actual: &str) -> Option<Mismatch> {
    let expected = expected.filter(|expected| !actual.contains(expected))?;
    Some(Mismatch::new(
        key,
        format!("text with {expected:?}"),
        format!("{actual:?}"),
    ))
}
