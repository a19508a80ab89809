//! Simple commands: from their words to whatever runs them.

use std::borrow::Cow;

use super::expand::{Effects, Expander, Status};
use super::listing::only_shows;
use super::redirects::Plumbing;
use super::shells::is_shell;
use super::streams::Stdin;
use super::variables::assign;
use super::{Call, Walker};
use crate::CommandId;
use crate::escapes::quote;
use crate::state::{CWD, Flow, State, Value, alias_key, function_key};
use crate::syntax::{
    ExpansionKind, Node, Part, Redirect, Simple, Target, Word, is_declaration, split_assignment,
};

/// A simple command, for one choice of its values.
struct Expanded {
    call: Call,
    plumbing: Plumbing,
    /// The assignments in front of the command, or all that there is of it.
    assignments: Vec<(String, Value)>,
}

impl Expander<'_, '_> {
    fn command(&mut self, simple: &Simple) -> Expanded {
        let mut call = Call {
            source: simple.source.clone(),
            ..Call::default()
        };
        if !simple.words.is_empty() || !simple.redirects.is_empty() {
            call.cwd = self.cwd();
        }
        let name = simple
            .words
            .first()
            .and_then(Word::as_plain)
            .unwrap_or_default();
        let to_file = |redirect: &Redirect| matches!(redirect.target, Target::File(..));
        self.is_data =
            only_shows(name) && self.walker.sink.is_none() && !simple.redirects.iter().any(to_file);
        if is_declaration(name) {
            // Their assignments are not split, unless brace expansion makes them ordinary words.
            for word in &simple.words {
                let assigns = matches!(word.0.first(), Some(Part::Plain(text)) if split_assignment(text).is_some());
                match assigns && self.braced(word).len() == 1 {
                    true => call.words.push(self.text(word)),
                    false => call.words.extend(self.fields(std::slice::from_ref(word))),
                }
            }
        } else {
            call.words = self.fields(&simple.words);
        }
        let plumbing = self.plumbing(&simple.redirects, &mut call);
        self.is_data = false;
        let assignments: Vec<_> = simple
            .assignments
            .iter()
            .map(|assignment| self.assignment(assignment))
            .collect();
        if !call.words.is_empty() {
            call.env = self.environment(&assignments);
        }
        Expanded {
            call,
            plumbing,
            assignments,
        }
    }
}

/// The name under which `program` is looked up: macOS and Windows ignore case.
fn canonical(program: &str) -> Cow<'_, str> {
    if program
        .bytes()
        .any(|byte| byte.is_ascii_uppercase() || byte == b'.')
    {
        return program
            .to_ascii_lowercase()
            .trim_end_matches(".exe")
            .to_owned()
            .into();
    }
    program.into()
}

impl Walker<'_> {
    pub(super) fn simple(&mut self, simple: &Simple, state: State) -> Flow {
        let choices = self.each_choice(&state, |expander| expander.command(simple));
        let flow = self.any_of(choices, state, |walker, (expanded, effects), mut state| {
            effects.apply(&mut state);
            let Expanded {
                call,
                plumbing,
                assignments,
            } = expanded;
            let flow = walker.plumbed(plumbing, state, |walker, state| {
                match call.words.is_empty() {
                    true => walker.without_program(simple, &call, assignments, &effects, state),
                    false => walker.with_assignments(&call, assignments, state),
                }
            });
            walker.run_readers(&effects, &flow.ok);
            flow
        });
        self.exit_on_error(flow)
    }

    /// Walks a compound command under its redirections.
    pub(super) fn redirected(&mut self, node: &Node, redirects: &Simple, state: State) -> Flow {
        let choices = self.each_choice(&state, |expander| expander.command(redirects));
        self.any_of(choices, state, |walker, (expanded, effects), mut state| {
            effects.apply(&mut state);
            let flow = walker.plumbed(expanded.plumbing, state, |walker, state| {
                if !expanded.call.redirects.is_empty() {
                    walker.list(&expanded.call);
                }
                walker.node(node, state)
            });
            walker.run_readers(&effects, &flow.ok);
            flow
        })
    }

    /// `$(<file)` prints the file, as `cat` would.
    pub(super) fn file_substitution(&mut self, simple: &Simple, state: State) -> Flow {
        let choices = self.each_choice(&state, |expander| expander.command(simple));
        self.any_of(
            choices,
            state,
            |walker, (Expanded { call, plumbing, .. }, _), state| {
                walker.plumbed(plumbing, state, |walker, state| {
                    let id = walker.list(&call);
                    walker.concatenate(id, &call, &[], state)
                })
            },
        )
    }

    /// Walks each `>(...)` of a command, now that it is known what the command wrote there.
    fn run_readers(&mut self, effects: &Effects, state: &State) {
        for (name, expansion) in &effects.readers {
            let ExpansionKind::WriteTo(code) = &expansion.kind else {
                continue;
            };
            let text = self
                .file_texts(name)
                .map_or_else(|| name.clone(), |texts| texts.concat());
            let writers = self.word(&text).fed_by.into();
            let is_known = !self.holes.is_all_unknown(text.trim_end());
            let stdin = Stdin::Text {
                text: text.into(),
                writers,
                is_known,
            };
            self.in_frame(
                |frame| frame.stdin = stdin,
                |walker| walker.subshell(state.clone(), |walker, state| walker.node(code, state)),
            );
        }
    }

    fn without_program(
        &mut self,
        simple: &Simple,
        call: &Call,
        assignments: Vec<(String, Value)>,
        effects: &Effects,
        mut state: State,
    ) -> Flow {
        if !call.redirects.is_empty() {
            self.list(call);
        }
        self.analysis.uses.assignments |= !simple.assignments.is_empty();
        for (name, value) in assignments {
            assign(&mut state, &name, [value]);
        }
        match effects.status {
            Status::Succeeded => Flow::success(state),
            Status::Failed => Flow::success(state).inverted(),
            Status::Either => Flow::either(state),
        }
    }

    fn with_assignments(
        &mut self,
        call: &Call,
        assignments: Vec<(String, Value)>,
        mut state: State,
    ) -> Flow {
        let name = call.words[0].as_str();
        if is_declaration(name) && !assignments.is_empty() {
            // The arrays of `local a=(...)` are set after the command has declared them.
            let flow = self.resolve_name(call, state);
            return flow.map(|state| {
                assignments
                    .iter()
                    .for_each(|(name, value)| state.set(name, value.clone()))
            });
        }
        let uses = self.analysis.uses;
        if assignments.is_empty()
            || !(uses.functions || matches!(name, "eval" | "source" | "." | "cd" | "read"))
        {
            return self.resolve_name(call, state);
        }
        // The shell itself sees the assignments, for as long as the command runs.
        let shadowed: Vec<_> = assignments
            .iter()
            .map(|(name, _)| (name.clone(), state.get(name).to_vec()))
            .collect();
        let mut lent = Vec::new();
        for (name, value) in assignments {
            state.set(&name, value);
            if state.export(&name) {
                lent.push(name);
            }
        }
        let flow = self.resolve_name(call, state);
        flow.map(|state| {
            for (name, values) in &shadowed {
                state.set_any(name, values.clone());
            }
            lent.iter().for_each(|name| state.unexport(name));
        })
    }

    /// Runs `call` as an alias, a function or a program: as each that it may be.
    fn resolve_name(&mut self, call: &Call, state: State) -> Flow {
        if !self.analysis.uses.functions {
            return self.run(call, state);
        }
        let (function, alias) = (function_key(&call.words[0]), alias_key(&call.words[0]));
        let mut meanings = state.get(&function).to_vec();
        // Whether aliases expand depends on how the shell was started, so both ways are followed.
        if state.has(&alias) && !self.running.contains(&alias) {
            meanings.extend(
                state
                    .get(&alias)
                    .iter()
                    .filter(|value| matches!(value, Value::Text(_)))
                    .cloned(),
            );
        }
        self.any_of(
            meanings,
            state,
            |walker, meaning, mut state| match meaning {
                Value::Function(body) => {
                    state.set(CWD, Value::text(&call.cwd));
                    if !call.redirects.is_empty() {
                        walker.list(&Call {
                            words: Vec::new(),
                            ..call.clone()
                        });
                    }
                    walker.call_function(function.clone(), &body.0, call, state)
                }
                Value::Text(code) => {
                    let code = call
                        .args()
                        .iter()
                        .fold(code.to_string(), |code, arg| code + " " + &quote(arg));
                    walker.running.push(alias.clone());
                    let flow = walker.code(&code, state);
                    walker.running.pop();
                    flow
                }
                _ => walker.run(call, state),
            },
        )
    }

    /// A first word such as `$SUDO` may be empty or a wrapper, so the rest may be a command.
    fn unknown_program(&mut self, id: CommandId, call: &Call, state: State) -> Flow {
        let Some((first, rest)) = call.words.split_first() else {
            return Flow::either(state);
        };
        if matches!(
            self.word(first).text.trim_matches(['$', '{', '}']),
            "SHELL" | "BASH"
        ) {
            return self.shell(id, call, state);
        }
        if self.holes.is_all_unknown(first) {
            let start = rest
                .iter()
                .position(|word| !self.holes.is_all_unknown(word));
            self.run_child(
                id,
                &call.child(rest[start.unwrap_or(rest.len())..].to_vec()),
                state.clone(),
            );
        }
        self.opaque(id, call, state)
    }

    /// Lists a builtin or a program, and follows what it does.
    pub(super) fn run(&mut self, call: &Call, state: State) -> Flow {
        self.deeper(state, |walker, state| {
            let id = walker.list(call);
            let name = call.words.first().map_or("", String::as_str);
            let state = match walker.builtin(id, call, state) {
                Ok(flow) => return flow,
                Err(state) => state,
            };
            if let Some(scripts) = name
                .contains('/')
                .then(|| walker.read_file(&call.cwd, name))
                .flatten()
            {
                return walker.executable(id, call, scripts, state);
            }
            let program = canonical(walker.program(call));
            walker.note_writes(id, &program, call);
            match &*program {
                "" => walker.unknown_program(id, call, state),
                _ if is_shell(&program) => walker.shell(id, call, state),
                "xargs" | "gxargs" => walker.xargs(id, call, state),
                "parallel" => walker.parallel(id, call, state),
                "find" | "gfind" | "bfs" => walker.find(id, call, state),
                "fd" | "fdfind" => walker.fd(id, call, state),
                _ => match walker.wrapper(id, &program, call, &state) {
                    Some(flow) => flow,
                    None => walker.printer(id, &program, call, state),
                },
            }
        })
    }
}
