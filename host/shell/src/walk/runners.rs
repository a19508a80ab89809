//! Follows the programs in the table of [`crate::wrappers`] to what they run.

use super::shells::Start;
use super::{Call, Walker};
use crate::escapes::quote;
use crate::limits::excerpt;
use crate::options::{Options, lists};
use crate::state::{Flow, State};
use crate::syntax::{self, Node};
use crate::wrappers::{self, Environment, Runs, Site, Wrapper};
use crate::{CommandId, GapKind, Place};

/// Git settings whose value is a command line.
const GIT_COMMANDS: &str = "core.pager core.editor core.sshcommand core.fsmonitor core.askpass sequence.editor diff.external gpg.program";

/// The variables that do the same.
const GIT_VARIABLES: &str =
    "GIT_PAGER GIT_EDITOR GIT_SEQUENCE_EDITOR GIT_SSH_COMMAND GIT_EXTERNAL_DIFF GIT_ASKPASS";

/// Something that a wrapper runs.
enum Job {
    Program(Vec<String>),
    Code(String),
    /// Keys typed into a terminal, which may hold a shell or any other program.
    Typed(String),
    /// A shell that reads standard input.
    Shell,
}

/// What a wrapper's command line asks for.
struct Launch {
    /// The directory and the environment of the jobs.
    call: Call,
    place: Place,
    jobs: Vec<Job>,
}

impl Walker<'_> {
    /// Walks a program that the command `id` starts.
    pub(super) fn run_child(&mut self, id: CommandId, child: &Call, state: State) -> Flow {
        // What starts with a dash is an argument, as for the entry point of an image.
        if child.words.first().is_none_or(|name| name.starts_with('-')) {
            return Flow::either(state);
        }
        self.in_frame(
            |frame| frame.parent = Some(id),
            |walker| walker.subshell(state, |walker, state| walker.run(child, state)),
        )
    }

    /// Follows `call` if it runs something.
    pub(super) fn wrapper(
        &mut self,
        id: CommandId,
        program: &str,
        call: &Call,
        state: &State,
    ) -> Option<Flow> {
        let wrapper = wrappers::lookup(program)?;
        // One `tmux` may hold several commands.
        let parts = call.args().split(|arg| program == "tmux" && arg == ";");
        let launches: Vec<Launch> = parts
            .map_while(|args| self.launch(wrapper, args, call))
            .collect();
        let mut flow = None;
        for Launch { call, place, jobs } in launches {
            for job in jobs {
                let state = flow.take().map_or_else(|| state.clone(), Flow::merged);
                let run = |walker: &mut Self| match job {
                    Job::Program(words) => walker.run_child(id, &call.child(words), state),
                    Job::Typed(keys) if matches!(syntax::parse(&keys, &walker.fuel), Node::Broken(fault, _) if fault.kind == GapKind::Syntax) => {
                        Flow::either(state)
                    }
                    Job::Code(code) | Job::Typed(code) => {
                        walker.shell_code(id, &call, &Start::default(), &code, state)
                    }
                    Job::Shell => walker.shell_file(id, &call, &Start::default(), "-", state),
                };
                flow = Some(self.in_frame(|frame| frame.place = place.clone(), run));
            }
        }
        // The wrapper itself may fail, whatever it runs.
        flow.map(|Flow { ok, failed }| Flow {
            failed: failed.join(ok.clone()),
            ok,
        })
    }

    /// Reads a wrapper's command line, down through its subcommands.
    fn launch(&mut self, mut wrapper: Wrapper, mut args: &[String], call: &Call) -> Option<Launch> {
        if !self.fuel.spend(
            call.cwd.len()
                + call
                    .env
                    .iter()
                    .map(|(name, value)| name.len() + value.len() + 1)
                    .sum::<usize>(),
        ) {
            return None;
        }
        let mut launch = Launch {
            call: call.child(Vec::new()),
            place: self.frame.place.clone(),
            jobs: Vec::new(),
        };
        loop {
            let (options, operands, mut words) = read_line(&wrapper, args);
            if options.has(wrapper.inert) || options.has("--help --version") {
                return Some(launch);
            }
            self.move_to(&wrapper, &options, &operands, &mut launch);
            while let Some((name, value)) = words
                .first()
                .filter(|_| wrapper.assigns)
                .and_then(|word| word.split_once('='))
            {
                self.set_env(&mut launch.call, name, value);
                words = &words[1..];
            }
            if let Runs::Subcommand(tool, fallback) = wrapper.runs {
                if tool == "git" {
                    let hooks = launch
                        .call
                        .env
                        .extract_if(.., |(name, _)| lists(GIT_VARIABLES, name));
                    launch
                        .jobs
                        .extend(hooks.filter_map(|(_, code)| git_hook(&code)));
                    launch.jobs.extend(git_settings(&options, words));
                }
                launch.jobs.extend(jobs(&wrapper, &options, &[]));
                let Some((name, rest)) = words.split_first() else {
                    return Some(launch);
                };
                match wrappers::lookup(&format!("{tool} {name}")) {
                    Some(subcommand) => (wrapper, args) = (subcommand, rest),
                    None => {
                        launch
                            .jobs
                            .extend(fallback(name).then(|| Job::Program(words.to_vec())));
                        return Some(launch);
                    }
                }
                continue;
            }
            let found = jobs(&wrapper, &options, words);
            let opens_shell =
                found.is_empty() && (wrapper.opens_shell || options.has(wrapper.shell_flags));
            launch
                .jobs
                .extend(found.into_iter().chain(opens_shell.then_some(Job::Shell)));
            return Some(launch);
        }
    }

    fn set_env(&self, call: &mut Call, name: &str, value: &str) {
        if self.fuel.spend(call.env.len()) {
            call.set_env(name, value);
        }
    }

    /// Applies the options that say where the command runs, and with which variables.
    fn move_to(
        &mut self,
        wrapper: &Wrapper,
        options: &Options,
        operands: &[&str],
        launch: &mut Launch,
    ) {
        let name = options
            .value(wrapper.site_options)
            .or(operands.last().copied())
            .unwrap_or_default();
        let site = match wrapper.site {
            Site::Here => None,
            Site::Remote => Some((Place::Remote as fn(String) -> Place, "$HOME")),
            Site::Container => Some((Place::Container as fn(String) -> Place, "$PWD")),
        };
        if let Some((place, cwd)) = site {
            launch.place = place(excerpt(&self.word(name).text));
            launch.call.cwd = self.unknown(cwd, Vec::new());
            launch.call.env.clear();
        }
        let is_reset = match wrapper.environment {
            Environment::Kept => false,
            Environment::ResetBy(flags) => options.has(flags),
            Environment::ResetUnless(flags) => !options.has(flags),
        };
        if is_reset {
            launch.call.env.clear();
        }
        for folder in options.values(wrapper.chdir) {
            launch.call.cwd = self.resolve(&launch.call.cwd, folder);
        }
        for (name, value) in options
            .values(wrapper.env)
            .filter_map(|assignment| assignment.split_once('='))
        {
            self.set_env(&mut launch.call, name, value);
        }
    }
}

/// Splits a command line into the wrapper's options, its own operands, and the rest.
fn read_line<'w>(
    wrapper: &Wrapper,
    args: &'w [String],
) -> (Options<'w>, Vec<&'w str>, &'w [String]) {
    let valued = [
        wrapper.valued,
        wrapper.chdir,
        wrapper.env,
        wrapper.code,
        wrapper.prefix,
        wrapper.site_options,
    ];
    let takes_value = |name: &str| valued.iter().any(|names| lists(names, name));
    let (mut options, mut operands) = (Options::default(), Vec::new());
    if !wrapper.command_after.is_empty()
        && let Some(at) = args
            .iter()
            .position(|arg| lists(wrapper.command_after, arg))
    {
        return (options, operands, &args[at + 1..]);
    }
    let mut rest = options.read(args, &takes_value);
    // To `env` and `su`, a lone dash is a flag.
    if rest.first().is_some_and(|first| first == "-") {
        options.add_flag("-");
        rest = options.read(&rest[1..], &takes_value);
    }
    while let [operand, after @ ..] = rest
        && operands.len() < wrapper.operands
        && !(wrapper.permutes && options.is_ended && (wrapper.operands > 1 || !operands.is_empty()))
    {
        operands.push(operand.as_str());
        rest = if wrapper.permutes {
            options.read(after, &takes_value)
        } else {
            after
        };
    }
    (options, operands, rest)
}

fn jobs(wrapper: &Wrapper, options: &Options, words: &[String]) -> Vec<Job> {
    let mut jobs: Vec<Job> = options
        .values(wrapper.code)
        .map(|code| Job::Code(code.to_owned()))
        .collect();
    if let Some(prefix) = options
        .value(wrapper.prefix)
        .filter(|prefix| !prefix.is_empty())
    {
        jobs.push(Job::Code(
            words
                .iter()
                .fold(prefix.to_owned(), |code, word| code + " " + &quote(word)),
        ));
        return jobs;
    }
    let runs = match wrapper.runs {
        Runs::Program | Runs::Package if options.has(wrapper.shell_flags) => Runs::Either,
        Runs::Code if options.has(wrapper.program_flags) => Runs::Program,
        runs => runs,
    };
    match (runs, words) {
        (Runs::Nothing | Runs::Subcommand(..), _) | (_, []) => {}
        (Runs::Code, _) | (Runs::Either, [_]) => jobs.push(Job::Code(words.join(" "))),
        (Runs::Program | Runs::Either, _) => jobs.push(Job::Program(words.to_vec())),
        (Runs::Each, _) => jobs.extend(words.iter().cloned().map(Job::Code)),
        (Runs::Package, [package, args @ ..]) => {
            let version = package
                .char_indices()
                .skip(1)
                .find(|&(_, c)| "@=[".contains(c));
            let name = &package[..version.map_or(package.len(), |(at, _)| at)];
            jobs.push(Job::Program([&[name.to_owned()], args].concat()));
        }
        (Runs::Keys, _) => {
            let typed = words.iter().map(|key| match key.as_str() {
                "Enter" | "ENTER" | "C-m" | "C-j" | "KPEnter" | "C-c" => "\n",
                "Space" => " ",
                text => text,
            });
            jobs.push(Job::Typed(typed.collect()));
        }
    }
    jobs
}

/// What git runs as its pager, its editor or the like, unless `code` just turns that off.
fn git_hook(code: &str) -> Option<Job> {
    (!matches!(code, "" | "true" | "false" | "cat" | ":")).then(|| Job::Code(code.to_owned()))
}

/// What `git -c NAME=VALUE` makes git run.
fn git_settings(options: &Options, words: &[String]) -> Vec<Job> {
    let mut jobs = Vec::new();
    let mut alias = None;
    for (name, value) in options
        .values("-c")
        .filter_map(|setting| setting.split_once('='))
    {
        let name = name.to_ascii_lowercase();
        if name.strip_prefix("alias.").is_some_and(|alias| {
            words
                .first()
                .is_some_and(|first| first.eq_ignore_ascii_case(alias))
        }) {
            alias = Some(
                value
                    .strip_prefix('!')
                    .map_or_else(|| format!("git {value}"), str::to_owned),
            );
        } else if lists(GIT_COMMANDS, &name)
            || (name == "credential.helper" && value.starts_with('!'))
        {
            jobs.extend(git_hook(value.trim_start_matches('!')));
        }
    }
    jobs.extend(alias.map(|code| {
        Job::Code(
            words[1..]
                .iter()
                .fold(code, |code, word| code + " " + &quote(word)),
        )
    }));
    jobs
}
