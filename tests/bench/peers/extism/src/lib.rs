//! The `no-sudo` guard as an Extism plugin. It only splits the command at spaces.

use extism_pdk::{FnResult, plugin_fn};

#[derive(serde::Deserialize)]
struct Call {
    command: String,
}

#[plugin_fn]
pub fn judge(call: String) -> FnResult<&'static str> {
    let Call { command } = serde_json::from_str(&call)?;
    let runs_sudo = command.split_whitespace().any(|word| word == "sudo");
    Ok(if runs_sudo { "deny" } else { "pass" })
}
