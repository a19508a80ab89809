//! The tool through which the model gives an answer that fits a JSON schema.

use std::sync::Mutex;

use jsonschema::Validator;
use serde_json::Value;

use crate::permissions::Access;
use crate::tools::{BoxFuture, Tool, ToolContext, ToolOutput, Workspace};
use crate::{StartError, lock};

pub(crate) struct AnswerTool {
    schema: Value,
    validator: Validator,
    answer: Mutex<Option<Value>>,
}

impl AnswerTool {
    pub fn new(schema: Value) -> Result<Self, StartError> {
        let unusable = |problem: String| StartError::Options(format!("--json-schema {problem}"));
        if schema["type"] != "object" {
            return Err(unusable(
                r#"must have "type": "object" at its top; put other values in a property"#.into(),
            ));
        }
        let validator = jsonschema::validator_for(&schema)
            .map_err(|error| unusable(format!("is no valid schema: {error}")))?;
        Ok(Self {
            schema,
            validator,
            answer: Mutex::new(None),
        })
    }

    pub fn take(&self) -> Option<Value> {
        lock(&self.answer).take()
    }
}

impl Tool for AnswerTool {
    fn name(&self) -> &str {
        "StructuredOutput"
    }

    fn description(&self) -> &str {
        "Gives your final answer in the form that the user needs, and ends the turn. Call it once, when the work is done."
    }

    fn schema(&self) -> Value {
        self.schema.clone()
    }

    fn access(&self, input: &Value, _: &Workspace) -> Result<Access, String> {
        let errors = self.validator.iter_errors(input).take(10);
        let problems: Vec<_> = errors
            .map(|error| format!("at '{}': {error}", error.instance_path()))
            .collect();
        if problems.is_empty() {
            return Ok(Access::Session);
        }
        Err(format!(
            "The answer does not fit the schema:\n{}",
            problems.join("\n")
        ))
    }

    fn call(&self, input: Value, _: ToolContext) -> BoxFuture<'_, ToolOutput> {
        *lock(&self.answer) = Some(input);
        Box::pin(async { ToolOutput::text("The answer was accepted.") })
    }
}
