//! The files in `.claude/agents/`.

use super::front_matter;
use crate::{AgentDefinition, AgentServer};

/// An agent's name and definition; `None` for a file with no front matter, such as a README.
pub(super) fn parse(text: &str) -> Result<Option<(String, AgentDefinition)>, String> {
    let (keys, body) = front_matter::split(text)?;
    if keys.is_empty() {
        return Ok(None);
    }
    if keys.contains_key("hooks") {
        return Err("an agent's own hooks cannot run here; move them to the settings".into());
    }
    let name = keys
        .get("name")
        .and_then(|name| name.as_str())
        .unwrap_or_default()
        .to_owned();
    let agent = AgentDefinition {
        prompt: body.to_owned(),
        ..front_matter::typed(keys)?
    };
    if name.is_empty() || agent.description.is_empty() {
        return Err("its front matter needs a `name` and a `description`".into());
    }
    Ok(Some((name, agent)))
}

/// Takes out what would give an agent more than its parent has, and says whether there was any.
pub(super) fn tighten(agent: &mut AgentDefinition) -> bool {
    let before = agent.clone();
    if let Some(servers) = &mut agent.mcp_servers {
        servers.retain(|server| matches!(server, AgentServer::Named(_)));
    }
    agent.permission_mode.take_if(|mode| mode.loosens());
    agent.memory = None;
    *agent != before
}
