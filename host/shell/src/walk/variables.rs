//! Assignments, and the builtins that set variables.

use std::collections::BTreeMap;

use super::expand::Expander;
use super::{Call, Walker};
use crate::CommandId;
use crate::holes::DROPPED_TEXT;
use crate::limits::{self, Fuel};
use crate::options::Options;
use crate::state::{ARGUMENTS, Flow, State, Value, function_key};
use crate::syntax::{Assigned, Assignment, name_length, split_assignment};

pub(super) fn assign(state: &mut State, name: &str, values: impl IntoIterator<Item = Value>) {
    state.set_any(name, values);
    // Every environment has these, so a new value reaches other programs without an `export`.
    if matches!(name, "HOME" | "PATH" | "TMPDIR") {
        state.export(name);
    }
}

/// Marks `name` as local to the function that runs at `depth`.
fn local_key(depth: usize, name: &str) -> String {
    format!(".local {depth} {name}")
}

impl Expander<'_, '_> {
    /// The variable that `assignment` sets, and its new value.
    pub fn assignment(&mut self, assignment: &Assignment) -> (String, Value) {
        if let Some(index) = &assignment.index {
            self.text(index);
        }
        let value = match &assignment.value {
            Assigned::Text(word) => Value::text(self.text(word)),
            Assigned::List(words) => {
                let items = self.fields(words);
                let keyed = |item: &String| Some(item.split_once("]=")?.1.to_owned());
                match items.iter().any(|item| keyed(item).is_some()) {
                    true => Value::Bag(
                        items
                            .into_iter()
                            .map(|item| keyed(&item).unwrap_or(item))
                            .collect(),
                    ),
                    false => Value::List(items.into()),
                }
            }
        };
        self.store(&assignment.target, value)
    }

    /// Works out `name=`, `name+=` or `name[index]=`.
    fn store(&mut self, target: &str, new: Value) -> (String, Value) {
        let (name, form) = target.split_at(name_length(target));
        let value = match (form, &new) {
            ("", _) => new,
            ("+", Value::Text(more))
                if !matches!(self.variable(name), Value::List(_) | Value::Bag(_)) =>
            {
                Value::text(self.scalar(name) + more)
            }
            _ => {
                let old = self.variable(name);
                let items = [old.items(), new.items()].concat().into();
                match (form, old, new) {
                    (
                        "+",
                        Value::Inherited | Value::Unset | Value::Text(_) | Value::List(_),
                        Value::List(_),
                    ) => Value::List(items),
                    _ => Value::Bag(items),
                }
            }
        };
        self.walker.fuel.spend(value.size());
        self.settle(name, value.clone());
        (name.to_owned(), value)
    }

    /// The environment of a command that has `assignments` in front.
    pub fn environment(&self, assignments: &[(String, Value)]) -> Vec<(String, String)> {
        let mut values: BTreeMap<&str, &[Value]> = self
            .state
            .exported()
            .map(|name| (name, self.state.get(name)))
            .collect();
        values.extend(
            assignments
                .iter()
                .map(|(name, value)| (name.as_str(), std::slice::from_ref(value))),
        );
        let mut env = Vec::new();
        for (name, values) in values {
            for value in values
                .iter()
                .filter(|value| self.walker.fuel.spend(value.size() + Fuel::ITEM))
            {
                if let Value::Text(text) = value {
                    env.push((name.to_owned(), text.to_string()));
                }
            }
        }
        env
    }
}

impl Walker<'_> {
    /// `export`, `local`, `declare`, `typeset` and `readonly`.
    pub(super) fn declare(&mut self, call: &Call, mut state: State) -> Flow {
        let builtin = call.words[0].as_str();
        let (options, operands) = Options::leading(call.args(), "");
        let is_export = builtin == "export";
        let is_local = !is_export && builtin != "readonly" && !options.has("-g");
        let is_exported = is_export || options.has("-x");
        // These attributes change what is stored.
        let is_converted = !is_export && options.has("-i -l -u -n");
        if options.has("-f -F -p") {
            if is_exported {
                for name in operands {
                    state.export(&function_key(name));
                }
            }
            return Flow::either(state);
        }
        for operand in operands {
            let (target, value) = split_assignment(operand)
                .map_or((operand.as_str(), None), |(target, value)| {
                    (target, Some(value))
                });
            let name = &target[..name_length(target)];

            if is_local && self.make_local(name, &mut state) && value.is_none() {
                state.set(name, Value::Unset);
            }
            if is_exported {
                state.export(name);
            }
            let Some(value) = value else { continue };
            let value = match is_converted {
                true => self.unknown_from(&format!("${name}"), value),
                false => value.to_owned(),
            };
            let stored = self.each_choice(&state, |expander| {
                expander.store(target, Value::text(&value)).1
            });
            assign(&mut state, name, stored.into_iter().map(|(value, _)| value));
        }
        Flow::success(state)
    }

    /// Whether `name` has just become local to the running function.
    fn make_local(&mut self, name: &str, state: &mut State) -> bool {
        let key = local_key(self.running.len(), name);
        let Some(function) = self.jumps.function.as_mut().filter(|_| !state.has(&key)) else {
            return false;
        };
        function
            .shadowed
            .entry(name.to_owned())
            .or_default()
            .extend_from_slice(state.get(name));
        state.set(&key, Value::Unset);
        true
    }

    pub(super) fn restore_locals(
        &self,
        shadowed: &BTreeMap<String, Vec<Value>>,
        state: &mut State,
    ) {
        for (name, values) in shadowed {
            let key = local_key(self.running.len(), name);
            // On a branch without the `local`, the function set the outer variable.
            match state.get(&key).contains(&Value::Inherited) {
                true => state.add(name, values),
                false => state.set_any(name, values.clone()),
            }
            state.set(&key, Value::Inherited);
        }
    }

    /// `read`, `mapfile` and `readarray`.
    pub(super) fn read(&mut self, id: CommandId, call: &Call, mut state: State) -> Flow {
        let is_read = call.words[0] == "read";
        let (options, names) = Options::leading(
            call.args(),
            if is_read {
                "-a -d -i -n -N -p -t -u"
            } else {
                "-d -n -O -s -u -C -c"
            },
        );
        let default = if is_read { "REPLY" } else { "MAPFILE" };
        let array = if is_read {
            options.value("-a")
        } else {
            Some(names.first().map_or(default, String::as_str))
        };
        let mut names: Vec<&str> = array
            .into_iter()
            .chain(names.iter().map(String::as_str))
            .collect();
        names.extend(names.is_empty().then_some(default));
        names.retain(|name| name_length(name) == name.len());

        let texts = self
            .stdin_texts()
            .filter(|_| !options.has("-u -n -N"))
            .unwrap_or_default();
        let ends = options.value("-d").map_or(['\n'; 2], |end| {
            end.chars().next().map_or(['\0', '\n'], |end| [end; 2])
        });
        let mut lines: Vec<&str> = texts
            .iter()
            .flat_map(|text| text.split_terminator(ends))
            .collect();
        // With no line to read, a `while read` never runs its body, which is listed all the same.
        let whatever = self.unknown("$REPLY", Vec::new());
        lines.extend(lines.is_empty().then_some(whatever.as_str()));
        if is_read && lines.len() > limits::VALUES {
            lines.truncate(limits::VALUES);
            lines.push(DROPPED_TEXT);
        }
        let separators = self.each_choice(&state, |expander| expander.separators());
        let writers = [self.stdin_writers(), vec![id]].concat();
        for (at, name) in names.iter().enumerate() {
            let mut rows = Vec::new();
            for (line, (separators, _)) in lines
                .iter()
                .flat_map(|line| separators.iter().map(move |ifs| (line, ifs)))
            {
                if !self.fuel.spend(line.len() + Fuel::ITEM) {
                    break;
                }
                rows.push(
                    if self.holes.is_all_unknown(line) && *line != DROPPED_TEXT {
                        vec![self.unknown(
                            &format!("${name}"),
                            [self.word(line).fed_by, writers.clone()].concat(),
                        )]
                    } else if !is_read {
                        vec![line.to_string()]
                    } else if array.is_some() {
                        split(line, separators, usize::MAX)
                    } else {
                        vec![
                            split(line, separators, names.len())
                                .into_iter()
                                .nth(at)
                                .unwrap_or_default(),
                        ]
                    },
                );
            }
            match array {
                _ if !is_read => state.set(name, Value::List(rows.concat().into())),
                Some(_) => state.set_any(name, rows.into_iter().map(|row| Value::List(row.into()))),
                None => state.set_any(name, rows.concat().into_iter().map(Value::text)),
            }
        }
        Flow::either(state)
    }

    pub(super) fn set(&mut self, call: &Call, mut state: State) -> Flow {
        let mut args = call.args().iter();
        while let Some(flags) = args
            .as_slice()
            .first()
            .filter(|arg| arg.starts_with(['-', '+']) && *arg != "--")
        {
            args.next();
            let option = flags.contains('o').then(|| args.next()).flatten();
            if flags.contains('e') || option.is_some_and(|option| option == "errexit") {
                state.exits_on_error = flags.starts_with('-');
            }
        }
        if let [first, rest @ ..] = args.as_slice() {
            state.set(
                ARGUMENTS,
                Value::List(if first == "--" { rest } else { args.as_slice() }.into()),
            );
        }
        Flow::success(state)
    }

    pub(super) fn shift(&mut self, call: &Call, mut state: State) -> Flow {
        let count = call
            .args()
            .first()
            .map_or(Some(1), |count| count.parse::<usize>().ok());
        let shifted = state
            .get(ARGUMENTS)
            .iter()
            .map(|value| match (value, count) {
                // An unknown word may stand for several.
                (Value::List(items), Some(count))
                    if !items
                        .iter()
                        .take(count)
                        .any(|item| self.holes.has_unknown(item) && items.len() == 1) =>
                {
                    Value::List(items.get(count..).unwrap_or(items).into())
                }
                (Value::List(items), _) => Value::Bag(items.clone()),
                _ => value.clone(),
            });
        let shifted: Vec<_> = shifted.collect();
        state.set_any(ARGUMENTS, shifted);
        Flow::either(state)
    }

    /// Gives each of `names` a value that is not known.
    pub(super) fn forget<'n>(
        &mut self,
        names: impl IntoIterator<Item = &'n str>,
        mut state: State,
    ) -> Flow {
        for name in names
            .into_iter()
            .filter(|name| name_length(name) == name.len())
        {
            state.set(
                name,
                Value::text(self.unknown(&format!("${name}"), Vec::new())),
            );
        }
        Flow::either(state)
    }
}

/// Splits a line as `read` does, into `most` fields, of which the last takes the rest.
fn split(line: &str, separators: &str, most: usize) -> Vec<String> {
    let is_blank = |c: char| c.is_ascii_whitespace() && separators.contains(c);
    let mut rest = line.trim_matches(is_blank);
    let mut fields = Vec::new();
    while let Some((field, after)) = rest
        .split_once(|c| separators.contains(c))
        .filter(|_| fields.len() + 1 < most)
    {
        fields.push(field.to_owned());
        rest = after.trim_start_matches(is_blank);
    }
    fields.push(rest.to_owned());
    fields
}
