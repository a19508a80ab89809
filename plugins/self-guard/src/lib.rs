//! Asks a person before anything that could switch the guards off.

mod commands;
mod finding;
mod places;
mod scripts;

use tenter_sdk::shell::changes::Effect;
use tenter_sdk::shell::{Analysis, Command, Place, WordKind, analyse_text};
use tenter_sdk::{Call, Kind, Plugin, Verdict};
use tenter_sensitive_paths::AGENT_SETTINGS;

use crate::finding::{Findings, Rule};
use crate::places::Places;

/// Words in an unknown tool's name that say that it changes files, and how.
const CHANGING_VERBS: &[(&str, Effect)] = &[
    ("delete", Effect::Remove),
    ("remove", Effect::Remove),
    ("rename", Effect::Replace),
    ("move", Effect::Replace),
    ("copy", Effect::Replace),
    ("write", Effect::Write),
    ("edit", Effect::Write),
    ("create", Effect::Write),
    ("update", Effect::Write),
    ("replace", Effect::Write),
    ("append", Effect::Write),
    ("insert", Effect::Write),
    ("patch", Effect::Write),
    ("save", Effect::Write),
];

tenter_sdk::guard!(
    Plugin::new("self-guard")
        .description(env!("CARGO_PKG_DESCRIPTION"))
        .rules(|| Rule::ALL.map(|rule| (rule.id(), rule.description())))
        .pre_tool_use([Kind::Shell, Kind::Write, Kind::Mcp, Kind::Other], judge)
);

fn judge(call: &Call) -> Vec<Verdict> {
    let places = Places::new(call);
    let mut findings = Findings::default();
    if call.kind == Kind::Shell {
        judge_shell(call.shell(), &places, &mut findings);
        judge_unread(call, &mut findings);
    } else {
        judge_tool(call, &places, &mut findings);
    }
    findings.into_verdicts()
}

/// Of a command that cannot be analysed, only its text is known.
fn judge_unread(call: &Call, findings: &mut Findings) {
    if let Some(gap) = call.shell().unread() {
        let text = call.command().unwrap_or_default();
        if text.contains("tenter") || AGENT_SETTINGS.iter().any(|file| text.contains(file)) {
            findings.add(Rule::Unreadable, &gap.source, "");
        }
    }
}

fn judge_tool(call: &Call, places: &Places, findings: &mut Findings) {
    let name = call.name.to_ascii_lowercase();
    let verb = CHANGING_VERBS.iter().find(|(verb, _)| name.contains(verb));
    let effect = verb.map(|(_, effect)| *effect);
    if let Some(effect) = effect.or((call.kind == Kind::Write).then_some(Effect::Write)) {
        for path in places.touched().keys() {
            if let Some(rule) = places.rule_for(path, false, effect) {
                findings.add(rule, &call.name, path);
            }
        }
    }
    if call.kind != Kind::Write
        && let Some(command) = call.argument("command")
    {
        judge_shell(
            &analyse_text(&command, &tenter_sdk::session().cwd),
            places,
            findings,
        );
    }
}

fn judge_shell(analysis: &Analysis, places: &Places, findings: &mut Findings) {
    // Another machine's files and agents are not those that guard this session.
    for command in analysis
        .commands
        .iter()
        .filter(|command| command.place == Place::Local)
    {
        judge_changes(command, places, findings);
        if let Some(rule) = commands::rule_for(command) {
            findings.add(rule, &command.source, "");
        }
        for typed in commands::typed(command) {
            judge_shell(&analyse_text(typed, &command.cwd.text), places, findings);
        }
        for call in command.script().iter().flat_map(|script| script.calls()) {
            if let Some(started) = call.started(&command.cwd.text) {
                judge_shell(&started, places, findings);
            }
            scripts::judge(&call, command, places, findings);
        }
    }
}

fn judge_changes(command: &Command, places: &Places, findings: &mut Findings) {
    let changes = command.changes();
    let changed = changes
        .iter()
        .map(|change| (&change.path, change.word.kind, change.effect));
    // A new link is a second way in, which does not exist yet to be resolved.
    let links = (command.program == "ln")
        .then(|| command.transfer())
        .flatten();
    let linked = links.iter().flat_map(|links| &links.sources);
    for (text, kind, effect) in
        changed.chain(linked.map(|word| (&word.text, word.kind, Effect::Replace)))
    {
        let path = command.path_of(text).unwrap_or_else(|| text.clone());
        if let Some(rule) = places.rule_for(&path, kind == WordKind::Glob, effect) {
            findings.add(rule, &command.source, text);
        }
    }
}
