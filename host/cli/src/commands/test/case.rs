//! The format of a case file.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, anyhow, bail};
use serde::Deserialize;
use serde_json::{Map, Value, json};
use tenter_runtime::policy::{Config, Moment, PluginTable, ToolCall, Verdict, parse_toml};
use tenter_runtime::{Error, files};
use toml::Spanned;

use super::world::World;

const MAX_FILE_BYTES: u64 = 256 << 20;

/// One file of cases, checked.
pub struct Suite {
    pub path: PathBuf,
    /// Whether each case sees the state and files that the one before it left.
    pub sequence: bool,
    pub config: Config,
    pub given: World,
    pub cases: Vec<Case>,
}

/// One event and what is expected of it.
pub struct Case {
    pub line: usize,
    pub name: String,
    pub step: Step,
    pub spec: Arc<Spec>,
}

pub enum Step {
    Dispatch(Moment),
    /// Call a plugin's own tool.
    Run(Arc<ToolCall>),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(default)]
    sequence: bool,
    #[serde(default)]
    plugin: BTreeMap<String, PluginTable>,
    #[serde(default)]
    given: World,
    #[serde(default)]
    case: Vec<Spanned<Spec>>,
}

/// A `[[case]]` table, as it is written.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Spec {
    name: Option<String>,

    command: Option<Spanned<String>>,
    commands: Vec<Spanned<String>>,
    tool: Option<String>,
    input: Option<Map<String, Value>>,
    output: Option<String>,
    failed: bool,
    prompt: Option<String>,
    stop: Option<String>,
    continuations: u32,
    session_start: Option<String>,
    session_end: Option<String>,

    pub cwd: Option<String>,
    pub session: Option<String>,
    pub subagent: Option<String>,
    pub given: World,

    pub verdict: Option<Verdict>,
    pub rule: Option<String>,
    pub reason: Option<String>,
    pub context: Option<String>,
    pub rewritten: Option<Value>,
    pub replaced: Option<String>,
    pub result: Option<String>,
    pub error: Option<String>,
}

impl Suite {
    pub fn read(path: &Path) -> anyhow::Result<Suite> {
        let mut bytes =
            files::read_bounded(path, MAX_FILE_BYTES).map_err(Error::io("read", path))?;
        // Otherwise a multi-line command would mean something else once Windows has saved it.
        if let Ok(text) = str::from_utf8(&bytes) {
            bytes = text.replace("\r\n", "\n").into_bytes();
        }
        let place = |line: usize| format!("{}:{line}", path.display());
        let file: File = parse_toml(&bytes)
            .map_err(|error| anyhow!("{}: {}", place(error.line), error.message))?;

        let line_ends = Vec::from_iter((0..bytes.len()).filter(|&at| bytes[at] == b'\n'));
        let line_of = |offset: usize| 1 + line_ends.partition_point(|&end| end < offset);
        let mut cases = Vec::new();
        for spec in file.case {
            let start = spec.span().start;
            let spec = Arc::new(spec.into_inner());
            for (offset, summary, step) in
                spec.steps(start).with_context(|| place(line_of(start)))?
            {
                let name = spec.name.as_ref().map_or(summary.clone(), |name| {
                    if spec.commands.is_empty() {
                        name.clone()
                    } else {
                        format!("{name}: {summary}")
                    }
                });
                cases.push(Case {
                    line: line_of(offset),
                    name,
                    step,
                    spec: spec.clone(),
                });
            }
        }
        Ok(Suite {
            path: path.to_owned(),
            sequence: file.sequence,
            config: Config {
                plugin: file.plugin,
            },
            given: file.given,
            cases,
        })
    }
}

impl Spec {
    /// What the table asks for, each with its offset in the file and a summary.
    fn steps(&self, start: usize) -> anyhow::Result<Vec<(usize, String, Step)>> {
        let call = |name: &str, input: Value| {
            Arc::new(ToolCall {
                id: String::new(),
                name: name.to_owned(),
                input,
            })
        };
        let mut steps = Vec::new();
        for command in self.command.iter().chain(&self.commands) {
            let step = self.tool_step(call("Bash", json!({ "command": command.get_ref() })));
            steps.push((command.span().start, command.get_ref().clone(), step));
        }
        let mut kinds =
            usize::from(self.command.is_some()) + usize::from(!self.commands.is_empty());
        let others = [
            self.tool.as_ref().map(|tool| {
                let input = Value::Object(self.input.clone().unwrap_or_default());
                (format!("{tool} {input}"), self.tool_step(call(tool, input)))
            }),
            self.prompt.as_deref().map(|prompt| {
                (
                    format!("prompt {prompt}"),
                    Step::Dispatch(Moment::PromptSubmit(prompt.into())),
                )
            }),
            self.stop.as_deref().map(|message| {
                (
                    format!("stop {message}"),
                    Step::Dispatch(Moment::Stop {
                        continuations: self.continuations,
                        last_message: message.into(),
                    }),
                )
            }),
            self.session_start.clone().map(|source| {
                (
                    format!("session-start {source}"),
                    Step::Dispatch(Moment::SessionStart(source)),
                )
            }),
            self.session_end.clone().map(|reason| {
                (
                    format!("session-end {reason}"),
                    Step::Dispatch(Moment::SessionEnd(reason)),
                )
            }),
        ];
        for (summary, step) in others.into_iter().flatten() {
            steps.push((start, summary, step));
            kinds += 1;
        }
        if kinds != 1 {
            bail!(
                "a case needs exactly one of command, commands, tool, prompt, stop, session-start and session-end"
            );
        }
        self.check_keys()?;
        Ok(steps)
    }

    fn tool_step(&self, call: Arc<ToolCall>) -> Step {
        match &self.output {
            _ if self.runs_tool() => Step::Run(call),
            Some(output) => Step::Dispatch(Moment::PostToolUse {
                call,
                output: output.as_str().into(),
                failed: self.failed,
            }),
            None => Step::Dispatch(Moment::PreToolUse(call)),
        }
    }

    fn runs_tool(&self) -> bool {
        self.result.is_some() || self.error.is_some()
    }

    /// A key that would be ignored is refused, since its author believes that it is tested.
    fn check_keys(&self) -> anyhow::Result<()> {
        let is_call = self.tool.is_some() || self.command.is_some() || !self.commands.is_empty();
        let judged = [self.verdict.is_some(), self.rewritten.is_some()].contains(&true)
            || [&self.rule, &self.reason, &self.context, &self.replaced]
                .iter()
                .any(|key| key.is_some());
        let fault = if self.input.is_some() && self.tool.is_none() {
            "`input` goes with `tool`"
        } else if (self.output.is_some() && !is_call) || (self.failed && self.output.is_none()) {
            "`output` goes with `command` or `tool`, and `failed` with `output`"
        } else if self.runs_tool() && (self.tool.is_none() || self.output.is_some() || judged) {
            "`result` and `error` test a plugin's own `tool`, and go with no other expectation"
        } else if [&self.reason, &self.context, &self.result, &self.error]
            .iter()
            .any(|text| text.as_deref() == Some(""))
        {
            "every text holds an empty one, so it expects nothing; give a part of the text"
        } else if !self.runs_tool() && !judged {
            "the case expects nothing; add `verdict`, such as verdict = \"pass\""
        } else {
            return Ok(());
        };
        bail!(fault)
    }
}
