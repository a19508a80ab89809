//! Subagents: agents that another starts, each with a conversation of its own.

mod built_in;
mod definition;
mod memory;
mod outfit;
mod task;
mod tool;

use std::collections::BTreeMap;

pub(crate) use self::built_in::built_in_agents;
pub use self::definition::{AgentDefinition, AgentServer, MemoryScope};
pub(crate) use self::outfit::Outfit;
pub(crate) use self::tool::AgentTool;

/// The most bytes of a report that its parent is sent.
const REPORT_LIMIT: usize = 100_000;

/// The error lists the types that there are.
pub(crate) fn find<'a>(
    agents: &'a BTreeMap<String, AgentDefinition>,
    name: &str,
) -> Result<&'a AgentDefinition, String> {
    agents.get(name).ok_or_else(|| {
        let known: Vec<&str> = agents.keys().map(String::as_str).collect();
        format!(
            "there is no agent type {name}; the types are: {}",
            known.join(", ")
        )
    })
}
