//! Shell commands, as the rules see them: the shared analysis, with its paths looked up.

mod effects;
mod expand;
mod matching;

use std::path::{Path, PathBuf};

use tenter_shell::{Analysis, Command, RedirectMode, Word};

use self::effects::{Effects, Kind};
use self::expand::Expander;
use super::Place;

/// What a shell command would run, read and write.
#[derive(Clone, Debug)]
pub struct ShellAccess {
    /// Whether the call asks to run outside the Bash sandbox.
    pub wants_out_of_sandbox: bool,
    text: String,
    cwd: PathBuf,
    analysis: Analysis,
    /// One for each command of the analysis.
    steps: Vec<Step>,
}

/// What one command does to files.
#[derive(Clone, Debug, Default)]
struct Step {
    kind: Kind,
    /// Whether it reads all that is below some folder.
    reads_below: bool,
    /// Whether a glob, a variable or a substitution hides which files it is given.
    is_vague: bool,
    /// Whether it is known to change the files that it is given.
    changes_files: bool,
    reads: Vec<Place>,
    writes: Vec<Place>,
    /// What the shell opens for it. `None` is a file that is only known at run time.
    opens: Vec<(RedirectMode, Option<Place>)>,
}

impl ShellAccess {
    /// Analyses `text` as it would run in `cwd`.
    pub fn new(text: &str, cwd: PathBuf, home: &Path) -> Self {
        let temp = std::env::temp_dir();
        let context = tenter_shell::Context {
            cwd: &cwd.to_string_lossy(),
            home: &home.to_string_lossy(),
            temp: &temp.to_string_lossy(),
        };
        let analysis = tenter_shell::analyse(text, &context);
        let mut expander = Expander::default();
        let step = |command| Step::of(command, &mut expander);
        Self {
            wants_out_of_sandbox: false,
            text: text.to_owned(),
            steps: analysis.commands.iter().map(step).collect(),
            cwd,
            analysis,
        }
    }

    /// The command.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Where it starts.
    pub fn cwd(&self) -> &Path {
        &self.cwd
    }

    /// Whether exit code 1 is an answer, such as "no match", and not a failure.
    pub(crate) fn answers_with_exit_code(&self) -> bool {
        let last = self.analysis.commands.last();
        last.is_some_and(|c| matches!(&*c.program, "grep" | "egrep" | "fgrep" | "rg" | "diff"))
    }

    /// Whether all that it runs is known to change nothing.
    pub(super) fn is_read_only(&self) -> bool {
        let changes_nothing = |(command, step): (&Command, &Step)| {
            matches!(step.kind, Kind::Reads | Kind::Transparent)
                && has_plain_environment(command)
                && step
                    .opens
                    .iter()
                    .all(|(mode, _)| *mode == RedirectMode::Read)
        };
        self.is_plain() && self.is_static() && self.commands().all(changes_nothing)
    }

    /// Whether it changes the directory of later calls, which therefore must wait for it.
    pub(super) fn moves(&self) -> bool {
        self.analysis.commands.iter().any(|c| c.program == "cd")
    }

    pub(super) fn writes(&self) -> impl Iterator<Item = &Place> {
        self.steps.iter().flat_map(|step| {
            let written = step
                .opens
                .iter()
                .filter(|(mode, _)| *mode != RedirectMode::Read);
            written
                .filter_map(|(_, place)| place.as_ref())
                .chain(&step.writes)
        })
    }

    /// Whether what runs is just what the text spells out.
    fn is_plain(&self) -> bool {
        let uses = self.analysis.uses;
        // Bash evaluates text in these, so even a quoted `a[$(make)]` runs.
        let text = self.text.replace("\\\n", "").replace("[[:", "");
        let evaluates = ["${", "$[", "((", "[["]
            .iter()
            .any(|start| text.contains(start));
        // `{PATH}>file` and `coproc PATH` set a variable too.
        let names = ["}>", "}<", "coproc"]
            .iter()
            .any(|mark| text.contains(mark));
        let rebinds = uses.assignments || uses.functions || uses.loops || names;
        self.analysis.gaps.is_empty() && !(uses.substitutions || evaluates || rebinds)
    }

    fn is_static(&self) -> bool {
        !self.analysis.uses.variables
    }

    fn commands(&self) -> impl Iterator<Item = (&Command, &Step)> {
        self.analysis.commands.iter().zip(&self.steps)
    }
}

impl Step {
    fn of(command: &Command, expander: &mut Expander) -> Self {
        if command.place != tenter_shell::Place::Local {
            return Self::default();
        }
        let cwd = command.cwd.as_literal().map(Path::new);
        let locate = |path: &str| {
            let base = cwd.or(Path::new(path).is_absolute().then_some(Path::new("")))?;
            Some(Place::of(&base.join(path)))
        };
        let mut expand = |word: &Word| expander.expand(word, cwd);

        let mut opens = Vec::new();
        for redirect in command
            .redirects
            .iter()
            .filter(|r| !is_stream(&r.target.text))
        {
            match expand(&redirect.target) {
                Some(paths) => opens.extend(paths.iter().map(|path| (redirect.mode, locate(path)))),
                None => opens.push((redirect.mode, None)),
            }
        }
        let args: Vec<Option<Vec<String>>> = command.args().iter().map(expand).collect();
        let is_vague = cwd.is_none() || args.contains(&None);
        let args: Vec<String> = args.into_iter().flatten().flatten().collect();
        let Effects {
            kind,
            recursive,
            reads,
            writes,
        } = Effects::of(command, &args, cwd);
        let is_bare_name = command
            .words
            .first()
            .is_none_or(|word| word.text == command.program);
        let places = |paths: Vec<String>| -> Vec<Place> {
            let files = paths.iter().filter(|path| !is_stream(path));
            files.filter_map(|path| locate(path)).collect()
        };
        let reads: Vec<Place> = places(reads).into_iter().filter(may_exist).collect();
        Self {
            // `./ls` is not `ls`, and an unknown word may be any option.
            kind: if is_bare_name && !is_vague {
                kind
            } else {
                Kind::Unknown
            },
            reads_below: recursive && reads.iter().any(|place| place.real.is_dir()),
            is_vague,
            changes_files: kind == Kind::Edits || !writes.is_empty(),
            reads,
            writes: places(writes),
            opens,
        }
    }
}

/// A word that names no file is a pattern or a value. The command's own `/proc/self` is not ours.
fn may_exist(place: &Place) -> bool {
    place.real.starts_with("/proc") || place.real.symlink_metadata().is_ok()
}

fn is_stream(path: &str) -> bool {
    matches!(
        path,
        "/dev/null" | "/dev/stdin" | "/dev/stdout" | "/dev/stderr"
    )
}

/// Whether no variable is set for it that could change what runs, as `PATH` or `GIT_PAGER` can.
fn has_plain_environment(command: &Command) -> bool {
    const HARMLESS: &[&str] = &[
        "CI",
        "COLUMNS",
        "FORCE_COLOR",
        "LANG",
        "LANGUAGE",
        "NODE_ENV",
        "NO_COLOR",
        "PYTHONUNBUFFERED",
        "RUST_BACKTRACE",
        "RUST_LOG",
        "TERM",
        "TZ",
    ];
    let mut names = command.env.iter().map(|variable| variable.name.as_str());
    names.all(|name| HARMLESS.contains(&name) || name.starts_with("LC_"))
}
