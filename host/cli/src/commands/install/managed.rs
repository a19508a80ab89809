//! `tenter install --managed`: settings for an administrator to deploy.

use std::io::Write;

use serde_json::{Map, Value, json};
use tenter_runtime::Options;

use crate::wiring::entries::{self, Programs};
use crate::wiring::{Scope, Target};
use crate::{output, ui};

pub fn print(target: Target, options: &Options) -> anyhow::Result<()> {
    let programs = Programs::for_scope(Scope::Managed)?;
    let mut settings = Map::new();
    // Said here, it cannot be unsaid by a user or a project.
    let (key, hooks_on) = match target {
        Target::ClaudeCode => ("disableAllHooks", json!(false)),
        Target::Codex => ("features", json!({ "hooks": true })),
        Target::Gemini => ("hooksConfig", json!({ "enabled": true })),
    };
    settings.insert(key.to_owned(), hooks_on);
    entries::add_hooks(&mut settings, target, &programs)?;
    // The other two can only restrict MCP servers from this file.
    if target == Target::Gemini {
        entries::add_server(&mut settings, target, &programs)?;
    }
    let text = match target {
        Target::Codex => toml::to_string(&settings)?,
        Target::ClaudeCode | Target::Gemini => format!("{:#}\n", Value::Object(settings)),
    };
    write!(output::verbatim(), "{text}")?;
    let places = target.places(Scope::Managed, &options.folders.home, &options.project);
    ui::note(&format!(
        "Merge this into {} on each machine. Tenter must be at the same path there, where users cannot replace it. Their policy goes in {}.",
        places.hooks.display(),
        options.folders.system.display()
    ));
    Ok(())
}
