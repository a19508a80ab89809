//! What flows through pipes, substitutions and redirections.

use std::mem;
use std::rc::Rc;

use super::expand::{Expander, Status};
use super::{Call, Walker};
use crate::limits::Fuel;
use crate::state::{Flow, Printed, State};
use crate::syntax::{Node, Redirect, Target};
use crate::{CommandId, Output, RedirectMode, WordKind};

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
    all: String,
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

/// A command's redirections, after expansion.
#[derive(Default)]
pub(super) struct Plumbing {
    stdin: Option<Stdin>,
    stdout: Option<Destination>,
    /// Here-documents on other descriptors, by the path that reads them.
    documents: Vec<(String, String)>,
    may_fail: bool,
}

enum Destination {
    File {
        path: String,
        mode: RedirectMode,
    },
    /// Standard error, or some other descriptor.
    Elsewhere,
}

impl Expander<'_, '_> {
    /// Expands redirections, and adds those that open files to `call`.
    pub fn plumbing(&mut self, redirects: &[Redirect], call: &mut Call) -> Plumbing {
        let mut plumbing = Plumbing::default();
        for &Redirect { fd, ref target } in redirects {
            let (mode, word) = match target {
                Target::File(mode, word) => (*mode, word),
                Target::Copy(word) => (
                    if fd == 0 {
                        RedirectMode::Read
                    } else {
                        RedirectMode::Write
                    },
                    word,
                ),
                Target::HereString(word) => {
                    plumbing.feed(fd, self.text(word) + "\n");
                    continue;
                }
                Target::HereDocument(body) => {
                    plumbing.feed(
                        fd,
                        body.get().map(|body| self.text(body)).unwrap_or_default(),
                    );
                    continue;
                }
            };
            for named in self.fields(std::slice::from_ref(word)) {
                let is_descriptor = named
                    .bytes()
                    .all(|byte| byte.is_ascii_digit() || byte == b'-');
                if is_descriptor && matches!(target, Target::Copy(_)) {
                    if fd == 1 && named != "1" {
                        plumbing.stdout = Some(Destination::Elsewhere);
                    }
                    continue;
                }
                let path = self.walker.resolve(&call.cwd, &named);
                plumbing.may_fail |= path != "/dev/null";
                match (fd, path.as_str()) {
                    (0, "/dev/stdin") | (1, "/dev/stdout") => {}
                    (0, _) => {
                        plumbing.stdin = Some(Stdin::File {
                            named: named.as_str().into(),
                            path: path.into(),
                        })
                    }
                    (1, "/dev/stderr" | "/dev/tty") => {
                        plumbing.stdout = Some(Destination::Elsewhere)
                    }
                    (1, _) => plumbing.stdout = Some(Destination::File { path, mode }),
                    _ => {}
                }
                call.redirects.push((fd, mode, named));
            }
        }
        plumbing
    }
}

impl Plumbing {
    fn feed(&mut self, fd: u32, text: String) {
        match fd {
            0 => {
                self.stdin = Some(Stdin::Text {
                    text: text.into(),
                    writers: Rc::default(),
                    is_known: true,
                })
            }
            _ => self.documents.push((format!("/dev/fd/{fd}"), text)),
        }
    }
}

impl Walker<'_> {
    /// Walks code whose input and output are redirected.
    pub(super) fn plumbed(
        &mut self,
        plumbing: Plumbing,
        state: State,
        walk: impl FnOnce(&mut Self, State) -> Flow,
    ) -> Flow {
        let unopened = plumbing.may_fail.then(|| state.clone());
        for (path, text) in plumbing.documents {
            self.write_file(path, &[text], RedirectMode::Write);
        }
        let outer_stdin = plumbing
            .stdin
            .map(|stdin| mem::replace(&mut self.frame.stdin, stdin));
        let outer_stdout = plumbing.stdout.as_ref().map(|destination| {
            let (output, sink) = match destination {
                Destination::File { path, .. } => {
                    (Output::File, (path != "/dev/null").then(Sink::default))
                }
                Destination::Elsewhere => (Output::Inherited, None),
            };
            (
                mem::replace(&mut self.frame.stdout, output),
                mem::replace(&mut self.sink, sink),
            )
        });
        let mut flow = walk(self, state);
        if let Some(stdin) = outer_stdin {
            self.frame.stdin = stdin;
        }
        if let Some((output, sink)) = outer_stdout {
            self.frame.stdout = output;
            if let (Some(sink), Some(Destination::File { path, mode })) =
                (mem::replace(&mut self.sink, sink), plumbing.stdout)
            {
                self.write_file(path, &[sink.all], mode);
            }
        }
        flow.failed = unopened.into_iter().fold(flow.failed, State::join);
        flow
    }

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
            mut all,
            mut writers,
            knowledge,
            ..
        } = mem::replace(&mut self.sink, outer_sink).unwrap_or_default();
        writers.sort_unstable();
        writers.dedup();

        let ends = [
            (&flow.ok, Status::Succeeded),
            (&flow.failed, Status::Failed),
        ]
        .into_iter()
        .filter(|(state, _)| !state.is_unreachable);
        let told: Option<Vec<_>> = ends
            .map(|(state, status)| Some((state.printed.texts()?, status)))
            .collect();
        let mut outcomes: Vec<(String, Status)> = Vec::new();
        for (texts, status) in told
            .iter()
            .flatten()
            .filter(|_| knowledge > Knowledge::Nothing)
        {
            for text in *texts {
                self.fuel.spend(text.len());
                match outcomes.iter_mut().find(|(known, _)| known == text) {
                    Some(twin) => twin.1 = Status::Either,
                    None => outcomes.push((text.clone(), *status)),
                }
            }
        }
        if outcomes.is_empty() {
            if knowledge == Knowledge::Text {
                all.push_str(&self.unknown("$(...)", writers.clone()));
            }
            outcomes.push((all, Status::Either));
        }
        Stream {
            outcomes,
            writers,
            knowledge,
        }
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
        sink.all.push_str(text);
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
