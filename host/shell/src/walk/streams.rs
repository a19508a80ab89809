//! What flows through pipes and substitutions.

use std::mem;
use std::rc::Rc;

use super::expand::Status;
use super::{Call, Walker};
use crate::holes::DROPPED;
use crate::limits::{self, Fuel};
use crate::state::{Flow, Printed, State};
use crate::syntax::Node;
use crate::{CommandId, Output, WordKind};

#[derive(Clone, Default)]
pub(super) enum Stdin {
    #[default]
    Inherited,
    File {
        named: Rc<str>,
        path: Rc<str>,
    },
    /// A pipe, a here-document or a here-string.
    Text {
        text: Rc<str>,
        writers: Rc<[CommandId]>,
        is_known: bool,
    },
}

/// How much the text tells of what a command prints.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub(super) enum Knowledge {
    #[default]
    Nothing,
    /// It is a list of files, and the text is globs that cover them.
    Listing,
    /// The text is what it prints.
    Text,
}

/// Gathers what commands print.
#[derive(Default)]
pub(super) struct Sink {
    /// All of it, whichever branch it is printed in.
    pub pieces: Vec<String>,
    writers: Vec<CommandId>,
    knowledge: Knowledge,
    /// Whether the branches are told apart too, in [`State::printed`].
    is_exact: bool,
}

/// What some code printed.
pub(super) struct Stream {
    /// Each possible text, and how the code then ended. Never empty.
    pub outcomes: Vec<(String, Status)>,
    pub writers: Vec<CommandId>,
    knowledge: Knowledge,
}

impl Stream {
    pub fn is_opaque(&self) -> bool {
        self.knowledge == Knowledge::Nothing && !self.writers.is_empty()
    }

    pub fn texts(self) -> Vec<String> {
        self.outcomes.into_iter().map(|(text, _)| text).collect()
    }

    fn into_inputs(self) -> Vec<Stdin> {
        let writers: Rc<[CommandId]> = self.writers.as_slice().into();
        let is_known = self.knowledge == Knowledge::Text;
        let input = |text: String| Stdin::Text {
            text: text.into(),
            writers: Rc::clone(&writers),
            is_known,
        };
        self.texts().into_iter().map(input).collect()
    }
}

impl Walker<'_> {
    /// Walks another process, and gathers what it prints.
    pub(super) fn capture(
        &mut self,
        mut state: State,
        output: Output,
        walk: impl FnOnce(&mut Self, State) -> Flow,
    ) -> Stream {
        state.printed = Printed::Nothing;
        state.is_unreachable = false;
        let outer_sink = self.sink.replace(Sink {
            is_exact: true,
            ..Sink::default()
        });
        let outer_output = mem::replace(&mut self.frame.stdout, output);
        let flow = walk(self, state);
        self.frame.stdout = outer_output;
        let Sink {
            mut pieces,
            mut writers,
            knowledge,
            ..
        } = mem::replace(&mut self.sink, outer_sink).unwrap_or_default();
        writers.sort_unstable();
        writers.dedup();
        let exact = (knowledge > Knowledge::Nothing)
            .then(|| self.outcomes(&flow))
            .flatten();
        let outcomes = exact.unwrap_or_else(|| {
            if knowledge == Knowledge::Nothing || output == Output::Pipe {
                return vec![(pieces.concat(), Status::Either)];
            }
            // A word may be any one of the pieces, or some mix of them.
            pieces.sort_unstable();
            pieces.dedup();
            if pieces.len() > limits::VALUES {
                pieces.splice(limits::VALUES.., [DROPPED.into()]);
            }
            pieces.push(self.unknown("$(...)", writers.clone()));
            pieces
                .into_iter()
                .map(|text| (text, Status::Either))
                .collect()
        });
        Stream {
            outcomes,
            writers,
            knowledge,
        }
    }

    /// All that may have been printed by the end of `flow`, unless there are too many ways.
    fn outcomes(&self, flow: &Flow) -> Option<Vec<(String, Status)>> {
        let mut outcomes: Vec<(String, Status)> = Vec::new();
        let ends = [
            (&flow.ok, Status::Succeeded),
            (&flow.failed, Status::Failed),
        ];
        for (state, status) in ends.into_iter().filter(|(state, _)| !state.is_unreachable) {
            for text in state.printed.texts()? {
                self.fuel.spend(text.len());
                match outcomes.iter_mut().find(|(known, _)| known == text) {
                    Some(twin) => twin.1 = Status::Either,
                    None => outcomes.push((text.clone(), status)),
                }
            }
        }
        (!outcomes.is_empty()).then_some(outcomes)
    }

    pub(super) fn pipeline(&mut self, stages: &[Node], state: State) -> Flow {
        let Some((last, earlier)) = stages.split_last() else {
            return Flow::either(state);
        };
        let mut inputs = vec![self.frame.stdin.clone()];
        for stage in earlier {
            let stream = self.capture(state.clone(), Output::Pipe, |walker, state| {
                walker.stage(stage, inputs, state)
            });
            inputs = stream.into_inputs();
        }
        let Flow { ok, failed } = self.stage(last, inputs, state);
        // With `pipefail`, any stage can fail the whole.
        Flow {
            failed: failed.join(ok.clone()),
            ok,
        }
    }

    fn stage(&mut self, stage: &Node, inputs: Vec<Stdin>, state: State) -> Flow {
        self.any_of(inputs, state, |walker, stdin, state| {
            walker.in_frame(
                |frame| frame.stdin = stdin,
                |walker| walker.subshell(state, |walker, state| walker.node(stage, state)),
            )
        })
    }

    /// Notes that the command `id` prints `text`.
    pub(super) fn print(
        &mut self,
        id: CommandId,
        text: &str,
        knowledge: Knowledge,
        state: &mut State,
    ) {
        let Some(sink) = self
            .sink
            .as_mut()
            .filter(|_| self.fuel.spend(text.len() + Fuel::ITEM))
        else {
            return;
        };
        sink.pieces.push(text.to_owned());
        sink.writers.push(id);
        if knowledge > sink.knowledge {
            sink.knowledge = knowledge;
        }
        if sink.is_exact {
            state.printed.push(text, &self.fuel);
        }
    }

    /// A line that stands for all that the command `id` prints.
    pub(super) fn output_of(&mut self, id: CommandId, call: &Call) -> String {
        self.unknown(&format!("$({})", call.source), vec![id]) + "\n"
    }

    /// Ends a command of which nothing more is known. It prints something if it succeeds.
    pub(super) fn opaque(&mut self, id: CommandId, call: &Call, state: State) -> Flow {
        let mut flow = Flow::either(state);
        if self.sink.is_some() {
            let text = self.output_of(id, call);
            self.print(id, &text, Knowledge::Nothing, &mut flow.ok);
        }
        flow
    }

    /// What standard input may hold, if the text says anything about that.
    pub(super) fn stdin_texts(&self) -> Option<Vec<String>> {
        match &self.frame.stdin {
            Stdin::Inherited => None,
            Stdin::File { path, .. } => self.file_texts(path),
            Stdin::Text { text, .. } => self.fuel.spend(text.len()).then(|| vec![text.to_string()]),
        }
    }

    /// The commands that write straight to standard input.
    pub(super) fn stdin_writers(&self) -> Vec<CommandId> {
        match &self.frame.stdin {
            Stdin::Text { writers, .. } => writers.to_vec(),
            Stdin::Inherited | Stdin::File { .. } => Vec::new(),
        }
    }

    /// How much `text`, which was read from a file or a pipe, tells.
    pub(super) fn knowledge_of(&self, text: &str) -> Knowledge {
        let is_glob = |line: &str| self.word(line).kind == WordKind::Glob;
        if text.is_empty() || text.lines().all(|line| self.holes.is_all_unknown(line)) {
            Knowledge::Nothing
        } else if text
            .lines()
            .all(|line| is_glob(line) || self.holes.is_all_unknown(line))
        {
            Knowledge::Listing
        } else {
            Knowledge::Text
        }
    }
}
