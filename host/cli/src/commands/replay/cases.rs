//! Turns findings into cases for `tenter test`.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Serialize;
use serde_json::{Value, json};
use tenter_runtime::log::mask;
use tenter_runtime::policy::{Event, Hook, Moment, Session, ToolCall, Verdict};

use super::bench::{self, Bench, Outcome};
use super::findings::Finding;
use super::history::Past;
use crate::commands::test::world::{HOME, PROJECT};

const HEADING: &str = "# From `tenter replay`. Each expects the verdict that was found; change those that are wrong.\n";

const MOST_CASES: usize = 10_000;
const MOST_BYTES: usize = 32 << 20;
/// How many lines of a write are tried in search of the one that was objected to.
const MOST_LINES: usize = 500;

/// The cases so far. Each has been run, so it is known to pass.
pub struct Cases {
    bench: Bench,
    seen: HashSet<String>,
    text: String,
    observed: BTreeSet<Arc<str>>,
    pub saved: u64,
    /// Findings that depend on a secret, an output, earlier calls or a failure, or are past the limit.
    pub left_out: u64,
}

#[derive(Serialize)]
struct Case<'a> {
    command: Option<&'a str>,
    tool: Option<&'a str>,
    input: Option<&'a Value>,
    cwd: Option<&'a str>,
    subagent: Option<&'a str>,
    verdict: Verdict,
    rule: Option<&'a str>,
}

impl Cases {
    /// `bench` has the plugins that the cases are for, and is used for nothing else.
    pub fn new(bench: Bench) -> Cases {
        Cases {
            bench,
            seen: HashSet::new(),
            text: HEADING.to_owned(),
            observed: BTreeSet::new(),
            saved: 0,
            left_out: 0,
        }
    }

    pub async fn add(&mut self, past: &Past, finding: &Finding) -> anyhow::Result<()> {
        let is_full = self.seen.len() == MOST_CASES || self.text.len() > MOST_BYTES;
        let failed = finding.outcome.causes.iter().any(|cause| cause.failed);
        if is_full || failed || finding.event != Hook::PreToolUse {
            self.left_out += 1;
            return Ok(());
        }
        let session = &past.event.session;
        let moves = [
            (session.project.clone(), PROJECT),
            (self.bench.folders_for(&session.project).home, HOME),
        ];
        let input = relocate_all(&finding.input, &moves);
        let session = Arc::new(Session {
            id: "test".to_owned(),
            agent: "tenter".to_owned(),
            subagent: session.subagent.as_ref().map(|_| "helper".to_owned()),
            project: PROJECT.into(),
            cwd: relocate(&finding.cwd, &moves).into(),
        });
        let key = json!([
            finding.tool,
            input,
            session.cwd,
            session.subagent,
            finding.groups()
        ]);
        if !self
            .seen
            .insert(tenter_runtime::files::digest(key.to_string().as_bytes()))
        {
            return Ok(());
        }
        for input in variants(past, &input) {
            let call = Arc::new(ToolCall {
                id: String::new(),
                name: finding.tool.clone(),
                input,
            });
            let event = Event {
                session: session.clone(),
                moment: Moment::PreToolUse(call.clone()),
            };
            if self.reproduces(&event, &finding.outcome).await? {
                return self.write(&call, &session, &finding.outcome);
            }
        }
        self.left_out += 1;
        Ok(())
    }

    /// The whole file.
    pub fn finish(&self) -> String {
        let enforce = |name| format!("\n[plugin.{name}]\nmode = \"enforce\"\n");
        self.text.clone() + &String::from_iter(self.observed.iter().map(enforce))
    }

    async fn reproduces(&mut self, event: &Event, wanted: &Outcome) -> anyhow::Result<bool> {
        self.bench.stage.clear()?;
        let judgement = self.bench.host.dispatch(event).await;
        let names = |outcome: &Outcome| outcome.causes.first().map(|cause| cause.name());
        let got = Outcome::new(event, &judgement, wanted.verdict);
        // An observed plugin is enforced for the whole file, so its verdict counts in every case.
        let is_same = bench::strictest(&judgement) == wanted.verdict
            || wanted.verdict == Verdict::Pass && judgement.verdict == Verdict::Pass;
        Ok(is_same && names(&got) == names(wanted))
    }

    fn write(
        &mut self,
        call: &ToolCall,
        session: &Session,
        outcome: &Outcome,
    ) -> anyhow::Result<()> {
        let meaning = call.meaning();
        let command = meaning
            .command
            .filter(|_| call.name == "Bash" && meaning.workdir.is_none());
        let rule = outcome.causes.first().map(|cause| cause.rule.as_str());
        let case = Case {
            command,
            tool: command.is_none().then_some(&call.name),
            input: command.is_none().then_some(&call.input),
            cwd: session.cwd.to_str().filter(|cwd| *cwd != PROJECT),
            subagent: session.subagent.as_deref(),
            verdict: outcome.verdict,
            rule: rule.filter(|rule| !rule.is_empty()),
        };
        self.text += "\n";
        self.text += &toml::to_string(&BTreeMap::from([("case", [case])]))?;
        if outcome.observed {
            self.observed
                .extend(outcome.causes.iter().map(|cause| cause.plugin.clone()));
        }
        self.saved += 1;
        Ok(())
    }
}

/// The input with no content, and then with each one line of what it wrote.
fn variants<'a>(past: &'a Past, input: &'a Value) -> impl Iterator<Item = Value> + 'a {
    let key = ["content", "new_string"]
        .into_iter()
        .find(|key| input.get(key).is_some());
    let written = past
        .event
        .call()
        .zip(key)
        .and_then(|(call, key)| call.input[key].as_str());
    // Masked whole, since a key is known by its first line.
    let written = mask(written.unwrap_or_default());
    let lines = Vec::from_iter(written.lines().take(MOST_LINES).map(str::to_owned));
    let with_line = move |line: String| {
        let mut input = input.clone();
        input[key.unwrap_or_default()] = line.into();
        input
    };
    std::iter::once(input.clone()).chain(lines.into_iter().map(with_line))
}

/// `value` as it would be on the machine that cases run on, without the nulls that TOML lacks.
fn relocate_all(value: &Value, moves: &[(PathBuf, &str)]) -> Value {
    match value {
        Value::String(text) => relocate(text, moves).into(),
        Value::Array(items) => {
            let items = items.iter().filter(|item| !item.is_null());
            items.map(|item| relocate_all(item, moves)).collect()
        }
        Value::Object(fields) => {
            let fields = fields.iter().filter(|(_, value)| !value.is_null());
            fields
                .map(|(key, value)| (key.clone(), relocate_all(value, moves)))
                .collect()
        }
        other => other.clone(),
    }
}

/// `text` with each path that starts in one of these folders moved to its new place.
fn relocate(text: &str, moves: &[(PathBuf, &str)]) -> String {
    let is_in_path = |c: char| c.is_alphanumeric() || "_-.".contains(c);
    let (mut moved, mut rest) = (String::new(), text);
    while let Some(next) = rest.chars().next() {
        let starts_here = |from: &Path| {
            let after = rest.strip_prefix(from.parent().and(from.to_str())?)?;
            (!moved.ends_with(is_in_path) && !after.starts_with(is_in_path)).then_some(after)
        };
        match moves
            .iter()
            .find_map(|(from, to)| Some((starts_here(from)?, to)))
        {
            Some((after, to)) => {
                moved += to;
                rest = after;
            }
            None => {
                moved.push(next);
                rest = &rest[next.len_utf8()..];
            }
        }
    }
    moved
}
