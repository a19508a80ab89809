//! Walks a tree as bash would run it, and lists what it meets.

mod builtins;
mod control;
mod expand;
mod feeders;
mod files;
mod finders;
mod listing;
mod parameter;
mod printers;
mod redirects;
mod runners;
mod shells;
mod simple;
mod streams;
mod variables;

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use crate::holes::Holes;
use crate::limits::{self, Fuel};
use crate::state::{Flow, State};
use crate::{Analysis, CommandId, Context, GapKind, Output, Place, RedirectMode, path};
use control::Jumps;
use streams::{Sink, Stdin};

pub(crate) fn analyse(text: &str, context: &Context) -> Analysis {
    let mut holes = Holes::default();
    let code = holes.admit(text);
    let mut walker = Walker {
        text: &code,
        project: holes.admit(context.cwd),
        home: holes.admit(context.home),
        temp: holes.admit(context.temp),
        holes,
        fuel: Rc::new(Fuel::for_text(text)),
        ..Walker::default()
    };

    if code.contains('\0') {
        walker.gap(
            GapKind::Syntax,
            "it holds a NUL character",
            &code,
            Vec::new(),
        );
    }
    let state = State::new(&path::resolve("/", &walker.project), &walker.fuel);
    walker.process(state.clone(), state, |walker, state| {
        walker.code(&code, state)
    });
    if walker.fuel.is_spent() {
        walker.gap(
            GapKind::Limit,
            "it takes too much work to follow",
            &code,
            Vec::new(),
        );
    }
    walker.analysis
}

#[derive(Default)]
struct Walker<'a> {
    text: &'a str,
    project: Cow<'a, str>,
    home: Cow<'a, str>,
    temp: Cow<'a, str>,

    analysis: Analysis,
    /// The listed commands by their hashes, so that a repeat is listed once.
    listed: BTreeMap<u64, CommandId>,
    listed_gaps: BTreeSet<u64>,
    holes: Holes,
    fuel: Rc<Fuel>,
    depth: usize,

    frame: Frame,
    /// Gathers standard output, while that goes anywhere but to the user.
    sink: Option<Sink>,
    jumps: Jumps,
    /// The keys of the functions and aliases that are running.
    running: Vec<String>,

    /// What each file written so far may hold.
    files: BTreeMap<(Place, String), Vec<String>>,
    /// The paths that `mktemp` made.
    temp_paths: BTreeSet<String>,
}

/// What a command gets from the code around it.
#[derive(Clone, Default)]
struct Frame {
    stdin: Stdin,
    stdout: Output,
    parent: Option<CommandId>,
    place: Place,
    /// Its status is tested, so `set -e` does not apply.
    is_tested: bool,
}

/// A command after expansion. All its text may have holes.
#[derive(Clone, Default)]
struct Call {
    words: Vec<String>,
    /// A name stands several times if it may have several values.
    env: Vec<(String, String)>,
    cwd: String,
    redirects: Vec<(u32, RedirectMode, String)>,
    source: Rc<str>,
}

impl Call {
    fn args(&self) -> &[String] {
        self.words.get(1..).unwrap_or_default()
    }

    /// The command `words`, as run by this one.
    fn child(&self, words: Vec<String>) -> Self {
        let (env, cwd, source) = (self.env.clone(), self.cwd.clone(), Rc::clone(&self.source));
        Self {
            words,
            env,
            cwd,
            redirects: Vec::new(),
            source,
        }
    }

    fn set_env(&mut self, name: &str, value: &str) {
        self.env.retain(|(set, _)| set != name);
        self.env.push((name.to_owned(), value.to_owned()));
    }
}

impl Walker<'_> {
    /// Takes one step down, if the limits allow it.
    fn deeper(&mut self, state: State, walk: impl FnOnce(&mut Self, State) -> Flow) -> Flow {
        if !self.may_descend() {
            return Flow::either(state);
        }
        self.depth += 1;
        let flow = walk(self, state);
        self.depth -= 1;
        flow
    }

    fn may_descend(&mut self) -> bool {
        if self.depth >= limits::DEPTH {
            let detail = "its functions, wrappers and code in strings are nested too deep";
            self.gap(GapKind::Limit, detail, self.text, Vec::new());
            return false;
        }
        self.fuel.spend(Fuel::ITEM)
    }

    fn in_frame<T>(
        &mut self,
        change: impl FnOnce(&mut Frame),
        walk: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = self.frame.clone();
        change(&mut self.frame);
        let result = walk(self);
        self.frame = outer;
        result
    }

    /// Walks each of `choices` from the same state, and joins what they lead to.
    fn any_of<T>(
        &mut self,
        mut choices: Vec<T>,
        state: State,
        mut walk: impl FnMut(&mut Self, T, State) -> Flow,
    ) -> Flow {
        let Some(last) = choices.pop() else {
            return Flow::either(state);
        };
        let flows = choices
            .into_iter()
            .map(|choice| walk(self, choice, state.clone()));
        match flows.reduce(Flow::join) {
            Some(flow) => flow.join(walk(self, last, state)),
            None => walk(self, last, state),
        }
    }
}
