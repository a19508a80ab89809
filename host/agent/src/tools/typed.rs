//! Makes a [`Tool`] of a type with a typed input, so that schema and parser cannot disagree.

use std::borrow::Borrow;

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use super::{BoxFuture, Tool, ToolContext, ToolOutput, Workspace};
use crate::permissions::{Access, Place};

/// A built-in tool.
pub(crate) trait Typed: Send + Sync + 'static {
    type Input: DeserializeOwned + JsonSchema + Send;
    const NAME: &str;
    const READ_ONLY: bool = false;
    const OUTPUT_LIMIT: usize = super::OUTPUT_LIMIT;

    fn describe(&self) -> &str;

    fn touches(&self, input: &Self::Input, workspace: &Workspace) -> Result<Access, String>;

    fn run(
        &self,
        input: Self::Input,
        context: ToolContext,
    ) -> impl Future<Output = Result<ToolOutput, String>> + Send;
}

impl<T: Typed> Tool for T {
    fn name(&self) -> &str {
        T::NAME
    }

    fn description(&self) -> &str {
        self.describe()
    }

    fn schema(&self) -> Value {
        let settings = SchemaSettings::draft2020_12().with(|settings| {
            settings.meta_schema = None;
            settings.inline_subschemas = true;
        });
        let mut schema = settings.into_generator().into_root_schema_for::<T::Input>();
        schema.remove("title");
        schema.to_value()
    }

    fn is_read_only(&self) -> bool {
        T::READ_ONLY
    }

    fn access(&self, input: &Value, workspace: &Workspace) -> Result<Access, String> {
        self.touches(&parse::<T>(input)?, workspace)
    }

    fn output_limit(&self) -> usize {
        T::OUTPUT_LIMIT
    }

    fn call(&self, input: Value, context: ToolContext) -> BoxFuture<'_, ToolOutput> {
        Box::pin(async move {
            match parse::<T>(input) {
                Ok(input) => self.run(input, context).await.into(),
                Err(message) => ToolOutput::error(message),
            }
        })
    }
}

/// An input that is given by value is not copied, and may hold a whole file.
fn parse<'a, T: Typed>(input: impl Deserializer<'a> + Borrow<Value>) -> Result<T::Input, String> {
    // Serde would also fill a struct from an array, in which hooks would find no field.
    if !input.borrow().is_object() {
        return Err(format!("The input for {} must be an object.", T::NAME));
    }
    T::Input::deserialize(input).map_err(|error| format!("Bad input for {}: {error}.", T::NAME))
}

/// The one place that a file tool may touch.
pub(super) fn approved_place(context: &ToolContext) -> Result<&Place, String> {
    match &context.request.access {
        Access::Read(place) | Access::Write(place) => Ok(place),
        _ => Err("No path was approved for this call.".to_owned()),
    }
}

/// Runs file work on the approved place, off the session's thread.
pub(super) async fn at_approved_place(
    context: ToolContext,
    work: impl FnOnce(&Place, &ToolContext) -> Result<ToolOutput, String> + Send + 'static,
) -> Result<ToolOutput, String> {
    let task = tokio::task::spawn_blocking(move || work(approved_place(&context)?, &context));
    task.await.map_err(|error| error.to_string())?
}
