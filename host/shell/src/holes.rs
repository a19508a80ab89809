//! Text with holes in it.
//!
//! Inside the analysis every value is a plain string, in which each part that is only known at run
//! time is one character of Unicode's last private plane. So a hole survives whatever the shell
//! does to text: it is joined, split, piped, written to a file and parsed again as code, and still
//! tells what it stands for.

use std::borrow::Cow;
use std::collections::BTreeMap;

use crate::{CommandId, Word, WordKind, path};

/// An unquoted `*`.
pub(crate) const STAR: char = '\u{100000}';
/// An unquoted `?`.
pub(crate) const QUESTION: char = '\u{100001}';
/// An unquoted `[`.
pub(crate) const BRACKET: char = '\u{100002}';
/// The `(` of an extended glob such as `!(keep)`.
pub(crate) const PAREN: char = '\u{100003}';
/// Stands for values that were dropped at a limit.
pub(crate) const DROPPED: char = '\u{100004}';
pub(crate) const DROPPED_TEXT: &str = "\u{100004}";
const FIRST_MADE: u32 = 0x10_0005;

/// The first byte of every hole in UTF-8, and of no other character.
const LEAD_BYTE: u8 = 0xF4;

pub(crate) fn is_hole(c: char) -> bool {
    c >= STAR
}

pub(crate) fn has_holes(text: &str) -> bool {
    text.as_bytes().contains(&LEAD_BYTE)
}

/// What the holes of one analysis stand for.
#[derive(Default)]
pub(crate) struct Holes {
    made: Vec<Word>,
    by_meaning: BTreeMap<(String, WordKind, Vec<CommandId>), char>,
}

impl Holes {
    /// The hole that is shown as `text`.
    pub fn make(&mut self, text: &str, kind: WordKind, fed_by: Vec<CommandId>) -> char {
        let Some(next) = char::from_u32(FIRST_MADE + self.made.len() as u32) else {
            return DROPPED;
        };
        let key = (text.to_owned(), kind, fed_by);
        *self
            .by_meaning
            .entry(key)
            .or_insert_with_key(|(text, kind, fed_by)| {
                self.made.push(Word {
                    text: text.clone(),
                    kind: *kind,
                    fed_by: fed_by.clone(),
                });
                next
            })
    }

    /// Makes outside text safe to use: a character that looks like a hole gets one of its own.
    pub fn admit<'a>(&mut self, text: &'a str) -> Cow<'a, str> {
        if !has_holes(text) {
            return text.into();
        }
        let admit = |c: char| match is_hole(c) {
            true => self.make(c.encode_utf8(&mut [0; 4]), WordKind::Literal, Vec::new()),
            false => c,
        };
        text.chars().map(admit).collect::<String>().into()
    }

    /// How a hole is shown, how much is known of it, and what feeds it.
    pub fn meaning(&self, hole: char) -> (&str, WordKind, &[CommandId]) {
        let made = (hole as u32)
            .checked_sub(FIRST_MADE)
            .and_then(|at| self.made.get(at as usize));
        match (hole, made) {
            (_, Some(word)) => (&word.text, word.kind, &word.fed_by),
            (STAR, _) => ("*", WordKind::Glob, &[]),
            (QUESTION, _) => ("?", WordKind::Glob, &[]),
            (BRACKET, _) => ("[", WordKind::Glob, &[]),
            (PAREN, _) => ("(", WordKind::Glob, &[]),
            _ => ("${...}", WordKind::Unknown, &[]),
        }
    }

    fn is_unknown(&self, c: char) -> bool {
        is_hole(c) && self.meaning(c).1 == WordKind::Unknown
    }

    pub fn has_unknown(&self, text: &str) -> bool {
        has_holes(text) && text.chars().any(|c| self.is_unknown(c))
    }

    /// Whether nothing at all is known of `text`, so that it may even be empty.
    pub fn is_all_unknown(&self, text: &str) -> bool {
        !text.is_empty() && text.chars().all(|c| self.is_unknown(c))
    }

    /// Where `target` leads from `cwd`. One that starts with an unknown part may lead anywhere.
    pub fn resolve(&self, cwd: &str, target: &str) -> String {
        let is_anchored = path::is_absolute(target) || target.starts_with(|c| self.is_unknown(c));
        if !self.has_unknown(target) && (is_anchored || !self.has_unknown(cwd)) {
            return path::resolve(cwd, target);
        }
        // An unknown part may hold any number of slashes, so `..` cannot be worked out.
        let joined = if is_anchored {
            target.to_owned()
        } else {
            format!("{cwd}/{target}")
        };
        let parts = joined.split('/').enumerate();
        let kept = parts.filter(|&(at, part)| at == 0 || !matches!(part, "" | "."));
        kept.map(|(_, part)| part).collect::<Vec<_>>().join("/")
    }
}
