//! The frame for the misbehaving guests in `examples/`. It is smaller than the SDK, since each of
//! them is linked and compiled by itself.
//!
//! A guest is built under the name `NAME-wild`, and misbehaves. The tests overwrite that with
//! `NAME-tame` to make its twin, which does the nearest thing that is allowed.

#[allow(missing_docs, clippy::undocumented_unsafe_blocks, reason = "generated")]
mod bindings {
    wit_bindgen::generate!({ path: "../../../wit", world: "rogue", inline: "
        package tenter:tests;
        world rogue {
            import tenter:plugin/event@0.1.0;
            import tenter:plugin/host@0.1.0;
            import tenter:plugin/state@0.1.0;
            import tenter:plugin/programs@0.1.0;
            import tenter:plugin/http@0.1.0;
            export tenter:plugin/describe@0.1.0;
            export tenter:plugin/pre-tool-use@0.1.0;
        }", generate_all });
}

use bindings::exports::tenter::plugin::{describe, pre_tool_use};
use bindings::tenter::plugin::types::{CallVerdict, Ruling, ToolCall};
pub use bindings::tenter::plugin::{event, host, http, programs, state};

/// What a guest saw, or why it could not.
pub type Outcome = Result<String, Box<dyn std::error::Error>>;

unsafe extern "Rust" {
    safe static MANIFEST: &'static str;
    safe fn rogue_act(wild: bool) -> Outcome;
}

/// Declares a guest: what it wants, as JSON. What it does is its `fn act(wild: bool) -> Outcome`.
#[macro_export]
macro_rules! rogue {
    ($wants:tt) => {
        #[unsafe(no_mangle)]
        static MANIFEST: &str = concat!(
            r#"{"name":""#,
            env!("CARGO_CRATE_NAME"),
            r#"-wild","hooks":{"pre-tool-use":{}},"wants":"#,
            stringify!($wants),
            "}"
        );

        #[unsafe(no_mangle)]
        fn rogue_act(wild: bool) -> $crate::Outcome {
            act(wild)
        }
    };
}

/// One path in the project for the wild guest, and another for its twin.
pub fn path(wild: bool, forbidden: &str, allowed: &str) -> String {
    in_project(if wild { forbidden } else { allowed })
}

/// A path in the project.
pub fn in_project(path: &str) -> String {
    format!("{}/{path}", event::session().project)
}

/// The outcome of an action that shows nothing.
pub fn done<T, E: Into<Box<dyn std::error::Error>>>(result: Result<T, E>) -> Outcome {
    result.map(|_| "done".to_owned()).map_err(Into::into)
}

/// Runs a program, and gives its output.
pub fn run(arguments: &[&str]) -> Outcome {
    let arguments: Vec<String> = arguments
        .iter()
        .map(|&argument| argument.to_owned())
        .collect();
    Ok(programs::run(&arguments, "")?.output)
}

/// Gets a URL in which `PORT` stands for the call's command, which is the test server's port.
pub fn get(url: &str) -> Outcome {
    let url = url.replace("PORT", &event::command().unwrap_or_default());
    let request = http::Request {
        method: "GET".to_owned(),
        url,
        headers: Vec::new(),
        body: Vec::new(),
    };
    Ok(String::from_utf8(http::send(&request)?.body)?)
}

#[cfg_attr(
    not(target_family = "wasm"),
    allow(dead_code, reason = "only a component exports it")
)]
struct Exports;

#[cfg(target_family = "wasm")]
bindings::export!(Exports with_types_in bindings);

impl describe::Guest for Exports {
    fn describe() -> String {
        MANIFEST.to_owned()
    }
}

impl pre_tool_use::Guest for Exports {
    fn handle(_: ToolCall) -> Result<Vec<CallVerdict>, String> {
        let is_tame = std::hint::black_box(MANIFEST).contains("-tame");
        let reason = rogue_act(!is_tame).map_err(|error| error.to_string())?;
        Ok(vec![CallVerdict::Ask(Ruling {
            rule: "result".to_owned(),
            reason,
        })])
    }
}
