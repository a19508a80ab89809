//! Where a rule that asks or denies applies.

use tenter_sdk::glob::{self, Position};
use tenter_sdk::search::Search;
use tenter_sdk::shell::changes::Effect;
use tenter_sdk::shell::{Command, Input, Place, Word, WordKind};
use tenter_sdk::{Kind, Verdict};

use crate::rule::{Access, Rule, Scene, is_given, word_fits};
use crate::sweeping::Sweep;

/// The verdict of a rule that applies to the call.
pub(crate) fn verdict(id: &str, rule: &Rule, scene: &Scene) -> Option<Verdict> {
    if let Some(part) = part(rule, scene) {
        return Some(rule.verdict(id, &format!("`{part}`")));
    }
    let (part, pattern) = sweeping_part(rule, scene)?;
    let subject =
        format!("`{part}` must leave out {pattern}, or keep to a folder without it. As it is, it");
    Some(rule.verdict(id, &subject))
}

/// The part of the call that reads a whole folder, and the rule's pattern that may lie below that.
fn sweeping_part<'a>(rule: &'a Rule, scene: &'a Scene) -> Option<(&'a str, &'a str)> {
    if rule.paths.is_empty() || rule.access == Some(Access::Write) {
        return None;
    }
    let taken_in = |sweeps: Vec<Sweep>| sweeps.iter().find_map(|sweep| sweep.takes_in(rule, scene));
    if scene.call.kind != Kind::Shell {
        let pattern = taken_in(Sweep::of_tool(scene)).filter(|_| rule.commands.is_empty())?;
        return Some((&scene.call.name, pattern));
    }
    commands(rule, scene)
        .filter(|command| command.place == Place::Local)
        .find_map(|command| {
            Some((
                command.source.as_str(),
                taken_in(Sweep::of_command(command))?,
            ))
        })
}

/// The commands that fit the rule, its paths aside.
fn commands<'a>(rule: &Rule, scene: &'a Scene) -> impl Iterator<Item = &'a Command> {
    scene.call.shell().commands.iter().filter(|command| {
        (rule.commands.is_empty() || rule.commands.iter().any(|pattern| fits(pattern, command)))
            && !rule.exempts(command)
    })
}

/// The part of the call that names what the rule is about.
fn part(rule: &Rule, scene: &Scene) -> Option<String> {
    let call = scene.call;
    if rule.commands.is_empty() && rule.paths.is_empty() {
        return Some(call.name.clone());
    }
    if call.kind == Kind::Shell {
        let applies = |command: &&Command| rule.paths.is_empty() || touches(rule, command, scene);
        return Some(commands(rule, scene).find(applies)?.source.clone());
    }
    // What an unknown tool does with a path could be either.
    let is_other_access = rule
        .access
        .zip(scene.access())
        .is_some_and(|(ruled, done)| ruled != done);
    if !rule.commands.is_empty() || is_other_access {
        return None;
    }
    let path = scene
        .resolved
        .keys()
        .find(|path| covers(rule, path, scene))?;
    Some(format!("{} {path}", call.name))
}

/// Options may come anywhere, and operands in their order. Only options' values may come before the
/// first, so that `git push` fits `git -C app push` but not `git stash push`.
fn fits(pattern: &str, command: &Command) -> bool {
    let mut wanted = pattern.split_whitespace();
    let program = wanted.next().unwrap_or_default();
    if !word_fits(
        program.rsplit('/').next().unwrap_or(program),
        &command.program,
    ) {
        return false;
    }
    let (options, operands): (Vec<_>, Vec<_>) = wanted.partition(|word| word.starts_with('-'));
    let mut found = 0;
    for pair in command
        .words
        .windows(2)
        .filter(|pair| !pair[1].text.starts_with('-'))
    {
        match operands.get(found) {
            Some(operand) if word_fits(operand, &pair[1].text) => found += 1,
            _ if found > 0 || pair[0].text.starts_with('-') || pair[1].text.starts_with('+') => {}
            _ => break,
        }
    }
    found == operands.len()
        && options
            .iter()
            .all(|option| is_given(option, command.args()))
}

fn touches(rule: &Rule, command: &Command, scene: &Scene) -> bool {
    let changes = command.changes();
    let is_changed = || {
        changes.iter().any(|change| {
            command.path_of(&change.path).is_some_and(|path| {
                covers(rule, &path, scene)
                    || reaches(
                        rule,
                        change.word,
                        &path,
                        change.effect == Effect::Remove,
                        scene,
                    )
            })
        })
    };
    let is_named = || {
        let input = match &command.stdin {
            Input::File(file) => Some(file),
            _ => None,
        };
        let prints = matches!(command.program.as_str(), "echo" | "printf");
        let words = match command.search() {
            // Its pattern and its filters name no file that it reads.
            Some(Search { args, .. }) => {
                let patterns = args.named("-f --file").map(|flag| flag.word);
                patterns.chain(args.operands.iter().copied()).collect()
            }
            None if let Some(packing) = command.packing() => {
                let is_left_out = |word: &Word| packing.excluded.contains(&word.text.as_str());
                let args = command.args().iter();
                Vec::from_iter(
                    args.filter(|word| !is_left_out(word) && !is_exclusion(word, command)),
                )
            }
            None if prints => Vec::new(),
            None => Vec::from_iter(
                command
                    .args()
                    .iter()
                    .filter(|word| !is_exclusion(word, command)),
            ),
        };
        words.into_iter().chain(input).any(|word| {
            let text = word.text.rsplit(['=', '@']).next().unwrap_or_default();
            let path = command.path_of(text).filter(|_| !text.starts_with('-'));
            path.is_some_and(|path| {
                covers(rule, &path, scene) || reaches(rule, word, &path, false, scene)
            })
        })
    };
    command.place == Place::Local
        && match rule.access {
            Some(Access::Write) => is_changed(),
            Some(Access::Read) => is_named(),
            None => is_changed() || is_named(),
        }
}

/// Whether a word is `--exclude=PATH`, or the value of `--exclude`.
fn is_exclusion(word: &Word, command: &Command) -> bool {
    let before = command
        .words
        .element_offset(word)
        .map(|at| &command.words[at - 1]);
    word.text.starts_with("--exclude=") || before.is_some_and(|before| before.text == "--exclude")
}

/// `a/**` stands for the folder `a` too.
fn covers(rule: &Rule, path: &str, scene: &Scene) -> bool {
    let is_covered = |path: &&str| {
        let mut patterns = rule
            .paths
            .iter()
            .map(|pattern| pattern.trim_end_matches("/**"));
        rule.covers(path, &scene.session)
            || patterns.any(|pattern| glob::covers(pattern, path, &scene.session))
    };
    scene.both(path).iter().any(is_covered)
}

/// Whether a word gets at a ruled path by a pattern of its own, or by removing a folder above it.
fn reaches(rule: &Rule, word: &Word, path: &str, removes: bool, scene: &Scene) -> bool {
    rule.paths.iter().any(|pattern| {
        let ruled = scene.absolute(pattern.trim_end_matches("/**").trim_end_matches('/'));
        match glob::position(path, word.kind == WordKind::Glob, &ruled) {
            Position::Within => true,
            Position::Above => removes,
            Position::Apart => false,
        }
    })
}
