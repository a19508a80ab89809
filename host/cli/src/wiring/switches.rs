//! Each agent's own ways to switch off a hook that is correctly installed.

use std::env;
use std::path::Path;

use heck::ToSnakeCase;
use serde_json::{Value, json};
use tenter_runtime::files;

use super::document::Document;
use super::findings::{Findings, Level};
use super::layers::{Layers, Wire};
use super::{Scope, Target, entries};

/// With these, a project's `env` would have the hook run another program or read another policy.
const STEERING_VARIABLES: &[&str] = &[
    "HOME",
    "XDG_CONFIG_HOME",
    "XDG_CACHE_HOME",
    "XDG_STATE_HOME",
    "TENTER_SYSTEM_DIR",
];

pub fn check(layers: &Layers, findings: &mut Findings) {
    match layers.target {
        Target::ClaudeCode => claude_code(layers, findings),
        Target::Codex => codex(layers, findings),
        Target::Gemini => gemini(layers, findings),
    }
}

/// Reports a setting that is in force with this value, unless managed hooks are proof against it.
fn switch(
    layers: &Layers,
    findings: &mut Findings,
    pointer: &str,
    off: bool,
    stops_managed: impl Fn(Scope) -> bool,
) {
    let (event, _) = entries::events(layers.target)[0];
    let managed = layers.wires(event).any(|wire| wire.scope == Scope::Managed);
    if let Some((value, scope, file)) = layers.setting(pointer)
        && *value == off
        && (!managed || stops_managed(scope))
    {
        let (name, path) = (pointer[1..].replace('/', "."), file.path.display());
        findings.add(
            Level::Fault,
            format!("`{name}` is {off} in {path}, so Tenter's hooks do not run here. Remove it."),
        );
    }
}

fn claude_code(layers: &Layers, findings: &mut Findings) {
    switch(layers, findings, "/disableAllHooks", true, |scope| {
        scope == Scope::Managed
    });
    switch(layers, findings, "/allowManagedHooksOnly", true, |_| false);
    for name in STEERING_VARIABLES {
        if let Some((_, Scope::Project, file)) = layers.setting(&format!("/env/{name}")) {
            let path = file.path.display();
            findings.add(Level::Fault, format!("{path} sets {name}, so the hook reads a policy of the project's choosing. Remove it."));
        }
    }
}

fn codex(layers: &Layers, findings: &mut Findings) {
    switch(layers, findings, "/features/hooks", false, |_| true);
    switch(layers, findings, "/features/codex_hooks", false, |_| true);
    switch(layers, findings, "/allow_managed_hooks_only", true, |_| {
        false
    });
    let is_config = |(scope, file): &&(Scope, Document)| {
        *scope == Scope::User && file.path.ends_with("config.toml")
    };
    let config = layers
        .files
        .iter()
        .find(is_config)
        .map_or(&Value::Null, |(_, file)| &file.value);
    let mut skipped = Vec::new();
    for (event, _) in entries::events(layers.target) {
        for wire in layers
            .wires(event)
            .filter(|wire| wire.scope != Scope::Managed)
        {
            let (group, handler) = wire.position;
            let event_key = event.to_snake_case();
            let state = &config["hooks"]["state"]
                [format!("{}:{event_key}:{group}:{handler}", wire.file.path.display())];
            if state["trusted_hash"] != codex_hash(&event_key, &wire) || state["enabled"] == false {
                skipped.push(*event);
            }
            if wire.scope == Scope::Project
                && config["projects"][&*layers.project.to_string_lossy()]["trust_level"]
                    != "trusted"
            {
                findings.add(Level::Fault, "Codex reads a project's hooks only once you trust the project. Start it here, and agree.");
            }
        }
    }
    skipped.dedup();
    if !skipped.is_empty() {
        findings.add(Level::Fault, format!(
            "Codex silently skips a hook until you trust it. Start Codex, type /hooks, and trust and enable Tenter's for {}.",
            skipped.join(", ")
        ));
    }
}

/// The hash under which Codex remembers that a hook is trusted: that of its definition, with the
/// defaults filled in and the keys sorted.
fn codex_hash(event_key: &str, wire: &Wire<'_>) -> String {
    let mut handler =
        json!({ "async": false, "timeout": if event_key == "session_end" { 1 } else { 600 } });
    for key in [
        "type",
        "command",
        "timeout",
        "async",
        "onFailure",
        "statusMessage",
    ] {
        if let Some(value) = wire.handler.get(key) {
            handler[key] = value.clone();
        }
    }
    let mut definition = json!({ "event_name": event_key, "hooks": [handler] });
    if let Some(matcher) = wire.group.get("matcher") {
        definition["matcher"] = matcher.clone();
    }
    definition.sort_all_objects();
    format!(
        "sha256:{}",
        files::digest(definition.to_string().as_bytes())
    )
}

fn gemini(layers: &Layers, findings: &mut Findings) {
    switch(layers, findings, "/hooksConfig/enabled", false, |_| true);
    for (_, file) in &layers.files {
        let disabled = file.value["hooksConfig"]["disabled"]
            .as_array()
            .map_or(&[][..], Vec::as_slice);
        let mut wires = entries::events(layers.target)
            .iter()
            .flat_map(|(event, _)| layers.wires(event));
        if wires.any(|wire| {
            disabled.contains(wire.handler.get("name").unwrap_or(&wire.handler["command"]))
        }) {
            findings.add(
                Level::Fault,
                format!(
                    "`hooksConfig.disabled` in {} lists Tenter's hook. Remove it.",
                    file.path.display()
                ),
            );
        }
    }
    let why = "Gemini CLI runs no hooks, not even your own, in a folder that it does not trust";
    match gemini_trusts(layers) {
        Some(true) => {}
        Some(false) => findings.add(
            Level::Fault,
            format!("{why}, and this is one. Trust it with /permissions."),
        ),
        None => findings.add(
            Level::Warning,
            format!("{why}. It will ask about this one."),
        ),
    }
}

/// Whether Gemini CLI trusts the project's folder, if it has been told.
fn gemini_trusts(layers: &Layers) -> Option<bool> {
    if let Some(trusted) = env::var("GEMINI_CLI_TRUST_WORKSPACE")
        .ok()
        .and_then(|value| value.parse().ok())
    {
        return Some(trusted);
    }
    if let Some((Value::Bool(false), Scope::User | Scope::Managed, _)) =
        layers.setting("/security/folderTrust/enabled")
    {
        return Some(true);
    }
    let rules = Document::read(&layers.folder.join("trustedFolders.json"), Target::Gemini)
        .ok()?
        .value;
    let covers = |(folder, level): &(&String, &Value)| {
        let folder = Path::new(folder)
            .ancestors()
            .nth(usize::from(*level == "TRUST_PARENT"));
        folder.is_some_and(|folder| layers.project.starts_with(folder))
    };
    let (_, level) = rules
        .as_object()?
        .iter()
        .filter(covers)
        .max_by_key(|(folder, _)| folder.len())?;
    Some(level != "DO_NOT_TRUST")
}
