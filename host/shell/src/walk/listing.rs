//! Writes commands and gaps into the analysis, with their holes spelt out.

use super::streams::Stdin;
use super::{Call, Walker};
use crate::holes::{DROPPED, has_holes, is_hole};
use crate::limits::{Fuel, excerpt};
use crate::table::hash;
use crate::{Assignment, Command, CommandId, Gap, GapKind, Input, Redirect, Word, WordKind, path};

/// Whether `program` does nothing with its words but print or compare them.
pub(super) fn only_shows(program: &str) -> bool {
    matches!(program, "echo" | "printf" | "test" | "[" | ":")
}

fn sorted(mut ids: Vec<CommandId>) -> Vec<CommandId> {
    ids.sort_unstable();
    ids.dedup();
    ids
}

impl Walker<'_> {
    pub(super) fn word(&self, text: &str) -> Word {
        if !self.fuel.spend(text.len() + Fuel::ITEM) {
            return Word {
                text: self.holes.meaning(DROPPED).0.to_owned(),
                kind: WordKind::Unknown,
                fed_by: Vec::new(),
            };
        }
        if !has_holes(text) {
            return Word::literal(text);
        }
        let mut word = Word::default();
        for c in text.chars() {
            if !is_hole(c) {
                word.text.push(c);
                continue;
            }
            let (shown, kind, fed_by) = self.holes.meaning(c);
            if !self.fuel.spend(shown.len() + size_of_val(fed_by)) {
                return self.word("");
            }
            word.text.push_str(shown);
            word.kind = word.kind.max(kind);
            word.fed_by.extend(fed_by);
        }
        word.fed_by = sorted(word.fed_by);
        word
    }

    /// A hole for something unknown, to be shown as `written`.
    pub(super) fn unknown(&mut self, written: &str, fed_by: Vec<CommandId>) -> String {
        self.fuel.spend(size_of_val(fed_by.as_slice()));
        let shown = self.quote(written);
        self.holes
            .make(&shown, WordKind::Unknown, sorted(fed_by))
            .into()
    }

    /// A hole for something unknown that is worked out from `text`.
    pub(super) fn unknown_from(&mut self, written: &str, text: &str) -> String {
        self.unknown(written, self.word(text).fed_by)
    }

    /// The start of some source text, to show to a person.
    fn quote(&self, source: &str) -> String {
        let start = excerpt(source);
        if !has_holes(&start) {
            return start;
        }
        let mut shown = String::new();
        for c in start.chars() {
            match is_hole(c) {
                true => shown.push_str(self.holes.meaning(c).0),
                false => shown.push(c),
            }
        }
        excerpt(&shown)
    }

    /// The base name of the program that `call` runs, or nothing if that is not known.
    pub(super) fn program<'c>(&self, call: &'c Call) -> &'c str {
        let name = call
            .words
            .first()
            .map_or("", |first| path::base_name(first));
        if has_holes(name) { "" } else { name }
    }

    /// Lists a command, unless its very twin is listed already.
    pub(super) fn list(&mut self, call: &Call) -> CommandId {
        let variable = |(name, value): &(String, String)| Assignment {
            name: self.word(name).text,
            value: self.word(value),
        };
        let redirect = |(fd, mode, target): &(_, _, String)| Redirect {
            fd: *fd,
            mode: *mode,
            target: self.word(target),
        };
        let command = Command {
            program: self.program(call).to_owned(),
            words: call.words.iter().map(|word| self.word(word)).collect(),
            env: call.env.iter().map(variable).collect(),
            cwd: self.word(&call.cwd),
            redirects: call.redirects.iter().map(redirect).collect(),
            stdin: self.input(),
            stdout: self.frame.stdout,
            written_files: self.written_files(call),
            parent: self.frame.parent,
            place: self.frame.place.clone(),
            source: self.quote(&call.source),
            is_wrapper: false,
        };
        self.fuel.spend(command.source.len() + 4 * Fuel::ITEM);
        let targets = call.redirects.iter().map(|(_, _, target)| target);
        let args = call.words.iter().filter(|_| !only_shows(&command.program));
        for word in args.chain(targets) {
            self.check_dropped(word, &call.source);
        }
        self.insert(command)
    }

    /// Reports `text` if it uses a value that was dropped at a limit.
    pub(super) fn check_dropped(&mut self, text: &str, source: &str) {
        if has_holes(text) && text.contains(DROPPED) {
            self.gap(
                GapKind::Limit,
                "a word has too many possible values",
                source,
                Vec::new(),
            );
        }
    }

    fn insert(&mut self, mut command: Command) -> CommandId {
        let commands = &mut self.analysis.commands;
        if let Some(parent) = command.parent {
            commands[parent as usize].is_wrapper = true;
        }
        let next = commands.len() as CommandId;
        let id = *self.listed.entry(hash(&command)).or_insert(next);
        if let Some(twin) = commands.get(id as usize) {
            command.is_wrapper = twin.is_wrapper;
            if *twin == command {
                return id;
            }
            command.is_wrapper = false;
        }
        commands.push(command);
        next
    }

    fn input(&self) -> Input {
        match &self.frame.stdin {
            Stdin::Inherited => Input::Inherited,
            Stdin::File { named, .. } => Input::File(self.word(named)),
            Stdin::Text {
                text,
                writers,
                is_known: true,
            } => {
                let mut word = self.word(text);
                self.fuel.spend(size_of_val(&**writers));
                word.fed_by = sorted([&word.fed_by, &**writers].concat());
                Input::Text(word)
            }
            Stdin::Text { writers, .. } => {
                self.fuel.spend(size_of_val(&**writers));
                Input::Pipe(writers.to_vec())
            }
        }
    }

    pub(super) fn gap(
        &mut self,
        kind: GapKind,
        detail: &str,
        source: &str,
        fed_by: Vec<CommandId>,
    ) {
        let (detail, source) = (detail.to_owned(), self.quote(source));
        self.fuel
            .spend(source.len() + size_of_val(fed_by.as_slice()));
        let gap = Gap {
            kind,
            detail,
            source,
            parent: self.frame.parent,
            fed_by: sorted(fed_by),
        };
        if self.listed_gaps.insert(hash(&gap)) {
            self.analysis.gaps.push(gap);
        }
    }
}
