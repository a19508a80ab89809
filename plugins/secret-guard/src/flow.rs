//! Follows secrets through a shell command, from where they are read to where they end up.
//!
//! Reading is harmless in itself: `export $(cat .env | xargs)` shows nothing. What counts is whether
//! the secret reaches the output, another file or another machine.

use tenter_sdk::shell::{Analysis, Command, Input, Output, RedirectMode, Word, WordKind};

use crate::finding::{Findings, Origin, Rule};
use crate::naming::{Namer, Reach};
use crate::{git, overwriting, printers, readers, scripts, strangers, transfers};

/// Programs whose output is the names among their arguments.
#[rustfmt::skip]
const NAMERS: &[&str] = &["echo", "printf", "ls", "find", "fd", "locate", "realpath", "readlink"];

/// Programs that load the secrets in their arguments, or only test them.
#[rustfmt::skip]
const LOADERS: &[&str] = &[
    "export", "declare", "typeset", "local", "readonly", "env", "eval", "source", ".", "test", "[", "[[", "ssh-add",
];

/// What is known of one command.
#[derive(Clone, Default)]
struct Traits {
    runs_others: bool,
    /// The secret in its output.
    carries: Option<Origin>,
    /// The secret whose path is its output.
    names: Option<Origin>,
}

struct Flow<'a> {
    analysis: &'a Analysis,
    namer: &'a Namer<'a>,
    findings: &'a mut Findings,
    traits: Vec<Traits>,
    /// The file whose secrets are in the environment by now.
    loaded: Option<Origin>,
    overwrites: overwriting::Watch<'a>,
}

/// Judges each command of an analysis.
pub(crate) fn follow(analysis: &Analysis, namer: &Namer, findings: &mut Findings) {
    let mut traits = vec![Traits::default(); analysis.commands.len()];
    let mut feeds_a_word = vec![false; traits.len()];
    for command in &analysis.commands {
        if let Some(parent) = command.parent {
            traits[parent as usize].runs_others = true;
        }
        for feeder in command.args().iter().flat_map(|word| &word.fed_by) {
            feeds_a_word[*feeder as usize] = true;
        }
    }
    let mut flow = Flow {
        analysis,
        namer,
        findings,
        traits,
        loaded: None,
        overwrites: overwriting::Watch::default(),
    };
    for (index, command) in analysis.commands.iter().enumerate() {
        if feeds_a_word[index] && NAMERS.contains(&command.program.as_str()) {
            flow.traits[index].names = command.args().iter().find_map(|word| {
                namer.text(command, &word.text, word.text.contains('*'), Reach::File)
            });
        }
        flow.traits[index].carries = flow.step(command, flow.traits[index].runs_others);
    }
}

impl<'a> Flow<'a> {
    /// Judges a command, and returns the secret that it hands on to others.
    fn step(&mut self, command: &'a Command, runs_others: bool) -> Option<Origin> {
        let input = self.input(command);
        if transfers::is_sender(command) {
            // A credential from a tool or a variable is sent to be used.
            let in_body = transfers::body(command)
                .into_iter()
                .find_map(|word| self.carried(word));
            let sent = input.clone().or(in_body);
            if let Some(origin) = sent.filter(|origin| origin.file.is_some()) {
                self.findings.add(Rule::Send, &command.source, &origin);
            }
            if let Input::Pipe(writers) = &command.stdin
                && writers
                    .iter()
                    .any(|index| lists_environment(self.analysis.command(*index)))
            {
                let origin = Origin::new("every variable", None, Rule::Variable);
                self.findings.add(Rule::Send, &command.source, &origin);
            }
        }
        transfers::judge(command, self.namer, self.findings);
        git::judge_staging(command, self.namer, self.findings);
        scripts::judge_effects(command, self.namer, self.findings);

        if !runs_others && let Some(origin) = strangers::handed(command, self.namer) {
            self.findings
                .add(Rule::UnknownUse, &command.source, &origin);
        }
        self.note_loading(command);

        let handed_on = input.filter(|_| !runs_others && readers::passes_input_on(command));
        let origin = self
            .own_secret(command)
            .or(handed_on)
            .or_else(|| {
                self.loaded
                    .clone()
                    .filter(|_| !runs_others && lists_environment(command))
            })
            .or_else(|| self.in_arguments(command).filter(|_| !runs_others));
        self.overwrites
            .judge(command, origin.as_ref(), self.namer, self.findings);
        let origin = origin.filter(|origin| !readers::hides_content(command, origin))?;
        self.deliver(command, origin)
    }

    fn note_loading(&mut self, command: &Command) {
        let loaded = match (command.program.as_str(), command.args()) {
            ("source" | ".", [file, ..]) => self.namer.word(command, file, Reach::File),
            ("export" | "eval", words) => words.iter().find_map(|word| self.carried(word)),
            _ => None,
        };
        self.loaded = loaded.filter(Origin::is_env_file).or(self.loaded.take());
    }

    /// The secret that a command fetches for itself and prints.
    fn own_secret(&self, command: &Command) -> Option<Origin> {
        let named_by_another = |word: &Word| {
            let mut feeders = word
                .fed_by
                .iter()
                .filter(|_| word.kind == WordKind::Unknown);
            feeders.find_map(|feeder| self.traits[*feeder as usize].names.clone())
        };
        readers::shown(command, self.namer, &named_by_another)
            .or_else(|| git::shown(command, self.namer))
            .or_else(|| scripts::shown(command, self.namer))
            .or_else(|| printers::printed(command))
    }

    /// The secret on a command's standard input.
    fn input(&self, command: &Command) -> Option<Origin> {
        let redirected = command
            .redirects
            .iter()
            .filter(|redirect| redirect.mode == RedirectMode::Read);
        let mut files = redirected.map(|redirect| &redirect.target);
        let from_file = |file: &Word| {
            self.namer
                .word(command, file, Reach::File)
                .or_else(|| self.carried(file))
        };
        match &command.stdin {
            Input::File(file) => from_file(file),
            Input::Text(text) => self.carried(text),
            Input::Pipe(writers) => self.carried_by(writers),
            Input::Inherited => files.find_map(from_file),
        }
    }

    /// The secret that a substitution puts among the arguments of a command which may show them.
    fn in_arguments(&self, command: &Command) -> Option<Origin> {
        let program = command.program.as_str();
        let shows_all = || matches!(program, "echo" | "printf") || readers::is_reader(command);
        if LOADERS.contains(&program) || transfers::is_sender(command) {
            return None;
        }
        command.words.windows(2).find_map(|pair| {
            let origin = self.carried(&pair[1])?;
            let is_option_value =
                pair[0].text.starts_with('-') || !pair[1].text.starts_with(['$', '`']);
            (shows_all() || origin.file.is_some() && !is_option_value && !origin.is_env_file())
                .then_some(origin)
        })
    }

    fn carried(&self, word: &Word) -> Option<Origin> {
        self.carried_by(&word.fed_by)
    }

    fn carried_by(&self, commands: &[u32]) -> Option<Origin> {
        commands
            .iter()
            .find_map(|index| self.traits[*index as usize].carries.clone())
    }

    /// Judges where the output of a command goes, which holds `origin`.
    fn deliver(&mut self, command: &Command, origin: Origin) -> Option<Origin> {
        if command.program == "tee" && origin.rule != Rule::Variable {
            let is_copy = |file: &Word| {
                !file.text.starts_with('-')
                    && !transfers::stays_guarded(command, &file.text, self.namer)
            };
            if command.args().iter().any(is_copy) {
                self.findings.add(Rule::Copy, &command.source, &origin);
            }
        }
        let written = command.redirects.iter().rfind(|redirect| redirect.fd == 1);
        let target = written.map_or("", |redirect| &redirect.target.text);
        let rule = match command.stdout {
            Output::Pipe | Output::Captured => return Some(origin),
            // A loop's input, which its `read` carries on.
            Output::Inherited
                if matches!(
                    command.program.as_str(),
                    "" | "read" | "mapfile" | "readarray"
                ) =>
            {
                return Some(origin);
            }
            Output::Inherited => origin.rule,
            Output::File => match target {
                "/dev/null" => return None,
                "/dev/stdout" | "/dev/stderr" | "/dev/tty" => origin.rule,
                _ if target.starts_with("/dev/tcp/") || target.starts_with("/dev/udp/") => {
                    Rule::Send
                }
                // Writing a variable into a configuration is one way to use it.
                _ if origin.rule == Rule::Variable => return None,
                _ if transfers::stays_guarded(command, target, self.namer) => return None,
                _ => Rule::Copy,
            },
        };
        self.findings.add(rule, &command.source, &origin);
        None
    }
}

fn lists_environment(command: &Command) -> bool {
    matches!(
        command.program.as_str(),
        "env" | "printenv" | "set" | "export" | "declare"
    ) && command
        .args()
        .iter()
        .all(|word| matches!(word.text.as_str(), "-p" | "-0"))
}
