//! Routes each WIT export to the handler that the author declared.

use crate::bindings::exports::tenter::plugin::{describe, post_tool_use, pre_tool_use};
use crate::bindings::rest::exports::tenter::plugin as rest;
use crate::bindings::{event, types};
use crate::{Call, Objection, Output, Plugin, Stop};

unsafe extern "Rust" {
    /// Defined by the `plugin!` and `guard!` macros.
    safe fn __tenter_plugin() -> Plugin;
}

/// What implements each export.
pub struct Exports;

/// Runs a handler, which the manifest has promised the host.
fn run<H, T>(handler: Option<H>, call: impl FnOnce(H) -> crate::Result<T>) -> Result<T, String> {
    call(handler.ok_or("the plugin has no such handler")?).map_err(|error| error.to_string())
}

fn rulings(objections: Vec<Objection>) -> Vec<types::Ruling> {
    objections
        .into_iter()
        .map(|objection| objection.0)
        .collect()
}

impl describe::Guest for Exports {
    fn describe() -> String {
        serde_json::to_string(&__tenter_plugin())
            .unwrap_or_else(|error| panic!("a schema is not JSON: {error}"))
    }
}

impl rest::init::Guest for Exports {
    fn init(settings: String) -> Result<(), String> {
        run(__tenter_plugin().handlers.init, |start| start(&settings))
    }
}

impl pre_tool_use::Guest for Exports {
    fn handle(call: types::ToolCall) -> Result<Vec<types::CallVerdict>, String> {
        let verdicts = run(__tenter_plugin().handlers.pre_tool_use, |judge| {
            judge(&Call::new(call))
        })?;
        Ok(verdicts.into_iter().map(|verdict| verdict.0).collect())
    }
}

impl post_tool_use::Guest for Exports {
    fn handle(call: types::ToolCall, failed: bool) -> Result<Vec<types::OutputVerdict>, String> {
        let verdicts = run(__tenter_plugin().handlers.post_tool_use, |judge| {
            judge(&Call::new(call), &Output { failed })
        })?;
        Ok(verdicts.into_iter().map(|verdict| verdict.0).collect())
    }
}

impl rest::stop::Guest for Exports {
    fn handle(continuations: u32) -> Result<Vec<types::Ruling>, String> {
        run(__tenter_plugin().handlers.stop, |judge| {
            judge(&Stop { continuations })
        })
        .map(rulings)
    }
}

impl rest::subagent_stop::Guest for Exports {
    fn handle(continuations: u32) -> Result<Vec<types::Ruling>, String> {
        run(__tenter_plugin().handlers.subagent_stop, |judge| {
            judge(&Stop { continuations })
        })
        .map(rulings)
    }
}

impl rest::prompt_submit::Guest for Exports {
    fn handle() -> Result<Vec<types::Ruling>, String> {
        run(__tenter_plugin().handlers.prompt_submit, |judge| {
            judge(&event::text())
        })
        .map(rulings)
    }
}

impl rest::session_start::Guest for Exports {
    fn handle(source: String) -> Result<(), String> {
        run(__tenter_plugin().handlers.session_start, |start| {
            start(&source)
        })
    }
}

impl rest::session_end::Guest for Exports {
    fn handle(reason: String) -> Result<(), String> {
        run(__tenter_plugin().handlers.session_end, |end| end(&reason))
    }
}

impl rest::tools::Guest for Exports {
    fn call(name: String, arguments: String) -> Result<String, String> {
        let tool = __tenter_plugin()
            .tools
            .into_iter()
            .find(|tool| tool.name == name);
        run(tool, |tool| (tool.run)(&arguments))
    }
}
