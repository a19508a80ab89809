//! Tests of the analysis. The commands in the tables are data: none of them is ever run.

#[cfg(unix)]
mod against_bash;
mod branches;
mod data_flow;
mod fuzz;
mod language;
mod limits;
#[cfg(unix)]
mod scripts;
mod wrappers;

use tenter_shell::{Analysis, Command, Context, GapKind, Place, Word, WordKind};

const CONTEXT: Context = Context {
    cwd: "/home/me/app",
    home: "/home/me",
    temp: "/tmp",
};

fn analyse(text: &str) -> Analysis {
    tenter_shell::analyse(text, &CONTEXT)
}

/// A literal word as it is, in quotes if need be; a glob as `glob:TEXT`; an unknown one as `?TEXT`.
fn show_word(word: &Word) -> String {
    match word.kind {
        WordKind::Literal if word.text.is_empty() || word.text.contains([' ', '\n']) => {
            format!("'{}'", word.text)
        }
        WordKind::Literal => word.text.clone(),
        WordKind::Glob => format!("glob:{}", word.text),
        WordKind::Unknown => format!("?{}", word.text),
    }
}

/// The words, then the directory and the place unless they are the usual ones.
fn show(command: &Command) -> String {
    let mut parts: Vec<String> = command.words.iter().map(show_word).collect();
    if command.cwd.text != CONTEXT.cwd {
        parts.push(format!("in {}", show_word(&command.cwd)));
    }
    if let Place::Remote(name) | Place::Container(name) = &command.place {
        parts.push(format!("on {name}"));
    }
    parts.join(" ")
}

fn runs_of<'a>(analysis: &'a Analysis, program: &str) -> Vec<&'a Command> {
    analysis
        .commands
        .iter()
        .filter(|command| command.program == program)
        .collect()
}

/// Checks that each text runs `rm` in just these ways, and has no gap.
#[track_caller]
fn check(cases: &[(&str, &[&str])]) {
    let mut wrong = Vec::new();
    for &(text, expected) in cases {
        let analysis = analyse(text);
        let mut found: Vec<String> = runs_of(&analysis, "rm").into_iter().map(show).collect();
        let mut expected = expected.to_vec();
        found.sort();
        found.dedup();
        expected.sort_unstable();
        if found != expected || !analysis.gaps.is_empty() {
            wrong.push(format!(
                "{text}\n  expected {expected:?}\n  found {found:?} {:?}",
                analysis.gaps
            ));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

/// Checks that each text runs `rm` in this one way.
#[track_caller]
fn check_all(expected: &str, texts: &[&str]) {
    let expected = [expected];
    check(
        &texts
            .iter()
            .map(|&text| (text, expected.as_slice()))
            .collect::<Vec<_>>(),
    );
}

#[track_caller]
fn check_none(texts: &[&str]) {
    check(
        &texts
            .iter()
            .map(|&text| (text, [].as_slice()))
            .collect::<Vec<_>>(),
    );
}

fn has_gap(analysis: &Analysis, kind: GapKind) -> bool {
    analysis.gaps.iter().any(|gap| gap.kind == kind)
}

fn quote(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}
