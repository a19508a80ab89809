//! The builtins that change the shell itself.

use super::parameter::assigned_in_arithmetic;
use super::{Call, Walker};
use crate::options::Options;
use crate::state::{
    CWD, FOLDER_STACK, Flow, State, TRAPS, Value, alias_key, folder_key, function_key,
};
use crate::syntax::{is_declaration, name_length};
use crate::{CommandId, Place, path};

impl Walker<'_> {
    /// Follows `call` if it is such a builtin, and otherwise hands the state back.
    pub(super) fn builtin(
        &mut self,
        id: CommandId,
        call: &Call,
        state: State,
    ) -> Result<Flow, State> {
        let Some((name, args)) = call.words.split_first() else {
            return Err(state);
        };
        Ok(match name.as_str() {
            ":" | "true" => Flow::success(state),
            "false" => Flow::success(state).inverted(),
            "cd" | "chdir" | "pushd" => self.change_folder(call, state),
            "popd" => self.pop_folder(call, state),
            "exit" | "logout" | "return" | "break" | "continue" => self.jump(call, state),
            "eval" => self.eval(id, call, state),
            "source" | "." => self.source(id, call, state),
            "command" | "builtin" => return self.command(id, call, state),
            "trap" => trap(args, state),
            "alias" => self.alias(args, state),
            "unset" => unset(args, state),
            "read" | "mapfile" | "readarray" => self.read(id, call, state),
            "set" => self.set(call, state),
            "shift" => self.shift(call, state),
            "let" => self.forget(
                args.iter().flat_map(|arg| assigned_in_arithmetic(arg)),
                state,
            ),
            "getopts" => self.forget(
                args.get(1)
                    .map(String::as_str)
                    .into_iter()
                    .chain(["OPTARG", "OPTIND"]),
                state,
            ),
            name if is_declaration(name) => self.declare(call, state),
            _ => return Err(state),
        })
    }

    /// `command` and `builtin` run their command in this very shell, past any function.
    fn command(&mut self, id: CommandId, call: &Call, state: State) -> Result<Flow, State> {
        let (options, words) = Options::leading(call.args(), "");
        if words.is_empty() || options.has("-v -V") {
            return Err(state);
        }
        Ok(self.in_frame(
            |frame| frame.parent = Some(id),
            |walker| walker.run(&call.child(words.to_vec()), state),
        ))
    }

    fn alias(&mut self, args: &[String], mut state: State) -> Flow {
        for (name, code) in args.iter().filter_map(|arg| arg.split_once('=')) {
            self.analysis.uses.functions = true;
            state.set(&alias_key(name), Value::text(code));
        }
        Flow::either(state)
    }

    fn jump(&mut self, call: &Call, state: State) -> Flow {
        let number = call
            .args()
            .first()
            .and_then(|number| number.parse::<usize>().ok());
        let loops = &mut self.jumps.loops;
        let at = loops.len().saturating_sub(number.unwrap_or(1));
        let landing = match call.words[0].as_str() {
            "return" => self
                .jumps
                .function
                .as_mut()
                .map(|function| &mut function.returned),
            "break" => loops.get_mut(at).map(|jumps| &mut jumps.broke),
            "continue" => loops.get_mut(at).map(|jumps| &mut jumps.continued),
            _ => {
                for is_success in [true, false] {
                    if number.is_none_or(|status| (status == 0) == is_success) {
                        self.exit(&state, is_success);
                    }
                }
                return Flow::neither(state);
            }
        };
        // Outside a function or a loop, the shell complains and carries on.
        let Some(landing) = landing else {
            return Flow::either(state);
        };
        state.clone().gather_in(landing);
        Flow::neither(state)
    }

    fn change_folder(&mut self, call: &Call, state: State) -> Flow {
        let is_push = call.words[0] == "pushd";
        let (_, operands) = Options::leading(call.args(), "");
        let targets = self.each_choice(&state, |expander| {
            match operands.first().map(String::as_str) {
                Some("-") => expander.scalar("OLDPWD"),
                Some(target) if !(is_push && target.starts_with('+')) => target.to_owned(),
                None if !is_push => expander.scalar("HOME"),
                _ => expander.scalar("DIRSTACK"),
            }
        });
        let goes_back = operands.first().is_some_and(|target| target == "-");
        self.any_of(targets, state, |walker, (target, _), mut state| {
            let folder = walker.resolve(&call.cwd, &target);
            state.set(CWD, Value::text(&call.cwd));
            let mut moved = state.clone();
            enter(&mut moved, &call.cwd, &folder);
            if is_push {
                let push = |stack: &Value| {
                    Value::List([stack.items(), vec![call.cwd.clone()]].concat().into())
                };
                moved.set_any(FOLDER_STACK, state.get(FOLDER_STACK).iter().map(push));
            }
            match (goes_back && !walker.holes.has_unknown(&folder))
                || walker.surely_exists(&folder, &call.cwd, &state)
            {
                true => Flow::success(moved),
                false => Flow {
                    ok: moved,
                    failed: state,
                },
            }
        })
    }

    fn pop_folder(&mut self, call: &Call, state: State) -> Flow {
        self.any_of(
            state.get(FOLDER_STACK).to_vec(),
            state,
            |_, stack, mut state| {
                let mut stack = stack.items();
                let Some(folder) = stack.pop() else {
                    return Flow::success(state).inverted();
                };
                enter(&mut state, &call.cwd, &folder);
                state.set(FOLDER_STACK, Value::List(stack.into()));
                Flow::success(state)
            },
        )
    }

    /// Whether a `cd` to `folder` cannot fail.
    fn surely_exists(&self, folder: &str, cwd: &str, state: &State) -> bool {
        let local = [&*self.project, &*self.home, &*self.temp];
        let mut known = [cwd, "/tmp"].into_iter().chain(
            local
                .into_iter()
                .filter(|_| self.frame.place == Place::Local),
        );
        known.any(|known| path::is_within(known, folder))
            || self.temp_paths.contains(folder)
            || !state.get(&folder_key(folder)).contains(&Value::Inherited)
    }
}

fn enter(state: &mut State, from: &str, folder: &str) {
    state.set("OLDPWD", Value::text(from));
    state.set("PWD", Value::Inherited);
    state.set(CWD, Value::text(folder));
}

/// Every trap is followed when the shell ends, whatever it waits for.
fn trap(args: &[String], mut state: State) -> Flow {
    if let (_, [code, _, ..]) = Options::leading(args, "")
        && code != "-"
    {
        let add = |traps: &Value| Value::List([traps.items(), vec![code.clone()]].concat().into());
        let traps: Vec<_> = state.get(TRAPS).iter().map(add).collect();
        state.set_any(TRAPS, traps);
    }
    Flow::success(state)
}

fn unset(args: &[String], mut state: State) -> Flow {
    let (options, names) = Options::leading(args, "");
    let are_functions = options.has("-f");
    for name in names {
        if are_functions {
            state.set(&function_key(name), Value::Inherited);
        } else if name_length(name) == name.len() {
            state.set(name, Value::Unset);
            // With no such variable, it is the function that goes.
            state.add(&function_key(name), &[Value::Inherited]);
        }
    }
    Flow::success(state)
}
