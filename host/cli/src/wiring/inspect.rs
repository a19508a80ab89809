//! Finds, by reading an agent's settings, what would keep it from running Tenter or obeying it.

use std::path::Path;

use serde_json::Value;
use tenter_dialects::wiring::{command_words, is_own_entry};
use tenter_hook::DEADLINE;
use tenter_runtime::policy::Hook;

use super::findings::{Findings, Level};
use super::layers::{Layers, Wire};
use super::validity::invalid_setting;
use super::{Scope, Target, entries, switches};

pub fn all(layers: &Layers) -> Findings {
    let mut findings = Findings::default();
    let agent = layers.target.agent().title();
    for (_, error) in &layers.broken {
        findings.add(
            Level::Fault,
            format!(
                "{agent} takes nothing from a file that it cannot parse, so mend it: {error:#}"
            ),
        );
    }
    for (_, file) in &layers.files {
        if let Some(flaw) = invalid_setting(layers.target, file) {
            let path = file.path.display();
            findings.add(
                Level::Fault,
                format!(
                    "In {path}, {flaw}. {agent} may drop the whole file without a word; mend it."
                ),
            );
        }
    }
    hooks(layers, &mut findings);
    server(layers, &mut findings);
    switches::check(layers, &mut findings);
    findings
}

fn hooks(layers: &Layers, findings: &mut Findings) {
    let mut unwired = Vec::new();
    for &(event, hook) in entries::events(layers.target) {
        let wires: Vec<Wire<'_>> = layers.wires(event).collect();
        if wires.is_empty() {
            unwired.push(event);
        } else if wires.iter().any(|wire| wire.handler != wires[0].handler) {
            findings.add(
                Level::Warning,
                "Tenter is installed more than once, so events are judged twice. Uninstall one.",
            );
        }
        for wire in wires {
            let (path, mend) = (wire.file.path.display(), layers.reinstall(wire.scope));
            if let Some(program) = missing_program(wire.handler) {
                findings.add(
                    Level::Fault,
                    format!("The hooks in {path} run {program}. Put it there, or run {mend}."),
                );
            } else if let Some(weakness) = weakness(layers.target, hook, &wire) {
                findings.add(
                    Level::Fault,
                    format!("The {event} hook in {path} {weakness}. Run {mend}."),
                );
            } else if hook == Hook::PreToolUse {
                findings.add(Level::Ok, format!("The hooks are in {path}."));
            }
        }
    }
    if !unwired.is_empty() && layers.broken.is_empty() {
        findings.add(
            Level::Fault,
            format!(
                "No hook calls Tenter on {}. Run {}.",
                unwired.join(", "),
                layers.reinstall(Scope::User)
            ),
        );
    }
}

/// How a handler that is there could still let a call through.
fn weakness(target: Target, hook: Hook, wire: &Wire<'_>) -> Option<&'static str> {
    let handler = wire.handler;
    let patience = handler["timeout"]
        .as_f64()
        .map(|ticks| ticks / entries::ticks_in_a_second(target) as f64);
    let fails_closed = entries::fails_closed(target, hook);
    if !entries::matches_all(wire.group) || handler.get("if").is_some() {
        Some("fires for only some events")
    } else if handler["async"] == true {
        Some("is asynchronous, so its verdict is ignored")
    } else if target != Target::ClaudeCode && handler.get("args").is_some() {
        Some("has `args`, which this agent ignores")
    } else if fails_closed && handler["onFailure"] != "block" {
        Some("lets everything through when it cannot run, since it lacks \"onFailure\": \"block\"")
    } else if !fails_closed
        && hook == Hook::PreToolUse
        && patience.is_some_and(|seconds| seconds <= DEADLINE.as_secs_f64())
    {
        Some("times out before Tenter's own deadline, which lets the call through")
    } else {
        None
    }
}

fn server(layers: &Layers, findings: &mut Findings) {
    let key = layers.target.servers_key();
    let mut servers = layers.files.iter().rev().flat_map(|(scope, file)| {
        let servers = file.value[key]
            .as_object()
            .into_iter()
            .flat_map(|servers| servers.values());
        servers
            .filter(|server| is_own_entry(server))
            .map(move |server| (*scope, file.path.display(), server))
    });
    match servers.next() {
        Some((scope, path, server)) => match missing_program(server) {
            Some(program) => findings.add(
                Level::Fault,
                format!(
                    "The MCP server in {path} is {program}. Put it there, or run {}.",
                    layers.reinstall(scope)
                ),
            ),
            None => findings.add(Level::Ok, format!("The MCP server is in {path}.")),
        },
        None => findings.add(
            Level::Warning,
            format!(
                "Plugins' tools are not offered, since no MCP server is registered. Run {}.",
                layers.reinstall(Scope::User)
            ),
        ),
    }
}

/// The program that an entry names, and where it was looked for, if it is not there.
pub fn missing_program(entry: &Value) -> Option<String> {
    let program = command_words(entry)?.into_iter().next()?;
    let path = Path::new(&program);
    if path.is_absolute() {
        (!path.is_file()).then(|| format!("{program}, which has been moved or deleted"))
    } else {
        let bare = path.components().count() == 1;
        (bare && entries::on_path(&program).is_none())
            .then(|| format!("`{program}`, which is not on the PATH"))
    }
}
