//! Generated scripts are run by bash and analysed, and the two must agree.
//!
//! The scripts are harmless: they call `note`, which logs its folder and its arguments, and they
//! write only to files in their scratch folder.

use std::collections::BTreeSet;
use std::process::{Command, Stdio};
use std::{fs, iter};

use fastrand::Rng;
use tenter_shell::{Analysis, Context, GapKind, Word, WordKind};

use crate::quote;
use crate::scripts::{script, tangle};

const NOTE: &str = r#"printf '%s\037' "$PWD" "$@" $'\036' >> "$LOG""#;

/// A home folder in which bash runs, and nowhere else.
struct Scratch {
    _folder: tempfile::TempDir,
    home: String,
    work: String,
    temp: String,
}

impl Scratch {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let home = folder
            .path()
            .canonicalize()
            .unwrap()
            .to_str()
            .unwrap()
            .to_owned();
        let scratch = Self {
            _folder: folder,
            work: format!("{home}/work"),
            temp: format!("{home}/temp"),
            home,
        };
        fs::create_dir(&scratch.work).unwrap();
        let prelude = format!(
            "note() {{ {NOTE}; }}; maybe() {{ ((RANDOM % 2)); }}; RANDOM=${{#BASH_EXECUTION_STRING}}"
        );
        fs::write(format!("{}/prelude", scratch.home), prelude).unwrap();
        // Wrappers need `note` as a program too. Bash writes it, as a file open here could be busy.
        let program = quote(&format!("#!/usr/bin/env bash\n{NOTE}"));
        scratch.run(&format!(
            "mkdir ~/temp ~/bin; printf %s {program} > ~/bin/note; chmod +x ~/bin/note"
        ));
        scratch
    }

    /// The calls of `note` that `script` makes, each as its folder and its arguments.
    fn run(&self, script: &str) -> BTreeSet<Vec<String>> {
        let Self {
            home, work, temp, ..
        } = self;
        let (log, prelude) = (format!("{home}/log"), format!("{home}/prelude"));
        fs::write(&log, "").unwrap();
        let path = format!("{home}/bin:{}", std::env::var("PATH").unwrap());
        Command::new("bash")
            .args(["--norc", "-c", "--", script])
            .env_clear()
            .envs([
                ("HOME", home),
                ("TMPDIR", temp),
                ("PATH", &path),
                ("LOG", &log),
                ("BASH_ENV", &prelude),
            ])
            .envs([("LC_ALL", "C.UTF-8"), ("FUNCNEST", "5")])
            .current_dir(work)
            .stdin(Stdio::null())
            .output()
            .expect("bash is installed");
        let log = String::from_utf8_lossy(&fs::read(log).unwrap()).into_owned();
        log.split_terminator("\x1e\x1f")
            .map(|call| call.split_terminator('\x1f').map(str::to_owned).collect())
            .collect()
    }

    fn analyse(&self, script: &str) -> Analysis {
        tenter_shell::analyse(
            script,
            &Context {
                cwd: &self.work,
                home: &self.home,
                temp: &self.temp,
            },
        )
    }
}

/// How many scripts to try. Set `TENTER_BASH_ROUNDS` for a longer run.
fn rounds() -> u64 {
    std::env::var("TENTER_BASH_ROUNDS").map_or(120, |rounds| rounds.parse().unwrap())
}

fn notes(analysis: &Analysis) -> Vec<Vec<&Word>> {
    crate::runs_of(analysis, "note")
        .into_iter()
        .map(|note| iter::once(&note.cwd).chain(note.args()).collect())
        .collect()
}

fn texts(words: &[&Word]) -> Vec<String> {
    words.iter().map(|word| word.text.clone()).collect()
}

#[test]
fn without_branches_the_analysis_lists_just_what_bash_runs() {
    let scratch = Scratch::new();
    for script in (0..rounds()).map(|seed| script(seed, false)) {
        let (ran, analysis) = (scratch.run(&script), scratch.analyse(&script));
        assert_eq!(analysis.gaps, [], "{script}");
        let listed: BTreeSet<_> = notes(&analysis).iter().map(|words| texts(words)).collect();
        let (missed, extra): (Vec<_>, Vec<_>) = (
            ran.difference(&listed).collect(),
            listed.difference(&ran).collect(),
        );
        assert!(
            missed.is_empty() && extra.is_empty(),
            "{script}\nmissed {missed:?}\nextra {extra:?}"
        );
    }
}

#[test]
fn with_branches_the_analysis_lists_all_that_bash_runs() {
    let (mut calls, mut exact) = (0, 0);
    let scratch = Scratch::new();
    for script in (0..rounds()).map(|seed| script(seed, true)) {
        let (ran, analysis) = (scratch.run(&script), scratch.analyse(&script));
        let listed = notes(&analysis);
        for call in ran {
            // An unknown word may stand for any number of words, so only those before it must match.
            let covers = |words: &Vec<&Word>| {
                let unknown = words.iter().position(|word| word.kind == WordKind::Unknown);
                unknown.is_some_and(|at| call.starts_with(&texts(&words[..at])))
            };
            let is_exact = listed.iter().any(|words| texts(words) == call);
            let is_limited = crate::has_gap(&analysis, GapKind::Limit);
            assert!(
                is_exact || is_limited || listed.iter().any(covers),
                "{script}\nmissed {call:?}"
            );
            calls += 1;
            exact += usize::from(is_exact);
        }
    }
    assert!(
        exact * 100 >= calls * 95,
        "only {exact} of {calls} calls were known in full"
    );
}

#[test]
fn no_tangle_of_quotes_hides_a_command_that_bash_runs() {
    let scratch = Scratch::new();
    let (mut calls, mut hidden) = (0, Vec::new());
    for seed in 0..rounds() * 10 {
        let script = format!(": {}", tangle(&mut Rng::with_seed(seed), 3, &mut 0));
        let analysis = scratch.analyse(&script);
        if !analysis.gaps.is_empty() {
            continue;
        }
        for call in scratch.run(&script) {
            calls += 1;
            // Each call has its own number. The program's name may have an unknown part.
            let mut firsts = analysis
                .commands
                .iter()
                .filter_map(|command| command.args().first());
            if !firsts.any(|word| Some(&word.text) == call.get(1)) {
                hidden.push(format!("{script:?} runs {:?}", &call[1..]));
            }
        }
    }
    assert!(hidden.is_empty(), "{}", hidden.join("\n"));
    assert!(calls > rounds(), "only {calls} calls were compared");
}
