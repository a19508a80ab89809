//! The tools that plugins give the model.

use std::sync::{Arc, OnceLock};

use jsonschema::Validator;
use serde_json::Value;
use tenter_policy::{Event, Moment, Session, ToolCall, ToolInfo, text};

use crate::sandbox::{Guest, Report};
use crate::{Host, Plugin};

/// One tool of one build of a plugin.
pub struct PluginTool {
    /// The plugin that offers it.
    pub plugin: Arc<Plugin>,
    index: usize,
    validator: OnceLock<Option<Validator>>,
}

/// What a plugin's tool gave.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ToolReply {
    /// The result or the error, for the model.
    pub text: String,
    /// Whether it is an error.
    pub failed: bool,
    /// What the plugin printed or logged, for its author.
    pub printed: String,
}

impl PluginTool {
    pub(crate) fn new(plugin: Arc<Plugin>, index: usize) -> PluginTool {
        PluginTool {
            plugin,
            index,
            validator: OnceLock::new(),
        }
    }

    /// Its name, description and schema.
    pub fn info(&self) -> &ToolInfo {
        &self.plugin.manifest().tools[self.index]
    }

    /// Checks arguments against its schema. The error tells the model what to change.
    pub fn check(&self, arguments: &Value) -> Result<(), String> {
        let ToolInfo { name, schema, .. } = self.info();
        let validator = self
            .validator
            .get_or_init(|| jsonschema::validator_for(schema).ok());
        match schema_faults(
            validator
                .as_ref()
                .ok_or_else(|| format!("The schema of {name} is invalid."))?,
            arguments,
        ) {
            Some(faults) => Err(format!(
                "The arguments do not fit the schema of {name}: {faults}"
            )),
            None => Ok(()),
        }
    }
}

impl Host {
    /// The plugin tool of this name, if one is on offer now.
    pub fn tool(&self, name: &str) -> Option<Arc<PluginTool>> {
        self.roster()
            .tools
            .iter()
            .find(|tool| tool.info().name == name)
            .cloned()
    }

    /// Checks the arguments and runs the tool. It dispatches no hooks: the caller does that around it.
    pub async fn call_tool(
        &self,
        tool: &PluginTool,
        session: Arc<Session>,
        arguments: Value,
    ) -> ToolReply {
        if let Err(text) = tool.check(&arguments) {
            return ToolReply {
                text,
                failed: true,
                printed: String::new(),
            };
        }
        let plugin = &tool.plugin;
        let call = Arc::new(ToolCall {
            id: String::new(),
            name: tool.info().name.clone(),
            input: arguments,
        });
        let subject = self.subject(Event {
            session,
            moment: Moment::PreToolUse(call.clone()),
        });
        let report = match plugin.code.linked(self.machine()).await {
            Ok(linked) => {
                linked
                    .tool(
                        self.machine(),
                        Guest::new(plugin.charter.clone(), subject),
                        &call,
                    )
                    .await
            }
            Err(failure) => Report::failed(failure),
        };
        let (text, failed) = match report.result {
            Ok(Ok(text)) => (text, false),
            Ok(Err(text)) => match plugin.lack(report.refusal) {
                Some(lack) if !text.contains(&lack) => {
                    (format!("{text}\n{}: {lack}.", plugin.name), true)
                }
                _ => (text, true),
            },
            Err(failure) => (
                format!(
                    "{}: {}",
                    plugin.name,
                    plugin.explain(&failure, report.refusal)
                ),
                true,
            ),
        };
        ToolReply {
            text,
            failed,
            printed: report.printed,
        }
    }
}

/// The first few ways in which `value` misses a schema, if it does.
pub(crate) fn schema_faults(validator: &Validator, value: &Value) -> Option<String> {
    let describe = |error: jsonschema::ValidationError<'_>| {
        let mut fault = match error.instance_path().as_str() {
            "" => error.to_string(),
            place => format!("at {place}, {error}"),
        };
        text::shorten(&mut fault, 500);
        fault
    };
    let faults: Vec<String> = validator.iter_errors(value).take(5).map(describe).collect();
    (!faults.is_empty()).then(|| faults.join("; "))
}
