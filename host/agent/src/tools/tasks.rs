//! Work that goes on in the background, and `TaskStop`, which ends it.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use tokio::sync::watch;

use super::typed::Typed;
use super::{CancellationToken, ToolContext, ToolOutput, Workspace};
use crate::lock;
use crate::permissions::Access;

type Running = Arc<Mutex<BTreeMap<String, CancellationToken>>>;

/// The background tasks that one agent started. Dropping this stops them.
#[derive(Default)]
pub struct Tasks {
    running: Running,
    reports: Arc<Mutex<Vec<String>>>,
    ended: watch::Sender<Vec<String>>,
}

/// A task's entry in [`Tasks`], which lasts as long as this does.
pub struct Registration {
    id: String,
    stop: CancellationToken,
    running: Running,
    reports: Arc<Mutex<Vec<String>>>,
    ended: watch::Sender<Vec<String>>,
}

impl Tasks {
    /// Lets `TaskStop` fire `stop` under the name `id`.
    pub fn register(&self, id: &str, stop: CancellationToken) -> Registration {
        lock(&self.running).insert(id.to_owned(), stop.clone());
        Registration {
            id: id.to_owned(),
            stop,
            running: self.running.clone(),
            reports: self.reports.clone(),
            ended: self.ended.clone(),
        }
    }

    /// Stops a task, and says whether it was running.
    pub fn stop(&self, id: &str) -> bool {
        lock(&self.running)
            .remove(id)
            .map(|stop| stop.cancel())
            .is_some()
    }

    /// Stops every task.
    pub fn stop_all(&self) {
        lock(&self.running)
            .values()
            .for_each(CancellationToken::cancel);
    }

    /// Every report so far, for a person to follow.
    pub(crate) fn ended(&self) -> watch::Receiver<Vec<String>> {
        self.ended.subscribe()
    }

    /// What the model should be told of commands that have ended since it was last told.
    pub fn take_reports(&self) -> Vec<String> {
        std::mem::take(&mut lock(&self.reports))
    }
}

impl Drop for Tasks {
    fn drop(&mut self) {
        self.stop_all();
    }
}

impl Registration {
    pub(super) async fn stopped(&self) {
        self.stop.cancelled().await;
    }

    pub(super) fn report(&self, text: String) {
        self.ended.send_modify(|ended| ended.push(text.clone()));
        lock(&self.reports).push(text);
    }
}

impl Drop for Registration {
    fn drop(&mut self) {
        lock(&self.running).remove(&self.id);
    }
}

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
