//! Turns a definition into an agent's tools, bounds and opening notes.

use std::sync::Arc;

use super::memory::{self, Memory};
use super::{AgentDefinition, AgentServer, MemoryScope};
use crate::agent::Bounds;
use crate::lock;
use crate::mcp::Servers;
use crate::permissions::Rule;
use crate::session::Core;
use crate::tools::Tool;

pub(crate) struct Outfit {
    pub tools: Vec<Arc<dyn Tool>>,
    pub bounds: Bounds,
    pub notes: Vec<String>,
}

impl Outfit {
    /// The error says what is wrong with the definition.
    pub async fn new(
        core: &Core,
        name: &str,
        definition: &AgentDefinition,
        parent: &Bounds,
    ) -> Result<Self, String> {
        let bounds = Bounds {
            tools: definition.tools.clone().or_else(|| parent.tools.clone()),
            modes: parent
                .modes
                .iter()
                .copied()
                .chain(definition.permission_mode)
                .collect(),
            denied: parent
                .denied
                .iter()
                .chain(definition.disallowed_tools.iter().flatten())
                .cloned()
                .collect(),
            memory: None,
        };
        let unusable = |problem: String| format!("the agent {name} cannot start: {problem}");
        bounds
            .apply(Arc::clone(&lock(&core.permissions)))
            .map_err(|error| unusable(error.to_string()))?;
        let tools = core
            .tools
            .iter()
            .filter(|tool| bounds.has(tool.name()))
            .cloned()
            .collect();
        let mut outfit = Self {
            tools,
            bounds,
            notes: core.context.opening_notes.clone(),
        };
        for name in &definition.skills {
            let skill = core
                .context
                .skill(name)
                .ok_or_else(|| unusable(format!("there is no skill {name}")))?;
            outfit
                .notes
                .push(format!("Follow the skill {name}:\n\n{}", skill.expand("")));
        }
        for server in definition.mcp_servers.iter().flatten() {
            outfit.add_server(core, server).await.map_err(unusable)?;
        }
        if let Some(scope) = definition
            .memory
            .filter(|_| !core.env.is_on("CLAUDE_CODE_DISABLE_AUTO_MEMORY"))
        {
            outfit.add_memory(core, name, scope).map_err(unusable)?;
        }
        Ok(outfit)
    }

    async fn add_server(&mut self, core: &Core, server: &AgentServer) -> Result<(), String> {
        match server {
            AgentServer::Named(name) => {
                let server = Rule {
                    tool_name: format!("mcp__{name}"),
                    rule_content: None,
                };
                let tools: Vec<_> = core
                    .tools
                    .iter()
                    .filter(|tool| server.names(tool.name()))
                    .cloned()
                    .collect();
                if tools.is_empty() {
                    return Err(format!(
                        "the session has no MCP server {name} with any tools"
                    ));
                }
                tools.into_iter().for_each(|tool| self.add_tool(tool));
                Ok(())
            }
            // The servers end when the last of their tools is dropped, with the agent.
            AgentServer::Inline(entries) => {
                let servers = Servers::start(entries, &[], &core.cwd, &core.env.overlay()).await;
                servers
                    .tools()
                    .into_iter()
                    .for_each(|tool| self.add_tool(tool));
                servers.failures().pop().map_or(Ok(()), Err)
            }
        }
    }

    fn add_memory(&mut self, core: &Core, name: &str, scope: MemoryScope) -> Result<(), String> {
        let memory = match scope {
            MemoryScope::User => Memory::locate(&core.config_dir, "agent-memory", name),
            MemoryScope::Project => Memory::locate(&core.cwd, ".claude/agent-memory", name),
            MemoryScope::Local => Memory::locate(&core.cwd, ".claude/agent-memory-local", name),
        }?;
        for tool in core
            .tools
            .iter()
            .filter(|tool| memory::TOOLS.contains(&tool.name()))
        {
            self.add_tool(memory.confine(Arc::clone(tool)));
        }
        self.notes.push(memory.note());
        self.bounds.memory = Some(memory.folder);
        Ok(())
    }

    /// A tool that it has already stays as it is.
    fn add_tool(&mut self, tool: Arc<dyn Tool>) {
        if self.tools.iter().all(|own| own.name() != tool.name()) {
            self.tools.push(tool);
        }
    }
}
