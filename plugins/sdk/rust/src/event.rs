//! What a hook is told. Each part is fetched from the host when it is first asked for.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use serde_json::Value;
use serde_json::value::RawValue;

pub use crate::bindings::event::{Path, SessionInfo as Session};
pub use crate::bindings::types::ToolKind as Kind;
use crate::bindings::{event, shell, types};

/// The session that the current event or tool call belongs to.
pub fn session() -> Session {
    event::session()
}

/// A tool call.
#[derive(Debug)]
pub struct Call {
    /// The agent's own name for the tool.
    pub name: String,
    /// What the tool does, in any agent.
    pub kind: Kind,
    analysis: OnceCell<shell::Analysis>,
}

impl Call {
    pub(crate) fn new(call: types::ToolCall) -> Call {
        Call {
            name: call.name,
            kind: call.kind,
            analysis: OnceCell::new(),
        }
    }

    /// The tool's input.
    pub fn input(&self) -> Value {
        serde_json::from_str(&self.input_json()).expect("the host sends JSON")
    }

    /// The tool's input, as JSON text.
    pub fn input_json(&self) -> String {
        event::input()
    }

    /// The string under one key of the tool's input. Makes a smaller component than [`input`](Self::input).
    pub fn argument(&self, key: &str) -> Option<String> {
        let json = self.input_json();
        let fields: BTreeMap<String, &RawValue> = serde_json::from_str(&json).ok()?;
        serde_json::from_str(fields.get(key)?.get()).ok()
    }

    /// The text of a shell call.
    pub fn command(&self) -> Option<String> {
        event::command()
    }

    /// What a shell call would run. Empty for any other call.
    pub fn shell(&self) -> &shell::Analysis {
        self.analysis.get_or_init(shell::analyse)
    }

    /// What a read, write or search touches. For a shell call, the words that lead through a link.
    /// For an MCP tool or an unknown one, the arguments that are named like paths.
    pub fn paths(&self) -> Vec<Path> {
        event::paths()
    }

    /// Each piece of text that a write would put into a file.
    pub fn written(&self) -> Vec<String> {
        event::written()
    }

    /// What a fetch would fetch.
    pub fn url(&self) -> Option<String> {
        event::url()
    }
}

/// What a tool call gave.
#[derive(Debug)]
pub struct Output {
    /// Whether the tool reported an error.
    pub failed: bool,
}

impl Output {
    /// What the model would be shown.
    pub fn text(&self) -> String {
        event::text()
    }
}

/// A model's wish to end its turn.
#[derive(Debug)]
pub struct Stop {
    /// How often it has been sent back since the user's prompt.
    pub continuations: u32,
}

impl Stop {
    /// What it said last.
    pub fn last_message(&self) -> String {
        event::text()
    }
}

/// The tool calls that a hook is called for. A [`Kind`] or an array of them converts to one.
#[derive(Debug, Default)]
pub struct Matcher {
    pub(crate) kinds: Vec<Kind>,
    pub(crate) tools: Vec<&'static str>,
    pub(crate) mentions: Vec<&'static str>,
}

impl Matcher {
    /// Every call.
    pub fn any() -> Matcher {
        Matcher::default()
    }

    /// Calls to the tools that an agent knows by these names. One that ends in `*` is a prefix.
    pub fn tools(names: impl IntoIterator<Item = &'static str>) -> Matcher {
        Matcher {
            tools: names.into_iter().collect(),
            ..Matcher::default()
        }
    }

    /// Widens it to the tools of these names too, as in [`tools`](Self::tools).
    #[must_use]
    pub fn or_tools(mut self, names: impl IntoIterator<Item = &'static str>) -> Matcher {
        self.tools.extend(names);
        self
    }

    /// Narrows it to the calls whose input holds `text`, or another text given here. For any other
    /// call the plugin is not even loaded. Quoting can hide a word, so match commands by analysis.
    #[must_use]
    pub fn mentioning(mut self, text: &'static str) -> Matcher {
        self.mentions.push(text);
        self
    }
}

impl From<Kind> for Matcher {
    fn from(kind: Kind) -> Matcher {
        [kind].into()
    }
}

impl<const N: usize> From<[Kind; N]> for Matcher {
    fn from(kinds: [Kind; N]) -> Matcher {
        Matcher {
            kinds: kinds.into(),
            ..Matcher::default()
        }
    }
}
