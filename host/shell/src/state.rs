//! What a shell may hold at one point of the text, over all the ways of getting there.

use std::collections::BTreeSet;
use std::rc::Rc;

use crate::holes::DROPPED_TEXT;
use crate::limits::{self, Fuel};
use crate::syntax::Node;
use crate::table::{COPIED_ENTRY, Table};

// The rest of a shell's state is kept among its variables, under names that none can have.
pub(crate) const CWD: &str = ".cwd";
pub(crate) const FOLDER_STACK: &str = ".dirs";
pub(crate) const TRAPS: &str = ".traps";
pub(crate) const ARGUMENTS: &str = "@";

pub(crate) fn function_key(name: &str) -> String {
    format!(".function {name}")
}

pub(crate) fn alias_key(name: &str) -> String {
    format!(".alias {name}")
}

/// Set once the folder at `path` has been made.
pub(crate) fn folder_key(path: &str) -> String {
    format!(".folder {path}")
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Value {
    /// Whatever the environment holds.
    Inherited,
    Unset,
    Text(Rc<str>),
    List(Rc<[String]>),
    /// An array whose items are known, but not their indexes.
    Bag(Rc<[String]>),
    Function(Body),
}

impl Value {
    pub fn text(text: impl AsRef<str>) -> Self {
        Self::Text(text.as_ref().into())
    }

    /// The items of an array. Text is an array of one.
    pub fn items(&self) -> Vec<String> {
        match self {
            Self::Text(text) => vec![text.to_string()],
            Self::List(items) | Self::Bag(items) => items.to_vec(),
            Self::Inherited | Self::Unset | Self::Function(_) => Vec::new(),
        }
    }

    /// What it costs to copy or to compare.
    pub fn size(&self) -> usize {
        match self {
            Self::Text(text) => text.len(),
            Self::List(items) | Self::Bag(items) => {
                items.iter().map(|item| item.len() + 2 * Fuel::ITEM).sum()
            }
            Self::Inherited | Self::Unset | Self::Function(_) => 0,
        }
    }
}

/// A function's body, which is equal only to itself.
#[derive(Clone, Debug)]
pub(crate) struct Body(pub Rc<Node>);

impl PartialEq for Body {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

/// What may have been printed into the current pipe or substitution.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum Printed {
    #[default]
    Nothing,
    OneOf(Rc<Vec<String>>),
    /// Too many texts to tell apart.
    Untold,
}

impl Printed {
    pub fn texts(&self) -> Option<&[String]> {
        const NOTHING: &[String] = &[String::new()];
        match self {
            Self::Nothing => Some(NOTHING),
            Self::OneOf(texts) => Some(texts),
            Self::Untold => None,
        }
    }

    pub fn push(&mut self, more: &str, fuel: &Fuel) {
        match self {
            Self::Nothing => *self = Self::OneOf(vec![more.to_owned()].into()),
            Self::OneOf(texts) => {
                let is_shared = Rc::strong_count(texts) > 1;
                for text in Rc::make_mut(texts) {
                    fuel.spend(more.len() + if is_shared { text.len() } else { 0 });
                    text.push_str(more);
                }
            }
            Self::Untold => {}
        }
    }

    pub fn join(self, other: &Self, fuel: &Fuel) -> Self {
        let (Some(ours), Some(theirs)) = (self.texts(), other.texts()) else {
            return Self::Untold;
        };
        if std::ptr::eq(ours, theirs) || matches!((&self, other), (Self::Nothing, Self::Nothing)) {
            return self;
        }
        fuel.spend(ours.iter().chain(theirs).map(String::len).sum());
        let new = theirs.iter().filter(|text| !ours.contains(text));
        let texts: Vec<String> = ours.iter().chain(new).cloned().collect();
        if texts.len() > limits::OUTPUTS {
            Self::Untold
        } else {
            Self::OneOf(texts.into())
        }
    }
}

/// Cheap to clone: its parts are shared until one is written to.
#[derive(Clone, Debug)]
pub(crate) struct State {
    variables: Table,
    exported: Option<Rc<BTreeSet<Rc<str>>>>,
    pub printed: Printed,
    /// `set -e` is surely on.
    pub exits_on_error: bool,
    /// No run gets here. Such code is still listed, but its values count nowhere else.
    pub is_unreachable: bool,
    fuel: Rc<Fuel>,
}

impl State {
    pub fn new(cwd: &str, fuel: &Rc<Fuel>) -> Self {
        let mut variables = Table::default();
        variables.set(CWD, Some([Value::text(cwd)].into()), fuel);
        Self {
            variables,
            exported: None,
            printed: Printed::Nothing,
            exits_on_error: false,
            is_unreachable: false,
            fuel: Rc::clone(fuel),
        }
    }

    /// Every value that `name` may have: at least one.
    pub fn get(&self, name: &str) -> &[Value] {
        self.variables
            .get(name)
            .map_or(&[Value::Inherited], |values| values)
    }

    pub fn has(&self, name: &str) -> bool {
        self.variables.get(name).is_some()
    }

    pub fn set(&mut self, name: &str, value: Value) {
        self.set_any(name, [value]);
    }

    /// Gives `name` one of `values`.
    pub fn set_any(&mut self, name: &str, values: impl IntoIterator<Item = Value>) {
        let mut kept = Vec::new();
        for value in values {
            self.fuel.spend(Fuel::ITEM + value.size() + kept.len());
            if kept.contains(&value) {
                continue;
            }
            if kept.len() == limits::VALUES {
                kept[limits::VALUES - 1] = Value::text(DROPPED_TEXT);
                break;
            }
            kept.push(value);
        }
        if kept == self.get(name) {
            return;
        }
        let is_set = !matches!(kept.as_slice(), [] | [Value::Inherited]);
        self.variables
            .set(name, is_set.then(|| kept.into()), &self.fuel);
    }

    /// Lets `name` have `values` too.
    pub fn add(&mut self, name: &str, values: &[Value]) {
        self.set_any(name, [self.get(name), values].concat());
    }

    /// Returns whether `name` was not exported before.
    pub fn export(&mut self, name: &str) -> bool {
        let is_exported = self
            .exported
            .as_ref()
            .is_some_and(|names| names.contains(name));
        !is_exported && self.exported_mut().insert(name.into())
    }

    pub fn unexport(&mut self, name: &str) {
        self.exported_mut().remove(name);
    }

    fn exported_mut(&mut self) -> &mut BTreeSet<Rc<str>> {
        let exported = self.exported.get_or_insert_default();
        if Rc::strong_count(exported) > 1 {
            self.fuel.spend(exported.len() * COPIED_ENTRY);
        }
        Rc::make_mut(exported)
    }

    pub fn exported(&self) -> impl Iterator<Item = &str> {
        self.exported
            .iter()
            .flat_map(|names| names.iter().map(|name| &**name))
    }

    /// The names whose values differ in `other`.
    pub fn differences(&self, other: &Self) -> BTreeSet<Rc<str>> {
        self.variables.differences(&other.variables, &self.fuel)
    }

    /// The state where two ways meet.
    pub fn join(mut self, other: Self) -> Self {
        match (self.is_unreachable, other.is_unreachable) {
            (_, true) => return self,
            (true, false) => return other,
            (false, false) => {}
        }
        for name in self.differences(&other) {
            self.add(&name, other.get(&name));
        }
        if self.exported.as_ref().map(Rc::as_ptr) != other.exported.as_ref().map(Rc::as_ptr) {
            for name in other.exported() {
                self.fuel.spend(1);
                self.export(name);
            }
        }
        self.printed = self.printed.join(&other.printed, &self.fuel);
        self.exits_on_error &= other.exits_on_error;
        self
    }

    /// Joins this state to those gathered so far.
    pub fn gather_in(self, gathered: &mut Option<Self>) {
        *gathered = Some(match gathered.take() {
            Some(earlier) => earlier.join(self),
            None => self,
        });
    }

    pub fn unreachable(mut self) -> Self {
        self.is_unreachable = true;
        self
    }
}

/// The states after a command: if it succeeds, and if it fails.
#[derive(Clone, Debug)]
pub(crate) struct Flow {
    pub ok: State,
    pub failed: State,
}

impl Flow {
    pub fn either(state: State) -> Self {
        Self {
            failed: state.clone(),
            ok: state,
        }
    }

    pub fn success(state: State) -> Self {
        Self {
            failed: state.clone().unreachable(),
            ok: state,
        }
    }

    /// After a jump, such as `exit`.
    pub fn neither(state: State) -> Self {
        Self::either(state.unreachable())
    }

    pub fn inverted(self) -> Self {
        Self {
            ok: self.failed,
            failed: self.ok,
        }
    }

    pub fn join(self, other: Self) -> Self {
        Self {
            ok: self.ok.join(other.ok),
            failed: self.failed.join(other.failed),
        }
    }

    /// The state whatever the status.
    pub fn merged(self) -> State {
        self.ok.join(self.failed)
    }

    pub fn map(mut self, mut change: impl FnMut(&mut State)) -> Self {
        change(&mut self.ok);
        change(&mut self.failed);
        self
    }
}
