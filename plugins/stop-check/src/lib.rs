//! Runs checks before the agent may end its turn.

use serde::Deserialize;
use tenter_sdk::serde_json::{Map, Value, from_value};
use tenter_sdk::{Objection, Plugin, Result, Stop, programs};

#[derive(Deserialize)]
struct Check {
    run: Vec<String>,
}

tenter_sdk::plugin!(
    Plugin::new("stop-check")
        .description(env!("CARGO_PKG_DESCRIPTION"))
        .rule("failed", "A check fails when the agent wants to stop")
        .settings(include_str!("../settings.schema.json"))
        .wants_run("**")
        .stop(check)
);

fn check(_: &Stop) -> Result<Option<Objection>> {
    for (name, table) in tenter_sdk::settings::<Map<String, Value>>()? {
        let Check { run } = from_value(table)?;
        let exit = programs::run(&run, "")?;
        if exit.code != 0 {
            let reason = format!(
                "The check {name} fails: `{}` exited with {}. Mend it before you finish.\n{}",
                run.join(" "),
                exit.code,
                tenter_secrets::excerpt(&[exit.output, exit.errors].join("\n"))
            );
            return Ok(Some(Objection::new("failed", reason)));
        }
    }
    Ok(None)
}
