//! Code in text: `sh -c`, `eval`, `source`, pipes into a shell, and scripts written earlier.

use std::collections::BTreeMap;

use super::streams::{Knowledge, Stdin};
use super::{Call, Frame, Walker};
use crate::options::lists;
use crate::state::{ARGUMENTS, CWD, Flow, State, Value};
use crate::syntax::{self, name_length};
use crate::{CommandId, GapKind, Place, path};

/// Whether `program` is a shell whose language is close enough to bash's.
pub(super) fn is_shell(program: &str) -> bool {
    matches!(
        program,
        "sh" | "bash"
            | "rbash"
            | "zsh"
            | "dash"
            | "ash"
            | "hush"
            | "ksh"
            | "ksh93"
            | "mksh"
            | "pdksh"
            | "oksh"
            | "yash"
            | "posh"
            | "osh"
            | "brush"
            | "csh"
            | "tcsh"
            | "fish"
    )
}

pub(super) fn is_stdin(file: &str) -> bool {
    matches!(file, "-" | "/dev/stdin" | "/dev/fd/0" | "/proc/self/fd/0")
}

/// How a shell was started.
#[derive(Default)]
pub(super) struct Start<'c> {
    /// `$0`, then the arguments.
    pub arguments: &'c [String],
    pub exits_on_error: bool,
}

impl Walker<'_> {
    /// Parses `text`, and walks it in this shell.
    pub(super) fn code(&mut self, text: &str, state: State) -> Flow {
        self.piped_code(text, Vec::new(), state)
    }

    fn piped_code(&mut self, text: &str, writers: Vec<CommandId>, mut state: State) -> Flow {
        if !self.fuel.spend(text.len().saturating_mul(4)) {
            return Flow::either(state);
        }
        if self.holes.has_unknown(text) {
            self.check_dropped(text, text);
            let fed_by = [self.word(text).fed_by, writers].concat();
            self.gap(
                GapKind::UnknownCode,
                "a shell runs code that is not known in full",
                text.trim(),
                fed_by,
            );
            if text
                .split_whitespace()
                .all(|word| self.holes.is_all_unknown(word))
            {
                if let Some(shell) = self.frame.parent {
                    let output = self.unknown("$(...)", vec![shell]) + "\n";
                    self.print(shell, &output, Knowledge::Nothing, &mut state);
                }
                return Flow::either(state);
            }
        }
        // Like bash, skip NUL characters.
        let tree = match text.contains('\0') {
            true => syntax::parse(&text.replace('\0', ""), &self.fuel),
            false => syntax::parse(text, &self.fuel),
        };
        self.node(&tree, state)
    }

    pub(super) fn eval(&mut self, id: CommandId, call: &Call, mut state: State) -> Flow {
        let args = call
            .args()
            .strip_prefix(&["--".to_owned()])
            .unwrap_or(call.args());
        state.set(CWD, Value::text(&call.cwd));
        self.in_frame(
            |frame| frame.parent = Some(id),
            |walker| walker.code(&args.join(" "), state),
        )
    }

    pub(super) fn source(&mut self, id: CommandId, call: &Call, mut state: State) -> Flow {
        let Some((file, arguments)) = call.args().split_first() else {
            return Flow::either(state);
        };
        let Some(scripts) = self.read_file(&call.cwd, file) else {
            return Flow::either(state);
        };
        let outer_arguments = state.get(ARGUMENTS).to_vec();
        if !arguments.is_empty() {
            state.set(ARGUMENTS, Value::List(arguments.into()));
        }
        state.set(CWD, Value::text(&call.cwd));
        let flow = self.any_of(scripts, state, |walker, script, state| {
            walker.returning(state, |walker, state| {
                walker.script(id, file, &script, state)
            })
        });
        flow.map(|state| state.add(ARGUMENTS, &outer_arguments))
    }

    /// Walks what the command `id` read from `file`.
    fn script(&mut self, id: CommandId, file: &str, text: &str, state: State) -> Flow {
        let writers = if is_stdin(file) {
            self.stdin_writers()
        } else {
            Vec::new()
        };
        let enter = |frame: &mut Frame| {
            frame.parent = Some(id);
            if is_stdin(file) {
                frame.stdin = Stdin::Inherited;
            }
        };
        self.in_frame(enter, |walker| walker.piped_code(text, writers, state))
    }

    /// Follows `sh`, `bash` and their kin.
    pub(super) fn shell(&mut self, id: CommandId, call: &Call, state: State) -> Flow {
        let mut flags = String::new();
        let mut args = call.args().iter();
        while let Some(arg) = args
            .as_slice()
            .first()
            .filter(|arg| arg.starts_with(['-', '+']))
        {
            args.next();
            match arg.as_str() {
                "-" | "--" => break,
                "--version" | "--help" => flags.push('n'),
                "--command" => flags.push('c'),
                "--rcfile" | "--init-file" => _ = args.next(),
                _ if arg.starts_with("--") => {}
                _ => {
                    flags.push_str(arg.strip_prefix('-').unwrap_or_default());
                    args.by_ref()
                        .take(arg.matches(['o', 'O']).count())
                        .for_each(drop);
                }
            }
        }
        let mut start = Start {
            arguments: args.as_slice(),
            exits_on_error: flags.contains('e'),
        };
        match start.arguments {
            _ if flags.contains('n') => self.opaque(id, call, state),
            [code, arguments @ ..] if flags.contains('c') => {
                start.arguments = arguments;
                self.shell_code(id, call, &start, code, state)
            }
            [] if flags.contains('c') => Flow::either(state),
            [file, ..] if !flags.contains('s') => self.shell_file(id, call, &start, file, state),
            arguments => {
                let arguments = [&call.words[..1], arguments].concat();
                self.shell_file(
                    id,
                    call,
                    &Start {
                        arguments: &arguments,
                        ..start
                    },
                    "-",
                    state,
                )
            }
        }
    }

    /// Walks `code` in a new shell that the command `id` starts.
    pub(super) fn shell_code(
        &mut self,
        id: CommandId,
        call: &Call,
        start: &Start,
        code: &str,
        state: State,
    ) -> Flow {
        let inner = self.new_shell(call, start, &state);
        self.process(state, inner, |walker, state| {
            walker.script(id, "", code, state)
        })
    }

    /// Walks what `file` holds in a new shell, if the text says anything about that.
    pub(super) fn shell_file(
        &mut self,
        id: CommandId,
        call: &Call,
        start: &Start,
        file: &str,
        state: State,
    ) -> Flow {
        let Some(scripts) = self.read_file(&call.cwd, file) else {
            return self.opaque(id, call, state);
        };
        self.any_of(scripts, state, |walker, script, state| {
            let inner = walker.new_shell(call, start, &state);
            walker.process(state, inner, |walker, state| {
                walker.script(id, file, &script, state)
            })
        })
    }

    /// Runs a file that this text wrote. It is shell code unless its first line says otherwise.
    pub(super) fn executable(
        &mut self,
        id: CommandId,
        call: &Call,
        scripts: Vec<String>,
        state: State,
    ) -> Flow {
        self.any_of(scripts, state, |walker, script, state| {
            let interpreter = script
                .strip_prefix("#!")
                .and_then(|line| line.lines().next());
            let is_shell_code = match (
                interpreter,
                path::base_name(&call.words[0]).rsplit_once('.'),
            ) {
                (Some(line), _) => line
                    .split_whitespace()
                    .any(|word| is_shell(path::base_name(word))),
                // A runner such as `uv run` needs no first line to know the language.
                (None, Some((_, extension))) => {
                    is_shell(extension) || walker.holes.is_all_unknown(script.trim())
                }
                (None, None) => true,
            };
            if !is_shell_code {
                return walker.opaque(id, call, state);
            }
            let exits_on_error = interpreter.is_some_and(|line| lists(line, "-e"));
            walker.shell_code(
                id,
                call,
                &Start {
                    arguments: &call.words,
                    exits_on_error,
                },
                &script,
                state,
            )
        })
    }

    fn new_shell(&self, call: &Call, start: &Start, outer: &State) -> State {
        let mut state = State::new(&call.cwd, &self.fuel);
        let mut variables: BTreeMap<&str, Vec<Value>> = BTreeMap::new();
        for (name, value) in call
            .env
            .iter()
            .filter(|(name, _)| name_length(name) == name.len() && name != "IFS")
        {
            variables.entry(name).or_default().push(Value::text(value));
        }
        for name in outer
            .exported()
            .filter(|_| self.frame.place == Place::Local)
        {
            // The environment has no room for functions, nor for a value that is only possible.
            let others = outer
                .get(name)
                .iter()
                .filter(|value| matches!(value, Value::Function(_) | Value::Inherited));
            variables.entry(name).or_default().extend(others.cloned());
        }
        for (name, values) in variables {
            state.set_any(name, values);
            state.export(name);
        }
        if let Some(name) = start.arguments.first() {
            state.set("0", Value::text(name));
        }
        state.set(
            ARGUMENTS,
            Value::List(start.arguments.get(1..).unwrap_or_default().into()),
        );
        state.exits_on_error = start.exits_on_error;
        state
    }
}
