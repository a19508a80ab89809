//! `TaskStop`: ends work that goes on in the background.

use super::typed::Typed;
use super::{ToolContext, ToolOutput, Workspace};
use crate::permissions::Access;

pub(super) struct TaskStop;

#[derive(serde::Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Input {
    /// The id that was given when the task started.
    #[serde(alias = "shell_id")]
    task_id: String,
}

impl Typed for TaskStop {
    type Input = Input;
    const NAME: &str = "TaskStop";

    fn describe(&self) -> &str {
        "Ends a command or a subagent that you started in the background."
    }

    fn touches(&self, _: &Input, _: &Workspace) -> Result<Access, String> {
        Ok(Access::Session)
    }

    async fn run(
        &self,
        Input { task_id }: Input,
        context: ToolContext,
    ) -> Result<ToolOutput, String> {
        if !context.workspace.tasks().stop(&task_id) {
            return Err(format!(
                "No task {task_id} is running; it may have ended by itself."
            ));
        }
        Ok(ToolOutput::text(format!("Stopped {task_id}.")))
    }
}
