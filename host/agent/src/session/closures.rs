//! Tools and hooks from closures.

use serde_json::Value;
use tenter_policy::{Answer, Event, Hook};
use tenter_runtime::Handler;

use crate::tools::{BoxFuture, Tool, ToolContext, ToolOutput};

/// A tool that is an async closure. Like an MCP tool, it needs an allow rule or approval.
pub struct ToolFn<F> {
    name: String,
    description: String,
    schema: Value,
    read_only: bool,
    run: F,
}

impl<F, Output> ToolFn<F>
where
    F: Fn(Value) -> Output + Send + Sync,
    Output: Future<Output = ToolOutput> + Send + 'static,
{
    /// `run` gets the model's input as it is, which may not fit `schema`.
    pub fn new(
        name: impl Into<String>,
        description: impl Into<String>,
        schema: Value,
        run: F,
    ) -> Self {
        Self {
            name: name.into(),
            description: description.into(),
            schema,
            read_only: false,
            run,
        }
    }

    /// Promises that it changes nothing, so that it may run in parallel and in `plan` mode.
    #[must_use]
    pub fn read_only(self) -> Self {
        Self {
            read_only: true,
            ..self
        }
    }
}

impl<F, Output> Tool for ToolFn<F>
where
    F: Fn(Value) -> Output + Send + Sync,
    Output: Future<Output = ToolOutput> + Send + 'static,
{
    fn name(&self) -> &str {
        &self.name
    }

    fn description(&self) -> &str {
        &self.description
    }

    fn schema(&self) -> Value {
        self.schema.clone()
    }

    fn is_read_only(&self) -> bool {
        self.read_only
    }

    fn call(&self, input: Value, _: ToolContext) -> BoxFuture<'_, ToolOutput> {
        Box::pin((self.run)(input))
    }
}

/// A hook that is an async closure. It joins the plugins' chain, and an error counts as a plugin's failure.
pub struct HookFn<F> {
    name: String,
    hook: Hook,
    judge: F,
}

impl<F, Output> HookFn<F>
where
    F: Fn(Event) -> Output + Send + Sync,
    Output: Future<Output = Result<Answer, String>> + Send + 'static,
{
    /// Calls `judge` at every event of `hook`. Its verdicts are shown under `name`.
    pub fn new(name: impl Into<String>, hook: Hook, judge: F) -> Self {
        Self {
            name: name.into(),
            hook,
            judge,
        }
    }
}

impl<F, Output> Handler for HookFn<F>
where
    F: Fn(Event) -> Output + Send + Sync,
    Output: Future<Output = Result<Answer, String>> + Send + 'static,
{
    fn name(&self) -> &str {
        &self.name
    }

    fn handles(&self, event: &Event) -> bool {
        event.hook() == self.hook
    }

    fn judge<'a>(&'a self, event: &'a Event) -> BoxFuture<'a, Result<Answer, String>> {
        Box::pin((self.judge)(event.clone()))
    }

    /// It may be there to hide something.
    fn hides_output(&self) -> bool {
        true
    }
}
