//! The `command` and `http` hooks of settings files, as handlers in the plugins' chain.

mod config;
mod matcher;
mod run;

use std::path::PathBuf;
use std::sync::Arc;

use serde_json::Value;
use tenter_dialects::outbound;
use tenter_policy::{Answer, Event, Moment, text};
use tenter_runtime::Handler;

pub(crate) use self::config::{Configured, HookTable};
use self::config::{Entry, Kind};
pub use self::matcher::Matcher;
use self::run::Exit;
use crate::permissions::{Behavior, Mode, Permissions, Rule};
use crate::tools::{self, BoxFuture, Workspace};

/// What hooks are told of the session, and their way to the person.
pub(crate) struct Surroundings {
    pub project: PathBuf,
    pub home: PathBuf,
    pub env: Vec<(String, String)>,
    pub session_id: String,
    pub transcript: PathBuf,
    pub mode: Box<dyn Fn() -> Mode + Send + Sync>,
    pub notice: Box<dyn Fn(String) + Send + Sync>,
}

/// One handler for each distinct hook, so that one that is set twice runs once.
pub(crate) fn handlers(hooks: Vec<Configured>, around: Surroundings) -> Vec<Arc<dyn Handler>> {
    let around = Arc::new(around);
    let mut handlers: Vec<SettingsHook> = Vec::new();
    for hook in hooks {
        match handlers
            .iter_mut()
            .find(|handler| handler.entry == hook.entry)
        {
            Some(handler) => handler.uses.push(hook),
            None => handlers.push(SettingsHook {
                name: name(&hook.entry.kind),
                entry: hook.entry.clone(),
                uses: vec![hook],
                around: around.clone(),
            }),
        }
    }
    handlers
        .into_iter()
        .map(|handler| Arc::new(handler) as _)
        .collect()
}

/// Without arguments or a query, which may hold a token.
fn name(kind: &Kind) -> String {
    let mut name = match kind {
        Kind::Command { command, .. } => {
            format!(
                "hook {}",
                command.split_whitespace().next().unwrap_or_default()
            )
        }
        Kind::Http { url, .. } => {
            let url = url::Url::parse(url).ok();
            format!(
                "hook {}",
                url.as_ref().and_then(url::Url::host_str).unwrap_or("http")
            )
        }
        Kind::Unsupported => "hook".to_owned(),
    };
    text::shorten(&mut name, 80);
    name
}

struct SettingsHook {
    name: String,
    entry: Entry,
    uses: Vec<Configured>,
    around: Arc<Surroundings>,
}

impl Handler for SettingsHook {
    fn name(&self) -> &str {
        &self.name
    }

    fn handles(&self, event: &Event) -> bool {
        self.uses.iter().any(|hook| {
            hook.event == outbound::event_name(event)
                && hook.matcher.matches(event)
                && hook
                    .condition
                    .as_ref()
                    .is_none_or(|rule| self.meets(rule, event))
        })
    }

    fn judge<'a>(&'a self, event: &'a Event) -> BoxFuture<'a, Result<Answer, String>> {
        let (transcript, mode) = (
            self.around.transcript.to_string_lossy(),
            (self.around.mode)(),
        );
        let payload = format!("{}\n", outbound::payload(event, &transcript, mode.as_str()));
        Box::pin(async move {
            if self.entry.is_async {
                let (entry, around) = (self.entry.clone(), self.around.clone());
                tokio::spawn(async move { run::run(&entry, payload, &around).await.map(drop) });
                return Ok(Answer::default());
            }
            self.interpret(event, &run::run(&self.entry, payload, &self.around).await?)
        })
    }

    fn hides_output(&self) -> bool {
        self.blocks_on_failure()
    }
}

impl SettingsHook {
    fn blocks_on_failure(&self) -> bool {
        self.entry.on_failure.as_deref() == Some("block")
    }

    /// Whether the call is one that the hook's `if` could mean.
    fn meets(&self, rule: &Rule, event: &Event) -> bool {
        let Some(call) = event.call() else {
            return false;
        };
        let Some(tool) = tools::built_in()
            .into_iter()
            .find(|tool| tool.name() == call.name)
        else {
            return rule.names(&call.name);
        };
        let Surroundings { project, home, .. } = &*self.around;
        let workspace = Workspace::new(
            event.session.cwd.clone(),
            home.clone(),
            PathBuf::new(),
            Vec::new(),
        );
        let mut probe = Permissions::new(project.clone(), home.clone());
        probe
            .add_rules(Behavior::Ask, std::slice::from_ref(rule))
            .is_err()
            || tool
                .request(&call.input, &workspace)
                .is_ok_and(|request| probe.asks_about(&request))
    }

    fn interpret(
        &self,
        event: &Event,
        Exit {
            code,
            stdout,
            stderr,
        }: &Exit,
    ) -> Result<Answer, String> {
        let failure = || format!("it exited with code {code}: {}", stderr.trim());
        let output = match code {
            2 => {
                return Ok(outbound::objection(event, stderr)
                    .map(Answer::from)
                    .unwrap_or_default());
            }
            // It could not be run, or was killed.
            126.. => return Err(failure()),
            1.. if self.blocks_on_failure() => return Err(failure()),
            _ => json_in(stdout)?,
        };
        if *code != 0 {
            (self.around.notice)(format!("{}: {}", self.name, failure()));
        }
        let Some(output) = output else {
            let is_context = matches!(
                event.moment,
                Moment::PromptSubmit(_) | Moment::SessionStart(_)
            );
            let context = Some(stdout.trim().to_owned())
                .filter(|text| is_context && *code == 0 && !text.is_empty());
            return Ok(Answer {
                rulings: Vec::new(),
                context: context.into_iter().collect(),
            });
        };
        if let Some(message) = output["systemMessage"].as_str() {
            (self.around.notice)(format!("{}: {message}", self.name));
        }
        outbound::answer(event, &output)
    }
}

/// The answer in a hook's output. A stray line before or after it does not make it lost.
fn json_in(stdout: &str) -> Result<Option<Value>, String> {
    const KEYS: [&str; 4] = [
        "\"decision\"",
        "\"hookSpecificOutput\"",
        "\"continue\"",
        "\"systemMessage\"",
    ];
    if !KEYS.iter().any(|key| stdout.contains(key)) && !stdout.trim_start().starts_with('{') {
        return Ok(None);
    }
    let lines = stdout.split_inclusive('\n');
    let start: usize = lines
        .take_while(|line| !line.trim_start().starts_with('{'))
        .map(str::len)
        .sum();
    let values = serde_json::Deserializer::from_str(&stdout[start..]).into_iter::<Value>();
    let mut objects = values.map_while(Result::ok).peekable();
    if objects.peek().is_none() && start < stdout.len() {
        return Err("its answer is malformed JSON".to_owned());
    }
    let is_answer = |value: &Value| {
        KEYS.iter()
            .any(|key| value.get(key.trim_matches('"')).is_some())
    };
    Ok(objects.find(is_answer))
}
