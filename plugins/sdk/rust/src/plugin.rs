//! A plugin's description of itself: its manifest and its handlers, in one value.

use std::collections::BTreeMap;

use serde::de::DeserializeOwned;
use serde::{Serialize, Serializer};
use serde_json::value::RawValue;

use crate::{Answer, Call, Kind, Matcher, Objection, Output, OutputVerdict, Result, Stop, Verdict};

type Hook<F> = Option<Box<F>>;
type OnCall = dyn Fn(&Call) -> Result<Vec<Verdict>>;
type OnOutput = dyn Fn(&Call, &Output) -> Result<Vec<OutputVerdict>>;
type OnStop = dyn Fn(&Stop) -> Result<Vec<Objection>>;
type OnText<T> = dyn Fn(&str) -> Result<T>;

/// What a plugin is, handles and wants. Hand one to [`plugin!`](crate::plugin).
#[derive(Default, Serialize)]
#[must_use]
pub struct Plugin {
    name: &'static str,
    version: &'static str,
    description: &'static str,
    hooks: BTreeMap<&'static str, Matcher>,
    #[serde(serialize_with = "rules")]
    rules: Vec<Box<dyn Fn() -> Vec<Rule>>>,
    pub(crate) tools: Vec<Tool>,
    settings: Option<Schema>,
    wants: BTreeMap<&'static str, Vec<&'static str>>,
    init: bool,
    #[serde(skip)]
    pub(crate) handlers: Handlers,
}

#[derive(Default)]
pub(crate) struct Handlers {
    pub(crate) init: Hook<OnText<()>>,
    pub(crate) pre_tool_use: Hook<OnCall>,
    pub(crate) post_tool_use: Hook<OnOutput>,
    pub(crate) stop: Hook<OnStop>,
    pub(crate) subagent_stop: Hook<OnStop>,
    pub(crate) prompt_submit: Hook<OnText<Vec<Objection>>>,
    pub(crate) session_start: Hook<OnText<()>>,
    pub(crate) session_end: Hook<OnText<()>>,
}

#[derive(Serialize)]
struct Rule {
    id: &'static str,
    description: &'static str,
}

impl Plugin {
    /// A plugin that operators know by this name: lower-case letters, digits, `-` and `_`.
    pub fn new(name: &'static str) -> Plugin {
        Plugin {
            name,
            ..Plugin::default()
        }
    }

    /// One line on what it does.
    pub fn description(self, description: &'static str) -> Plugin {
        Plugin {
            description,
            ..self
        }
    }

    /// Declares a rule that its verdicts name.
    pub fn rule(self, id: &'static str, description: &'static str) -> Plugin {
        self.rules(move || [(id, description)])
    }

    /// Declares many rules, as ids and descriptions. `list` is only called for the manifest.
    pub fn rules<I>(mut self, list: impl Fn() -> I + 'static) -> Plugin
    where
        I: IntoIterator<Item = (&'static str, &'static str)>,
    {
        self.rules.push(Box::new(move || {
            list()
                .into_iter()
                .map(|(id, description)| Rule { id, description })
                .collect()
        }));
        self
    }

    /// The JSON Schema that its [`settings`](crate::settings) must fit.
    pub fn settings(self, schema: &'static str) -> Plugin {
        Plugin {
            settings: Some(Schema(schema)),
            ..self
        }
    }

    /// Asks to read a folder or the files of a glob, such as `{project}/data`.
    pub fn wants_read(self, path: &'static str) -> Plugin {
        self.wants("read", path)
    }

    /// Asks to read and write a folder or the files of a glob.
    pub fn wants_write(self, path: &'static str) -> Plugin {
        self.wants("write", path)
    }

    /// Asks to send [`http`](crate::http) requests to a host.
    pub fn wants_http(self, host: &'static str) -> Plugin {
        self.wants("http", host)
    }

    /// Asks to read an environment variable.
    pub fn wants_env(self, name: &'static str) -> Plugin {
        self.wants("env", name)
    }

    /// Asks to run [`programs`](crate::programs) whose arguments fit a pattern.
    pub fn wants_run(self, pattern: &'static str) -> Plugin {
        self.wants("run", pattern)
    }

    /// Asks to give [`Verdict::allow`].
    pub fn wants_allow(self) -> Plugin {
        self.wants("verdicts", "allow")
    }

    /// Asks to give [`Verdict::rewrite`].
    pub fn wants_rewrite_input(self) -> Plugin {
        self.wants("verdicts", "rewrite-input")
    }

    /// Asks to give [`OutputVerdict::replace`].
    pub fn wants_rewrite_output(self) -> Plugin {
        self.wants("verdicts", "rewrite-output")
    }

    /// Runs `start` once with the settings. Every call then starts from the memory that it left.
    pub fn init<S: DeserializeOwned>(
        mut self,
        start: impl Fn(S) -> Result<()> + 'static,
    ) -> Plugin {
        self.handlers.init = Some(Box::new(move |settings| {
            start(serde_json::from_str(settings)?)
        }));
        Plugin { init: true, ..self }
    }

    /// Judges tool calls before they run.
    pub fn pre_tool_use<A: Answer<Verdict>>(
        mut self,
        calls: impl Into<Matcher>,
        judge: impl Fn(&Call) -> A + 'static,
    ) -> Plugin {
        self.handlers.pre_tool_use = Some(Box::new(move |call| judge(call).into_verdicts()));
        self.hook("pre-tool-use", calls.into())
    }

    /// Judges tools' outputs before the model sees them.
    pub fn post_tool_use<A: Answer<OutputVerdict>>(
        mut self,
        calls: impl Into<Matcher>,
        judge: impl Fn(&Call, &Output) -> A + 'static,
    ) -> Plugin {
        self.handlers.post_tool_use = Some(Box::new(move |call, output| {
            judge(call, output).into_verdicts()
        }));
        self.hook("post-tool-use", calls.into())
    }

    /// Judges whether the model may end its turn.
    pub fn stop<A: Answer<Objection>>(mut self, judge: impl Fn(&Stop) -> A + 'static) -> Plugin {
        self.handlers.stop = Some(Box::new(move |stop| judge(stop).into_verdicts()));
        self.hook("stop", Matcher::any())
    }

    /// Judges whether a subagent may end its turn.
    pub fn subagent_stop<A: Answer<Objection>>(
        mut self,
        judge: impl Fn(&Stop) -> A + 'static,
    ) -> Plugin {
        self.handlers.subagent_stop = Some(Box::new(move |stop| judge(stop).into_verdicts()));
        self.hook("subagent-stop", Matcher::any())
    }

    /// Judges a person's prompt.
    pub fn prompt_submit<A: Answer<Objection>>(
        mut self,
        judge: impl Fn(&str) -> A + 'static,
    ) -> Plugin {
        self.handlers.prompt_submit = Some(Box::new(move |prompt| judge(prompt).into_verdicts()));
        self.hook("prompt-submit", Matcher::any())
    }

    /// Runs when a session begins, with the agent's word for why, such as `startup` or `resume`.
    pub fn session_start(mut self, run: impl Fn(&str) -> Result<()> + 'static) -> Plugin {
        self.handlers.session_start = Some(Box::new(run));
        self.hook("session-start", Matcher::any())
    }

    /// Runs when a session ends, with the agent's word for why.
    pub fn session_end(mut self, run: impl Fn(&str) -> Result<()> + 'static) -> Plugin {
        self.handlers.session_end = Some(Box::new(run));
        self.hook("session-end", Matcher::any())
    }

    /// Gives the model a tool.
    pub fn tool(mut self, tool: Tool) -> Plugin {
        self.tools.push(tool);
        self
    }

    #[doc(hidden)]
    pub fn with_version(self, version: &'static str) -> Plugin {
        Plugin { version, ..self }
    }

    #[doc(hidden)]
    pub fn into_guard(self) -> Plugin {
        let is_of_tool_use = |hook: &&str| hook.ends_with("-tool-use");
        let needs_wasi = |want: &&str| matches!(*want, "write" | "env");
        assert!(
            self.hooks.keys().all(is_of_tool_use)
                && !self.wants.keys().any(needs_wasi)
                && self.tools.is_empty()
                && !self.init,
            "use `plugin!`: `guard!` has only the tool-use hooks, and writes no file and reads no variable"
        );
        self
    }

    fn wants(mut self, capability: &'static str, entry: &'static str) -> Plugin {
        self.wants.entry(capability).or_default().push(entry);
        self
    }

    fn hook(mut self, hook: &'static str, calls: Matcher) -> Plugin {
        self.hooks.insert(hook, calls);
        self
    }
}

/// A tool for the model.
#[derive(Serialize)]
#[serde(rename_all = "kebab-case")]
#[must_use]
pub struct Tool {
    pub(crate) name: &'static str,
    description: &'static str,
    schema: Schema,
    read_only: bool,
    #[serde(skip)]
    pub(crate) run: Box<OnText<String>>,
}

impl Tool {
    /// A tool whose arguments fit the JSON Schema `schema`. The host checks them before `run`.
    pub fn new<A: DeserializeOwned>(
        name: &'static str,
        description: &'static str,
        schema: &'static str,
        run: impl Fn(A) -> Result<String> + 'static,
    ) -> Tool {
        let run = Box::new(move |arguments: &str| run(serde_json::from_str(arguments)?));
        Tool {
            name,
            description,
            schema: Schema(schema),
            read_only: false,
            run,
        }
    }

    /// Says that it changes nothing, so that it may run beside other calls.
    pub fn read_only(self) -> Tool {
        Tool {
            read_only: true,
            ..self
        }
    }
}

/// JSON text that is only parsed for the manifest, so that calls do not pay for it.
struct Schema(&'static str);

impl Serialize for Schema {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        let json: &RawValue = serde_json::from_str(self.0).map_err(serde::ser::Error::custom)?;
        json.serialize(serializer)
    }
}

impl Serialize for Matcher {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        let kinds = self.kinds.iter().map(|kind| match kind {
            Kind::Shell => "shell",
            Kind::Read => "read",
            Kind::Write => "write",
            Kind::Search => "search",
            Kind::Fetch => "fetch",
            Kind::Mcp => "mcp",
            Kind::Subagent => "subagent",
            Kind::Other => "other",
        });
        serializer.collect_map([
            ("kinds", &kinds.collect()),
            ("tools", &self.tools),
            ("mentions", &self.mentions),
        ])
    }
}

fn rules<S: Serializer>(
    lists: &[Box<dyn Fn() -> Vec<Rule>>],
    serializer: S,
) -> std::result::Result<S::Ok, S::Error> {
    serializer.collect_seq(lists.iter().flat_map(|list| list()))
}
