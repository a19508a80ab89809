//! What a tool is, and the tools that are built in.
//!
//! A call goes through [`Tool::request`], the hooks, [`Permissions::decide`], [`Tool::call`], the
//! hooks again, and last [`Workspace::fit`].

mod bash;
mod capture;
mod confined;
mod document;
mod edit;
mod glob;
mod grep;
pub(crate) mod http;
mod image;
mod output;
mod platform;
mod preview;
pub(crate) mod process;
mod raw_outputs;
mod read;
mod task_stop;
mod tasks;
pub(crate) mod typed;
mod walk;
mod web_fetch;
mod workspace;
mod write;

use std::sync::Arc;

pub use futures::future::BoxFuture;
use serde_json::Value;
pub use tokio_util::sync::CancellationToken;

pub(crate) use self::capture::Capture;
pub use self::image::Image;
pub use self::output::ToolOutput;
pub use self::preview::preview;
pub(crate) use self::raw_outputs::RawOutputs;
pub use self::tasks::{Registration, Tasks};
pub use self::workspace::Workspace;
use crate::permissions::{Access, Permissions, Request};

const OUTPUT_LIMIT: usize = 30_000;

/// Something that the model can call.
pub trait Tool: Send + Sync {
    /// The name that the model, rules and hooks know it by.
    fn name(&self) -> &str;

    /// What the model is told about it.
    fn description(&self) -> &str;

    /// The JSON Schema of its input.
    fn schema(&self) -> Value;

    /// Whether no call of it changes anything. For one call, see [`Request::is_read_only`].
    fn is_read_only(&self) -> bool {
        false
    }

    /// Checks an input and says what the call would touch. The error is for the model.
    fn access(&self, _input: &Value, _workspace: &Workspace) -> Result<Access, String> {
        Ok(Access::Other)
    }

    /// What is to be approved for this input. Make it again whenever the input changes.
    fn request(&self, input: &Value, workspace: &Workspace) -> Result<Request, String> {
        let access = self.access(input, workspace)?;
        Ok(Request::new(self.name(), access, self.is_read_only()))
    }

    /// The most bytes of its text that the model is sent; see [`Workspace::fit`].
    fn output_limit(&self) -> usize {
        OUTPUT_LIMIT
    }

    /// Runs an approved call. It ends soon after it is cancelled, and may also be dropped.
    fn call(&self, input: Value, context: ToolContext) -> BoxFuture<'_, ToolOutput>;
}

/// What one call runs with.
#[derive(Clone)]
pub struct ToolContext {
    /// The id of the model's `tool_use` block.
    pub tool_use_id: String,
    /// The working directory, and what else outlives a call.
    pub workspace: Arc<Workspace>,
    /// What was approved. File tools open this, and never resolve their input again.
    pub request: Arc<Request>,
    /// The rules in force, which hide files from searches and shape the Bash sandbox.
    pub permissions: Arc<Permissions>,
    /// Fires when the call is interrupted.
    pub cancel: CancellationToken,
}

/// The name that a tool has today. Rules, matchers and models still call `Agent` by its old one.
pub(crate) fn current_name(name: &str) -> &str {
    if name == "Task" { "Agent" } else { name }
}

/// The built-in tools that need nothing but a [`Workspace`], in a fixed order.
pub fn built_in() -> Vec<Arc<dyn Tool>> {
    vec![
        Arc::new(bash::Bash),
        Arc::new(read::Read),
        Arc::new(write::Write),
        Arc::new(edit::Edit),
        Arc::new(glob::Glob),
        Arc::new(grep::Grep),
        Arc::new(web_fetch::WebFetch),
        Arc::new(task_stop::TaskStop),
    ]
}
