//! The `Agent` tool.

use std::fmt::Write;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::AgentDefinition;
use super::built_in::GENERAL;
use super::task::Subagent;
use crate::TaskStatus;
use crate::agent::Actor;
use crate::model::Effort;
use crate::permissions::Access;
use crate::tools::typed::Typed;
use crate::tools::{Tool, ToolContext, ToolOutput, Workspace};

pub(crate) struct AgentTool {
    parent: Arc<Actor>,
    description: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Input {
    /// The job in a few words, for the user.
    pub description: String,
    /// The job in full. The agent sees nothing of this conversation.
    pub prompt: String,
    /// The type of agent; general-purpose by default.
    subagent_type: Option<String>,
    /// opus, sonnet, haiku or fable, in place of the type's own model.
    pub model: Option<String>,
    /// low, medium, high, xhigh or max.
    #[schemars(with = "Option<String>")]
    pub effort: Option<Effort>,
    /// False to wait for the report. By default you go on, and it comes in a later message.
    pub run_in_background: Option<bool>,
}

impl Input {
    pub fn agent_type(&self) -> &str {
        self.subagent_type.as_deref().unwrap_or(GENERAL)
    }
}

impl AgentTool {
    /// The tool, if this agent may start others.
    pub fn of(parent: &Arc<Actor>) -> Option<Arc<dyn Tool>> {
        let core = &parent.core;
        if !core.has_built_in(Self::NAME)
            || !parent.bounds.has(Self::NAME)
            || parent.depth() >= core.limits.max_depth
        {
            return None;
        }
        let mut description = "Hands a job to another agent, which works in a conversation of its own and sends back one report. \
            Use it for independent jobs that can run side by side, and for searches whose details you do not need. The types of agent:"
            .to_owned();
        for (name, definition) in core
            .agents
            .iter()
            .filter(|(name, _)| parent.bounds.may_start(name))
        {
            let _ = write!(description, "\n- {name}: {}", definition.description);
        }
        Some(Arc::new(Self {
            parent: Arc::clone(parent),
            description,
        }))
    }

    fn definition(&self, input: &Input) -> Result<&AgentDefinition, String> {
        super::find(&self.parent.core.agents, input.agent_type())
    }
}

impl Typed for AgentTool {
    type Input = Input;
    const NAME: &str = "Agent";
    const OUTPUT_LIMIT: usize = super::REPORT_LIMIT;

    fn describe(&self) -> &str {
        &self.description
    }

    fn touches(&self, input: &Input, _: &Workspace) -> Result<Access, String> {
        self.definition(input)?;
        if input.prompt.trim().is_empty() {
            return Err("The prompt is empty; say what the agent is to do.".into());
        }
        Ok(Access::Agent(input.agent_type().to_owned()))
    }

    async fn run(&self, input: Input, context: ToolContext) -> Result<ToolOutput, String> {
        let subagent =
            Subagent::prepare(&self.parent, self.definition(&input)?, &input, &context).await?;
        let task = Arc::clone(subagent.task());
        let running = subagent.start().await;
        if task.background {
            let text = format!(
                "The agent has started as task {}. Its report will come in a later message; you need not wait or ask for it.",
                task.id
            );
            let structured = json!({"status": "async_launched", "agentId": task.id, "outputFile": task.transcript.to_string_lossy()});
            return Ok(ToolOutput::text(text).with_structured(structured));
        }
        let report = running.await.map_err(|error| error.to_string())?;
        if report.status != TaskStatus::Completed {
            return Err(report.summary);
        }
        let structured = json!({
            "status": "completed",
            "agentId": task.id,
            "agentType": task.agent_type,
            "content": [{"type": "text", "text": report.summary}],
            "totalTokens": report.usage.total_tokens,
            "totalToolUseCount": report.usage.tool_uses,
            "totalDurationMs": report.usage.duration.as_millis(),
        });
        Ok(ToolOutput::text(report.summary).with_structured(structured))
    }
}
