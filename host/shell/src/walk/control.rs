//! Lists, branches, loops, functions and subshells.

use std::collections::BTreeMap;
use std::mem;

use super::{Call, Walker};
use crate::GapKind;
use crate::holes::has_holes;
use crate::limits::excerpt;
use crate::state::{ARGUMENTS, Body, CWD, Flow, Printed, State, TRAPS, Value, function_key};
use crate::syntax::{Arm, Link, Node, Word};

/// How often a `while` is walked before whatever still changes is taken to be unknown.
const EXACT_ROUNDS: usize = 3;

/// The states that left the code being walked early, and wait where they will land.
#[derive(Default)]
pub(super) struct Jumps {
    /// The loops around, from the outside in.
    pub loops: Vec<LoopJumps>,
    /// Set inside a function or a sourced file.
    pub function: Option<FunctionJumps>,
    /// What had been printed at each `exit`, with success and with failure.
    exited: [Option<Printed>; 2],
    /// The states in which an `exit` runs traps.
    trapped: Option<State>,
}

#[derive(Default)]
pub(super) struct LoopJumps {
    pub broke: Option<State>,
    pub continued: Option<State>,
}

#[derive(Default)]
pub(super) struct FunctionJumps {
    pub returned: Option<State>,
    /// The variables to put back on return, and the values that they had.
    pub shadowed: BTreeMap<String, Vec<Value>>,
}

fn join(state: State, other: Option<State>) -> State {
    other.into_iter().fold(state, State::join)
}

impl Walker<'_> {
    pub(super) fn node(&mut self, node: &Node, state: State) -> Flow {
        self.deeper(state, |walker, state| walker.dispatch(node, state))
    }

    fn dispatch(&mut self, node: &Node, mut state: State) -> Flow {
        match node {
            Node::Simple(simple) => self.simple(simple, state),
            Node::Words(words) => self.test(words, state),
            Node::Sequence(nodes) => self.sequence(nodes, state),
            Node::Chain(first, rest) => self.chain(first, rest, state),
            Node::Not(inner) => self.tested(inner, state).inverted(),
            Node::Pipeline(stages) => self.pipeline(stages, state),
            Node::Subshell(inner) => {
                self.subshell(state, |walker, state| walker.node(inner, state))
            }
            Node::If(arms, otherwise) => self.branch(arms, otherwise, state),
            Node::Case(subject, arms) => self.case(subject, arms, state),
            Node::For(name, words, body) => self.for_loop(name, words.as_deref(), body, state),
            Node::While(condition, body) => self.while_loop(condition, body, state),
            Node::Redirected(inner, redirects) => self.redirected(inner, redirects, state),
            Node::Function(name, body) => {
                self.analysis.uses.functions = true;
                state.set(&function_key(name), Value::Function(Body(body.clone())));
                Flow::success(state)
            }
            Node::Broken(fault, commands) => {
                self.gap(fault.kind, &fault.detail, &fault.source, Vec::new());
                // With their order unknown, any of them may have been skipped.
                let maybe =
                    |state: State, node| self.node(node, state.clone()).merged().join(state);
                Flow::either(commands.iter().fold(state, maybe))
            }
        }
    }

    fn tested(&mut self, node: &Node, state: State) -> Flow {
        let was_tested = mem::replace(&mut self.frame.is_tested, true);
        let flow = self.node(node, state);
        self.frame.is_tested = was_tested;
        flow
    }

    fn sequence(&mut self, nodes: &[Node], state: State) -> Flow {
        nodes.iter().fold(Flow::success(state), |flow, node| {
            self.node(node, flow.merged())
        })
    }

    fn chain(&mut self, first: &Node, rest: &[(Link, Node)], state: State) -> Flow {
        let mut flow = self.tested(first, state);
        for (at, (link, node)) in rest.iter().enumerate() {
            let walk = if at + 1 == rest.len() {
                Self::node
            } else {
                Self::tested
            };
            flow = match link {
                Link::And => {
                    let next = walk(self, node, flow.ok);
                    Flow {
                        ok: next.ok,
                        failed: flow.failed.join(next.failed),
                    }
                }
                Link::Or => {
                    let next = walk(self, node, flow.failed);
                    Flow {
                        ok: flow.ok.join(next.ok),
                        failed: next.failed,
                    }
                }
            };
        }
        flow
    }

    fn branch(&mut self, arms: &[(Node, Node)], otherwise: &Node, mut state: State) -> Flow {
        let mut taken = Flow::neither(state.clone());
        for (condition, body) in arms {
            let tested = self.tested(condition, state);
            taken = taken.join(self.node(body, tested.ok));
            state = tested.failed;
        }
        taken.join(self.node(otherwise, state))
    }

    fn case(&mut self, subject: &Node, arms: &[Arm], state: State) -> Flow {
        let mut unmatched = self.tested(subject, state).merged();
        let mut taken = Flow::neither(unmatched.clone());
        for arm in arms {
            unmatched = self.tested(&arm.patterns, unmatched).merged();
            let flow = self.node(&arm.body, unmatched.clone());
            if arm.falls_through {
                unmatched = unmatched.join(flow.clone().merged());
            }
            taken = taken.join(flow);
        }
        if arms.iter().any(|arm| arm.matches_all) {
            taken
        } else {
            taken.join(Flow::success(unmatched))
        }
    }

    fn for_loop(&mut self, name: &str, words: Option<&[Word]>, body: &Node, state: State) -> Flow {
        self.analysis.uses.loops = true;
        let lists = self.each_choice(&state, |expander| match words {
            Some(words) => expander.fields(words),
            None => expander.arguments(),
        });
        self.any_of(lists, state, |walker, (items, effects), mut state| {
            effects.apply(&mut state);
            walker.jumps.loops.push(LoopJumps::default());
            for item in items {
                let is_many = has_holes(&item);
                let round = |walker: &mut Self, mut state: State| {
                    state.set(name, Value::text(&item));
                    walker.round(body, state)
                };
                // A glob or an unknown word may stand for any number of items.
                state = if is_many {
                    walker.repeat(state, round)
                } else {
                    round(walker, state)
                };
            }
            Flow::either(join(
                state,
                walker.jumps.loops.pop().and_then(|jumps| jumps.broke),
            ))
        })
    }

    fn while_loop(&mut self, condition: &Node, body: &Node, state: State) -> Flow {
        self.analysis.uses.loops = true;
        self.jumps.loops.push(LoopJumps::default());
        let mut ended = None;
        let state = self.repeat(state, |walker, state| {
            let tested = walker.tested(condition, state);
            tested.failed.gather_in(&mut ended);
            walker.round(body, tested.ok)
        });
        let broke = self.jumps.loops.pop().and_then(|jumps| jumps.broke);
        let mut after = join(join(state.clone().unreachable(), ended), broke);
        after.printed = after.printed.join(&state.printed, &self.fuel);
        Flow::either(after)
    }

    fn round(&mut self, body: &Node, state: State) -> State {
        let state = self.node(body, state).merged();
        join(
            state,
            self.jumps
                .loops
                .last_mut()
                .and_then(|jumps| jumps.continued.take()),
        )
    }

    /// The state after any number of rounds, none included.
    fn repeat(
        &mut self,
        mut state: State,
        mut round: impl FnMut(&mut Self, State) -> State,
    ) -> State {
        for done in 1..=EXACT_ROUNDS {
            let mut next = state.clone().join(round(self, state.clone()));
            if next.printed != state.printed {
                next.printed = Printed::Untold;
            }
            let changed = state.differences(&next);
            state = next;
            if changed.is_empty() {
                return state;
            }
            for name in changed.iter().filter(|_| done == EXACT_ROUNDS) {
                let seen: String = state.get(name).iter().flat_map(Value::items).collect();
                let later = self.unknown_from(&format!("${}", name.replace(CWD, "PWD")), &seen);
                state.add(name, &[Value::text(later)]);
            }
        }
        state.clone().join(round(self, state))
    }

    pub(super) fn call_function(
        &mut self,
        key: String,
        body: &Node,
        call: &Call,
        mut state: State,
    ) -> Flow {
        if self.running.contains(&key) {
            let detail = format!(
                "the function `{}` calls itself",
                excerpt(&self.word(&call.words[0]).text)
            );
            self.gap(GapKind::Limit, &detail, &call.source, Vec::new());
            return Flow::either(state);
        }
        let arguments = state.get(ARGUMENTS).to_vec();
        state.set(ARGUMENTS, Value::List(call.args().into()));
        self.running.push(key);
        let loops = mem::take(&mut self.jumps.loops);
        let flow = self.returning(state, |walker, state| walker.node(body, state));
        self.jumps.loops = loops;
        self.running.pop();
        flow.map(|state| state.set_any(ARGUMENTS, arguments.clone()))
    }

    /// Walks code that `return` may leave.
    pub(super) fn returning(
        &mut self,
        state: State,
        walk: impl FnOnce(&mut Self, State) -> Flow,
    ) -> Flow {
        let outer = self.jumps.function.replace(FunctionJumps::default());
        let flow = walk(self, state);
        let jumps = mem::replace(&mut self.jumps.function, outer).unwrap_or_default();
        let flow = jumps
            .returned
            .map(Flow::either)
            .into_iter()
            .fold(flow, Flow::join);
        flow.map(|state| self.restore_locals(&jumps.shadowed, state))
    }

    /// Ends the shell, with success or with failure.
    pub(super) fn exit(&mut self, state: &State, is_success: bool) {
        if state.is_unreachable {
            return;
        }
        let exited = &mut self.jumps.exited[usize::from(!is_success)];
        *exited = Some(match exited.take() {
            Some(earlier) => earlier.join(&state.printed, &self.fuel),
            None => state.printed.clone(),
        });
        if state.has(TRAPS) {
            state.clone().gather_in(&mut self.jumps.trapped);
        }
    }

    /// Applies `set -e` to what a command led to.
    pub(super) fn exit_on_error(&mut self, mut flow: Flow) -> Flow {
        if flow.failed.exits_on_error && !self.frame.is_tested {
            self.exit(&flow.failed, false);
            flow.failed = flow.ok.clone().unreachable();
        }
        flow
    }

    pub(super) fn subshell(
        &mut self,
        state: State,
        walk: impl FnOnce(&mut Self, State) -> Flow,
    ) -> Flow {
        let mut inner = state.clone();
        if inner.has(TRAPS) {
            inner.set(TRAPS, Value::Inherited);
        }
        self.process(state, inner, walk)
    }

    /// Walks another process, which starts in `inner`. Only its status and its output come back.
    pub(super) fn process(
        &mut self,
        outer: State,
        mut inner: State,
        walk: impl FnOnce(&mut Self, State) -> Flow,
    ) -> Flow {
        inner.printed = outer.printed.clone();
        inner.is_unreachable = false;
        let outer_jumps = mem::take(&mut self.jumps);
        self.jumps.function = outer_jumps
            .function
            .as_ref()
            .map(|_| FunctionJumps::default());
        let flow = walk(self, inner);
        let returned = self.jumps.function.take().and_then(|jumps| jumps.returned);
        let flow = returned
            .map(Flow::either)
            .into_iter()
            .fold(flow, Flow::join);
        self.exit(&flow.ok, true);
        self.exit(&flow.failed, false);
        let exited = mem::take(&mut self.jumps.exited);
        // A shell that never ends, such as `while true`, still runs its traps on a signal.
        let endless = Some(flow.ok).filter(|state| state.has(TRAPS));
        if let Some(trapped) = self.jumps.trapped.take().or(endless) {
            self.run_traps(trapped);
        }
        self.jumps = outer_jumps;
        let never_ends = exited.iter().all(Option::is_none);
        let [ok, failed] = exited.map(|printed| {
            let mut state = outer.clone();
            match printed {
                Some(printed) => state.printed = printed,
                None if never_ends => state.printed = Printed::Untold,
                None => state.is_unreachable = true,
            }
            state
        });
        Flow { ok, failed }
    }

    fn run_traps(&mut self, state: State) {
        let mut traps: Vec<String> = state.get(TRAPS).iter().flat_map(Value::items).collect();
        traps.dedup();
        for code in traps {
            self.code(&code, state.clone());
        }
    }
}
