//! The agent types that every session has.

use std::collections::BTreeMap;

use serde_json::json;

use super::AgentDefinition;

/// The type of a call that names none.
pub(super) const GENERAL: &str = "general-purpose";

pub(crate) fn built_in_agents() -> BTreeMap<String, AgentDefinition> {
    let read_only = ["Read", "Glob", "Grep", "Bash"];
    let agents = json!({
        GENERAL: {
            "description": "Does any job of several steps, with the tools that you have.",
            "prompt": crate::agent::SYSTEM_PROMPT,
        },
        "Explore": {
            "description": "Finds things in the code and answers questions about it. Changes nothing.",
            "prompt": "You search a codebase to answer a question. Try several names and places, read enough to be sure, and cite files and lines.",
            "tools": read_only,
            "permissionMode": "plan",
        },
        "Plan": {
            "description": "Studies the code and designs a change. Changes nothing.",
            "prompt": "You design changes to a codebase. Read the code concerned, then give ordered steps that name files and functions, the risks, and how to test the result.",
            "tools": read_only,
            "permissionMode": "plan",
        },
    });
    serde_json::from_value(agents).expect("the built-in definitions are valid")
}
