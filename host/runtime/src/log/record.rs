//! One line of the log.

use std::path::Path;
use std::time::Duration;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tenter_policy::{Event, Hook, Judgement, Opinion, Verdict};

use super::discreet::{Excerpt, brief};

/// The version of [`Record`]. Fields may be added within a version.
pub const FORMAT: u32 = 1;

const MOST_FINDINGS: usize = 10;
const DIGEST_DIGITS: usize = 16;

/// What was decided about one event.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Record {
    /// [`FORMAT`]. It comes first, and marks the line as a record.
    #[serde(rename = "tenter_log")]
    pub format: u32,
    /// When the verdict was given.
    pub time: Timestamp,
    /// Which agent asked.
    pub agent: String,
    /// The agent's id for the session.
    pub session: String,
    /// The subagent's id, if the event is a subagent's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub subagent: Option<String>,
    /// The project's root.
    pub project: String,
    /// The working directory.
    pub cwd: String,
    /// The kind of event.
    pub event: Hook,
    /// The tool's name, if the event is about a call.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tool: Option<String>,
    /// What is kept of the call's input.
    #[serde(default, skip_serializing_if = "Value::is_null")]
    pub input: Value,
    /// Whether content was left out of `input`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub partial: bool,
    /// The verdict that the agent was given.
    pub verdict: Verdict,
    /// What `tenter allow` needs, if a person may lift this refusal or has just done so.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub refusal: Option<Refusal>,
    /// How long judging took.
    pub micros: u64,
    /// Each handler's part, in the order asked.
    pub plugins: Vec<PluginPart>,
}

/// A refusal that a person can lift.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Refusal {
    /// A keyed hash of the call, its folder and the objections. Without the user's key it tells
    /// nothing of them.
    pub fingerprint: String,
    /// Whether a pass was spent on it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub passed: bool,
}

/// What one handler said.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PluginPart {
    /// Its name.
    pub name: String,
    /// The start of its build's SHA-256; empty if it is no plugin.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub digest: String,
    /// How long it took.
    pub micros: u64,
    /// Whether it was only observed.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub observed: bool,
    /// Why it gave no answer. Empty if the message cannot be kept.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub failure: Option<String>,
    /// Its findings, strongest first; none is a pass.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub findings: Vec<Finding>,
}

/// One ruling.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Finding {
    /// What it called for.
    pub verdict: Verdict,
    /// The rule's id.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub rule: String,
    /// Why. Empty if the reason cannot be kept.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub reason: String,
}

impl Record {
    /// How every line of the log starts.
    pub const START: &str = r#"{"tenter_log":"#;

    /// The record of a judgement, with everything left out that the log must not hold.
    pub fn new(event: &Event, judgement: &Judgement, elapsed: Duration) -> Record {
        let session = &event.session;
        let folder = |path: &Path| brief(&path.to_string_lossy(), 4096);
        let excerpt = Excerpt::of_event(event);
        let opinions = judgement.opinions.iter();
        Record {
            format: FORMAT,
            time: Timestamp::now(),
            agent: brief(&session.agent, 100),
            session: brief(&session.id, 200),
            subagent: session.subagent.as_deref().map(|id| brief(id, 200)),
            project: folder(&session.project),
            cwd: folder(&session.cwd),
            event: event.hook(),
            tool: event.call().map(|call| brief(&call.name, 200)),
            verdict: judgement.verdict,
            refusal: None,
            micros: elapsed.as_micros() as u64,
            plugins: opinions.map(|one| PluginPart::new(one, &excerpt)).collect(),
            partial: excerpt.partial,
            input: excerpt.input,
        }
    }

    /// Reads a line. If a full disk cut a record short, the next one follows it on the same line,
    /// and that is the one returned.
    pub fn parse(line: &[u8]) -> Option<Record> {
        // A program that collects logs may have sorted the keys, or spaced them.
        let later = memchr::memmem::find_iter(line, Record::START).filter(|&at| at > 0);
        let mut starts = std::iter::once(0).chain(later.take(7));
        let record: Record = starts.find_map(|at| serde_json::from_slice(&line[at..]).ok())?;
        (record.format == FORMAT).then_some(record)
    }

    /// Every finding, with the handler that made it.
    pub fn findings(&self) -> impl Iterator<Item = (&PluginPart, &Finding)> {
        let parts = self.plugins.iter();
        parts.flat_map(|part| part.findings.iter().map(move |finding| (part, finding)))
    }

    #[cfg(test)]
    pub(super) fn example() -> Record {
        let event = Event {
            session: Default::default(),
            moment: tenter_policy::Moment::SessionStart(String::new()),
        };
        Record::new(&event, &Judgement::default(), Duration::ZERO)
    }
}

impl Refusal {
    /// The id that `tenter allow` takes.
    pub fn id(&self) -> &str {
        self.fingerprint.get(..8).unwrap_or_default()
    }
}

impl PluginPart {
    fn new(opinion: &Opinion, excerpt: &Excerpt<'_>) -> PluginPart {
        let mut rulings = Vec::from_iter(&opinion.rulings);
        rulings.sort_by_key(|ruling| std::cmp::Reverse(ruling.action.verdict()));
        let findings = rulings.iter().take(MOST_FINDINGS).map(|ruling| Finding {
            verdict: ruling.action.verdict(),
            rule: brief(&ruling.rule, 200),
            reason: excerpt.remark(&ruling.reason),
        });
        PluginPart {
            name: opinion.plugin.to_string(),
            digest: opinion.digest.get(..DIGEST_DIGITS).unwrap_or("").to_owned(),
            micros: opinion.elapsed.as_micros() as u64,
            observed: opinion.observed,
            failure: opinion.failure.as_deref().map(|why| excerpt.remark(why)),
            findings: findings.collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_record_cut_at_any_byte_does_not_take_the_next_one_with_it() {
        let record = Record::example();
        let line = serde_json::to_vec(&record).unwrap();
        for cut in 0..line.len() {
            assert_eq!(Record::parse(&line[..cut]), None);
            let joined = [&line[..cut], &line].concat();
            assert_eq!(Record::parse(&joined).as_ref(), Some(&record));
        }
    }
}
