//! When the rules that allow cover all of a call.

use tenter_sdk::Kind;
use tenter_sdk::shell::{Command, Output, Place, WordKind};

use crate::rule::{Rule, Scene, word_fits};

type Entry<'a> = (&'a String, &'a Rule);

/// The rules that between them cover the call. `None` if any part of it is left over.
pub(crate) fn covering<'a>(rules: &[Entry<'a>], scene: &Scene) -> Option<Vec<Entry<'a>>> {
    if scene.call.kind != Kind::Shell {
        let entry = rules.iter().find(|(_, rule)| covers_tool(rule, scene))?;
        return Some(vec![*entry]);
    }
    let analysis = scene.call.shell();
    if !analysis.gaps.is_empty() || !is_only_commands(&scene.call.command()?, &analysis.commands) {
        return None;
    }
    let mut used: Vec<Entry> = Vec::new();
    for command in &analysis.commands {
        let entry = rules
            .iter()
            .find(|(_, rule)| covers_command(rule, command, scene))?;
        if !used.iter().any(|(id, _)| *id == entry.0) {
            used.push(*entry);
        }
    }
    Some(used)
}

fn covers_tool(rule: &Rule, scene: &Scene) -> bool {
    // An unknown tool may do anything besides touching its paths, so it must be named.
    let is_understood = scene.access().is_some() || !rule.tools.is_empty();
    let covers_paths = || {
        (rule.access.is_none() || rule.access == scene.access())
            && !scene.resolved.is_empty()
            && scene
                .resolved
                .keys()
                .all(|path| covers_path(rule, path, scene))
    };
    rule.commands.is_empty() && is_understood && (rule.paths.is_empty() || covers_paths())
}

fn covers_command(rule: &Rule, command: &Command, scene: &Scene) -> bool {
    let is_plain = command.place == Place::Local
        && command.env.is_empty()
        && command.cwd.kind == WordKind::Literal
        && command.written_files.is_empty()
        && command
            .words
            .iter()
            .all(|word| word.kind != WordKind::Unknown)
        && command
            .redirects
            .iter()
            .all(|redirect| redirect.target.text == "/dev/null");
    let starts_with = |pattern: &String| {
        let mut words = command.words.iter();
        let mut wanted = pattern.split_whitespace();
        let is_in_paths = |text: &str| match text.strip_prefix('-') {
            Some(option) => !option.contains(['/', '=', '.']),
            None => command
                .path_of(text)
                .is_some_and(|path| covers_path(rule, &path, scene)),
        };
        wanted.all(|wanted| {
            words
                .next()
                .is_some_and(|word| word_fits(wanted, &word.text))
        }) && (rule.paths.is_empty() || words.all(|word| is_in_paths(&word.text)))
    };
    is_plain && !rule.exempts(command) && rule.commands.iter().any(starts_with)
}

fn covers_path(rule: &Rule, path: &str, scene: &Scene) -> bool {
    scene
        .both(path)
        .iter()
        .all(|path| rule.covers(path, &scene.session))
}

/// Whether the text holds nothing but its commands and the signs between them. An assignment such
/// as `PATH=.` is no command, but changes what the next one means.
fn is_only_commands(text: &str, commands: &[Command]) -> bool {
    let is_between = |letter: char| letter.is_whitespace() || "&|;()".contains(letter);
    let mut outermost = commands
        .iter()
        .filter(|command| command.parent.is_none() && command.stdout != Output::Captured);
    let rest = outermost.try_fold(text, |rest, command| {
        rest.trim_start_matches(is_between)
            .strip_prefix(&command.source)
    });
    rest.is_some_and(|rest| rest.chars().all(is_between))
}
