//! What a plugin says about itself in `describe`.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Event, Grants, Hook, ToolCall, ToolKind};

const MAX_MENTIONS: usize = 16;

/// What a plugin is, what it handles and what it wants.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Manifest {
    /// The name under which it is configured: up to 64 lower-case letters, digits, `-` and `_`.
    pub name: String,
    /// The plugin's own version.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub version: String,
    /// One line on what it does.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub description: String,
    /// The hooks to call, each with the tool calls that it cares about.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub hooks: BTreeMap<Hook, Matcher>,
    /// The rules that its verdicts name.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rules: Vec<RuleInfo>,
    /// The tools that it gives the model.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tools: Vec<ToolInfo>,
    /// A JSON Schema for its `settings` table.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub settings: Option<Value>,
    /// The capabilities that it asks for. It gets those that the operator also grants.
    #[serde(default, skip_serializing_if = "Grants::is_empty")]
    pub wants: Grants,
    /// Whether to call `init` once and start every call from a snapshot.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub init: bool,
}

/// Which tool calls a hook is called for: those that fit either list, or all if both are empty.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Matcher {
    /// Kinds of tool, which mean the same in every agent.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub kinds: Vec<ToolKind>,
    /// An agent's own tool names. One that ends in `*` is a prefix.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tools: Vec<String>,
    /// If not empty, narrows those to the calls with one of these texts in a string of their input.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub mentions: Vec<String>,
}

/// A rule that an operator can switch off, or change between ask and deny.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RuleInfo {
    /// Its stable id.
    pub id: String,
    /// One line on what it stops.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub description: String,
}

/// A tool that a plugin gives the model.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct ToolInfo {
    /// Up to 64 letters, digits, `-` and `_`.
    pub name: String,
    /// Tells the model what it does and when to use it.
    pub description: String,
    /// A JSON Schema of type `object` for its arguments.
    pub schema: Value,
    /// Whether it changes nothing.
    #[serde(default)]
    pub read_only: bool,
}

/// Why a manifest was refused.
#[derive(Debug, thiserror::Error)]
pub enum ManifestError {
    /// It does not fit the schema.
    #[error("{0}")]
    Shape(#[from] serde_json::Error),
    /// The plugin's name is unusable.
    #[error(
        "the name {0:?} must be 1 to 64 lower-case letters, digits, `-` or `_`, and not start with `-`"
    )]
    Name(String),
    /// What it wants cannot be granted, for this reason.
    #[error("in `wants`, {0}")]
    Wants(String),
    /// A matcher would be slow.
    #[error("a matcher may have at most {MAX_MENTIONS} mentions")]
    Mentions,
    /// A tool is unusable, for this reason.
    #[error("the tool {0:?} {1}")]
    Tool(String, &'static str),
}

impl Manifest {
    /// Reads and checks what `describe` returned.
    pub fn parse(json: &str) -> Result<Manifest, ManifestError> {
        let manifest: Manifest = serde_json::from_str(json)?;
        if !is_plugin_name(&manifest.name) {
            return Err(ManifestError::Name(manifest.name));
        }
        if !manifest.wants.credentials.is_empty() {
            return Err(ManifestError::Wants(
                "`credentials` are the operator's to name; remove them".to_owned(),
            ));
        }
        manifest.wants.check().map_err(ManifestError::Wants)?;
        // Matching runs in the host, outside any deadline.
        if manifest
            .hooks
            .values()
            .any(|matcher| matcher.mentions.len() > MAX_MENTIONS)
        {
            return Err(ManifestError::Mentions);
        }
        let mut seen = BTreeSet::new();
        for tool in &manifest.tools {
            let fault = if !is_identifier(&tool.name) {
                "needs a name of 1 to 64 letters, digits, `-` or `_`"
            } else if ToolKind::of(&tool.name) != ToolKind::Other {
                "has the name of an agent's own tool; rename it"
            } else if !seen.insert(&tool.name) {
                "is declared twice; rename one"
            } else if tool.schema["type"] != "object" {
                "needs a schema with \"type\": \"object\""
            } else {
                continue;
            };
            return Err(ManifestError::Tool(tool.name.clone(), fault));
        }
        Ok(manifest)
    }

    /// Whether the plugin wants to be called for this event.
    pub fn handles(&self, event: &Event) -> bool {
        self.hooks
            .get(&event.hook())
            .is_some_and(|matcher| event.call().is_none_or(|call| matcher.matches(call)))
    }
}

impl Matcher {
    /// Whether this call fits.
    pub fn matches(&self, call: &ToolCall) -> bool {
        self.matches_tool(&call.name)
            && (self.mentions.is_empty() || self.is_mentioned_in(&call.input))
    }

    fn is_mentioned_in(&self, value: &Value) -> bool {
        match value {
            Value::String(text) => self.mentions.iter().any(|mention| text.contains(mention)),
            Value::Array(items) => items.iter().any(|item| self.is_mentioned_in(item)),
            Value::Object(fields) => fields.values().any(|field| self.is_mentioned_in(field)),
            Value::Null | Value::Bool(_) | Value::Number(_) => false,
        }
    }

    fn matches_tool(&self, tool: &str) -> bool {
        let fits = |name: &String| {
            name.strip_suffix('*')
                .map_or(name == tool, |prefix| tool.starts_with(prefix))
        };
        (self.kinds.is_empty() && self.tools.is_empty())
            || self.kinds.contains(&ToolKind::of(tool))
            || self.tools.iter().any(fits)
    }
}

/// Whether `name` can name a plugin. Such a name is safe in a path, a command line and a TOML key.
pub fn is_plugin_name(name: &str) -> bool {
    is_identifier(name)
        && !name.starts_with('-')
        && !name.bytes().any(|byte| byte.is_ascii_uppercase())
}

fn is_identifier(name: &str) -> bool {
    (1..=64).contains(&name.len())
        && name
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
}
