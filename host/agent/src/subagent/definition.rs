//! What makes one type of agent.

use serde::de::Error as _;
use serde::{Deserialize, Deserializer};
use serde_json::{Map, Value};

use crate::list::List;
use crate::model::Effort;
use crate::permissions::{Mode, Rule};

/// One type of agent. It deserialises from an agent file's front matter, from `--agents` and from
/// the Agent SDKs' form; keys that Tenter has no use for, such as `color`, are ignored.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct AgentDefinition {
    /// Tells the parent when to use it.
    pub description: String,
    /// Its system prompt.
    pub prompt: String,
    /// The only tools that it has, each perhaps narrowed by a specifier. By default, its parent's.
    #[serde(deserialize_with = "rules")]
    pub tools: Option<Vec<Rule>>,
    /// Deny rules for it and for the agents that it starts.
    #[serde(deserialize_with = "rules")]
    pub disallowed_tools: Option<Vec<Rule>>,
    /// An alias, an id or `inherit`.
    pub model: Option<String>,
    /// By default, its parent's.
    pub effort: Option<Effort>,
    /// It applies only if it is narrower than the parent's.
    pub permission_mode: Option<Mode>,
    /// The most requests that it makes.
    pub max_turns: Option<u32>,
    /// Whether it runs in the background even if the call asks to wait.
    pub background: Option<bool>,
    /// The skills whose text it starts with.
    #[serde(deserialize_with = "List::items")]
    pub skills: Vec<String>,
    /// The MCP servers whose tools it has besides `tools`.
    pub mcp_servers: Option<Vec<AgentServer>>,
    /// Where it keeps notes between runs.
    pub memory: Option<MemoryScope>,
    /// Its first prompt, when it is the main agent.
    pub initial_prompt: Option<String>,
}

/// An entry of [`AgentDefinition::mcp_servers`].
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(
    untagged,
    expecting = "a server's name, or a map of names to configurations"
)]
pub enum AgentServer {
    /// One of the session's servers.
    Named(String),
    /// Servers that run only while the agent does, as in `.mcp.json`.
    Inline(Map<String, Value>),
}

/// Who shares an agent's notes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum MemoryScope {
    /// All of the user's projects.
    User,
    /// Everyone who works on the project.
    Project,
    /// This copy of the project.
    Local,
}

fn rules<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Vec<Rule>>, D::Error> {
    Option::<List>::deserialize(deserializer)?
        .map(|list| Rule::parse_list(&list.into_line()).map_err(D::Error::custom))
        .transpose()
}
