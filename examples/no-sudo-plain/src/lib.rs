//! The no-sudo guard with no SDK: plain wit-bindgen, and a world of just what it uses.

use exports::tenter::plugin::{describe, pre_tool_use};
use tenter::plugin::shell;
use tenter::plugin::types::{CallVerdict, Ruling, ToolCall};

wit_bindgen::generate!({
    path: "../../wit",
    inline: "package example:no-sudo;
        world guard {
            import tenter:plugin/shell@0.1.0;
            export tenter:plugin/describe@0.1.0;
            export tenter:plugin/pre-tool-use@0.1.0;
        }",
    generate_all,
});

const MANIFEST: &str = r#"{
    "name": "no-sudo",
    "hooks": { "pre-tool-use": { "kinds": ["shell"] } },
    "rules": [{ "id": "sudo", "description": "Any command that runs sudo" }]
}"#;

struct Guard;

impl describe::Guest for Guard {
    fn describe() -> String {
        MANIFEST.to_owned()
    }
}

impl pre_tool_use::Guest for Guard {
    fn handle(_: ToolCall) -> Result<Vec<CallVerdict>, String> {
        let commands = shell::analyse().commands;
        let runs_sudo = commands.iter().any(|command| command.program == "sudo");
        let ruling = runs_sudo.then(|| Ruling {
            rule: "sudo".to_owned(),
            reason: "sudo is not allowed here. Do without it.".to_owned(),
        });
        Ok(ruling.into_iter().map(CallVerdict::Deny).collect())
    }
}

export!(Guard);
