//! Expands words into fields, once for each choice of the values that they use.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::rc::Rc;

use super::Walker;
use super::streams::Stream;
use crate::choices::Choices;
use crate::fields::{Fields, Mode};
use crate::holes::DROPPED;
use crate::limits::Fuel;
use crate::state::{CWD, Flow, State, Value};
use crate::syntax::{Expansion, ExpansionKind, Node, Part, Word, split_assignment};
use crate::{Output, Place, braces, path};

#[derive(Clone, Copy, Default)]
pub(super) enum Status {
    #[default]
    Succeeded,
    Failed,
    Either,
}

/// What expanding did besides making words.
#[derive(Default)]
pub(super) struct Effects {
    pub assigned: Vec<(String, Value)>,
    /// How the last substitution ended.
    pub status: Status,
    /// Each `>(...)`, with the hole that names its pipe.
    pub readers: Vec<(String, Rc<Expansion>)>,
}

impl Effects {
    pub fn apply(&self, state: &mut State) {
        for (name, value) in &self.assigned {
            state.set(name, value.clone());
        }
    }
}

/// Expands the words of one command, for one combination of choices.
pub(super) struct Expander<'e, 'a> {
    pub walker: &'e mut Walker<'a>,
    pub state: &'e State,
    pub effects: Effects,
    pub choices: &'e mut Choices,
    /// The words are a message, a test or a here-document, whose combinations tell nothing new.
    pub is_data: bool,
    /// The variables that were chosen among several values, or set, during this expansion.
    settled: BTreeMap<String, Value>,
}

impl<'a> Walker<'a> {
    /// Calls `expand` once for each combination of the choices that it makes.
    pub(super) fn each_choice<T>(
        &mut self,
        state: &State,
        mut expand: impl FnMut(&mut Expander<'_, 'a>) -> T,
    ) -> Vec<(T, Effects)> {
        let mut choices = Choices::default();
        let mut results = Vec::with_capacity(1);
        loop {
            let (effects, settled) = Default::default();
            let mut expander = Expander {
                walker: self,
                state,
                effects,
                choices: &mut choices,
                is_data: false,
                settled,
            };
            let result = expand(&mut expander);
            results.push((result, expander.effects));
            if !choices.advance() || !self.fuel.spend(16 * Fuel::ITEM) {
                return results;
            }
        }
    }

    /// Expands words only for what that does.
    pub(super) fn test(&mut self, words: &[Word], mut state: State) -> Flow {
        for word in words {
            let choices = self.each_choice(&state, |expander| {
                expander.is_data = true;
                expander.text(word)
            });
            let flow = self.any_of(choices, state, |_, (_, effects), mut state| {
                effects.apply(&mut state);
                Flow::either(state)
            });
            state = flow.merged();
        }
        Flow::either(state)
    }
}

impl Expander<'_, '_> {
    /// One of the values of `name`, and the same one each time.
    pub fn variable(&mut self, name: &str) -> Value {
        if let Some(value) = self.settled.get(name) {
            return value.clone();
        }
        let values = self.state.get(name);
        // The combinations that are left out lie within those with the unknown value.
        let is_unknown = |value: &Value| matches!(value, Value::Text(text) if self.walker.holes.is_all_unknown(text));
        let at = match values.len() {
            1 => 0,
            count if self.is_data || values.iter().any(is_unknown) => {
                self.choices.pick_in_step(count)
            }
            count => self.choices.pick(count),
        };
        let value = values[at].clone();
        if values.len() > 1 {
            self.settle(name, value.clone());
        }
        value
    }

    /// Sets `name` for the rest of this expansion only.
    pub fn settle(&mut self, name: &str, value: Value) {
        self.settled.insert(name.to_owned(), value);
    }

    pub fn assign(&mut self, name: &str, value: Value) {
        self.settle(name, value.clone());
        self.effects.assigned.push((name.to_owned(), value));
    }

    pub fn cwd(&mut self) -> String {
        self.variable(CWD).items().pop().unwrap_or_default()
    }

    pub fn fields(&mut self, words: &[Word]) -> Vec<String> {
        let mut fields = Fields::new(Mode::Fields);
        fields.done.reserve(words.len());
        for word in words {
            self.braced(word)
                .iter()
                .for_each(|word| self.field(word, &mut fields));
        }
        fields.done
    }

    /// The words that brace expansion makes of `word`.
    pub fn braced<'w>(&self, word: &'w Word) -> Cow<'w, [Word]> {
        if !braces::has_braces(word) {
            return std::slice::from_ref(word).into();
        }
        let dropped = || vec![Word(vec![Part::Quoted(DROPPED.into())])];
        braces::expand(word, &self.walker.fuel)
            .unwrap_or_else(dropped)
            .into()
    }

    fn field(&mut self, word: &Word, fields: &mut Fields) {
        self.word(word, fields, false);
        fields.end_field();
    }

    /// Expands a word that is neither split nor a glob.
    pub fn text(&mut self, word: &Word) -> String {
        self.joined(word, Mode::Text)
    }

    pub fn joined(&mut self, word: &Word, mode: Mode) -> String {
        let mut fields = Fields::new(mode);
        self.field(word, &mut fields);
        fields.done.pop().unwrap_or_default()
    }

    /// Adds a word to `fields`. In the operand of a `${...}`, even plain text is split.
    pub fn word(&mut self, word: &Word, fields: &mut Fields, is_operand: bool) {
        for (at, part) in word.0.iter().enumerate() {
            let size = match part {
                Part::Plain(text) | Part::Quoted(text) => text.len(),
                Part::Expansion(_) => Fuel::ITEM,
            };
            if !self.walker.fuel.spend(size + Fuel::ITEM) {
                return;
            }
            match part {
                Part::Quoted(text) => fields.push_quoted(text),
                Part::Plain(text) => {
                    let text = self.tildes(text, at == 0, at + 1 == word.0.len(), fields);
                    if is_operand {
                        self.push_value(text, false, fields)
                    } else {
                        fields.push_plain(text)
                    }
                }
                Part::Expansion(expansion) => {
                    self.walker.depth += 1;
                    self.expansion(expansion, fields);
                    self.walker.depth -= 1;
                }
            }
        }
    }

    /// Expands `~` at the start of a word or of an assigned value, and returns the text after it.
    fn tildes<'t>(
        &mut self,
        text: &'t str,
        is_first: bool,
        is_last: bool,
        fields: &mut Fields,
    ) -> &'t str {
        if !is_first || !text.contains('~') {
            return text;
        }
        let value = split_assignment(text).map_or(text, |(_, value)| value);
        let Some(after) = value.strip_prefix('~') else {
            return text;
        };
        let Some(end) = after.find(['/', ':']).or(is_last.then_some(after.len())) else {
            return text;
        };
        let is_local = self.walker.frame.place == Place::Local;
        let home = &self.walker.home;
        let folder = match &after[..end] {
            "" => self.scalar("HOME"),
            "+" => self.scalar("PWD"),
            "-" => self.scalar("OLDPWD"),
            user if is_local && user == path::base_name(home) => home.to_string(),
            "root" => "/root".to_owned(),
            // The account may not exist, but if it does, its home is most likely beside the user's.
            user if user.starts_with(|c: char| c.is_ascii_alphabetic()) => {
                let homes = Some(path::dir_name(home)).filter(|&homes| is_local && homes != "/");
                format!("{}/{user}", homes.unwrap_or("/home"))
            }
            _ => return text,
        };
        fields.push_quoted(&text[..text.len() - value.len()]);
        fields.push_quoted(&folder);
        &after[end..]
    }

    /// Adds the result of an expansion.
    pub fn push_value(&mut self, text: &str, quoted: bool, fields: &mut Fields) {
        if !self.walker.fuel.spend(text.len()) {
            return;
        }
        if quoted || fields.mode == Mode::Text {
            fields.push_quoted(text);
        } else if fields.mode == Mode::Pattern {
            fields.push_plain(text);
        } else {
            let before = fields.done.len();
            fields.push_split(text, &self.separators());
            self.walker
                .fuel
                .spend((fields.done.len() - before) * 2 * Fuel::ITEM);
        }
    }

    /// The value of `IFS`. Nobody needs a long one, which would make splitting slow.
    pub fn separators(&mut self) -> Rc<str> {
        match self.variable("IFS") {
            Value::Text(separators)
                if separators.len() <= 64 && !self.walker.holes.has_unknown(&separators) =>
            {
                separators
            }
            _ => " \t\n".into(),
        }
    }

    fn expansion(&mut self, expansion: &Rc<Expansion>, fields: &mut Fields) {
        let written = &expansion.written;
        let uses = &mut self.walker.analysis.uses;
        match expansion.kind {
            ExpansionKind::Parameter(_) | ExpansionKind::Arithmetic(_) => uses.variables = true,
            _ => uses.substitutions = true,
        }
        let text = match &expansion.kind {
            ExpansionKind::Parameter(parameter) => {
                return self.parameter(parameter, expansion, fields);
            }
            ExpansionKind::Arithmetic(expression) => self.arithmetic(expression, written),
            ExpansionKind::Output(code) => self.output(code, written),
            ExpansionKind::ReadFrom(code) => {
                let stream = self.capture(code);
                let name = self.walker.unknown(written, stream.writers.clone());
                self.walker.files.insert(
                    (self.walker.frame.place.clone(), name.clone()),
                    stream.texts(),
                );
                name
            }
            ExpansionKind::WriteTo(_) => {
                let name = self.walker.unknown(written, Vec::new());
                self.effects
                    .readers
                    .push((name.clone(), Rc::clone(expansion)));
                name
            }
        };
        self.push_value(&text, expansion.quoted, fields);
    }

    fn capture(&mut self, code: &Node) -> Stream {
        let mut state = self.state.clone();
        state.exits_on_error = false;
        for (name, value) in &self.settled {
            state.set(name, value.clone());
        }
        self.walker
            .capture(state, Output::Captured, |walker, state| {
                walker.subshell(state, |walker, state| match code {
                    Node::Simple(simple)
                        if simple.words.is_empty() && simple.assignments.is_empty() =>
                    {
                        walker.file_substitution(simple, state)
                    }
                    _ => walker.node(code, state),
                })
            })
    }

    fn output(&mut self, code: &Node, written: &str) -> String {
        let mut stream = self.capture(code);
        if stream.is_opaque() {
            self.effects.status = Status::Either;
            return self.walker.unknown(written, stream.writers);
        }
        let (mut text, status) = stream
            .outcomes
            .swap_remove(self.choices.pick(stream.outcomes.len()));
        self.effects.status = status;
        text.retain(|c| c != '\0');
        text.truncate(text.trim_end_matches('\n').len());
        text
    }
}
