//! Redirections: which files they open, and what they do to input and output.

use std::mem;
use std::rc::Rc;

use super::expand::Expander;
use super::streams::{Sink, Stdin};
use super::{Call, Walker};
use crate::state::{Flow, State};
use crate::syntax::{Redirect, Target};
use crate::{Output, RedirectMode};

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
            self.is_data = matches!(target, Target::HereDocument(_));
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
                self.write_file(path, &[sink.pieces.concat()], mode);
            }
        }
        flow.failed = unopened.into_iter().fold(flow.failed, State::join);
        flow
    }
}
