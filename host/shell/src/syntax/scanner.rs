//! A position in a text, and the small steps that move it.

use super::Fault;
use crate::GapKind;
use crate::limits::{self, Fuel, excerpt};

pub(super) type Scanned<T> = Result<T, Fault>;

pub(super) struct Scanner<'a> {
    pub text: &'a str,
    pub at: usize,
    pub nesting: usize,
    pub fuel: &'a Fuel,
}

/// Whether `byte` ends an unquoted word.
pub(super) fn is_delimiter(byte: u8) -> bool {
    matches!(
        byte,
        b' ' | b'\t' | b'\n' | b';' | b'&' | b'|' | b'(' | b')' | b'<' | b'>'
    )
}

impl<'a> Scanner<'a> {
    /// A scanner for text that was cut out of this one.
    pub fn inner<'b>(&'b self, text: &'b str) -> Scanner<'b> {
        Scanner {
            text,
            at: 0,
            nesting: self.nesting,
            fuel: self.fuel,
        }
    }

    pub fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    pub fn peek(&self) -> Option<u8> {
        self.text.as_bytes().get(self.at).copied()
    }

    pub fn eat(&mut self, prefix: &str) -> bool {
        let found = self.rest().starts_with(prefix);
        self.at += if found { prefix.len() } else { 0 };
        found
    }

    /// Takes the first of `prefixes` that is next.
    pub fn eat_any(&mut self, prefixes: &[&'static str]) -> Option<&'static str> {
        prefixes.iter().copied().find(|prefix| self.eat(prefix))
    }

    pub fn take(&mut self, length: usize) -> &'a str {
        let taken = &self.rest()[..length];
        self.at += length;
        taken
    }

    /// Takes one character, or nothing at the end.
    pub fn take_char(&mut self) -> &'a str {
        self.take(self.rest().chars().next().map_or(0, char::len_utf8))
    }

    /// Takes text up to the first byte for which `stop` holds. That must be an ASCII byte.
    pub fn take_until(&mut self, stop: impl Fn(u8) -> bool) -> &'a str {
        self.take(
            self.rest()
                .bytes()
                .position(stop)
                .unwrap_or(self.rest().len()),
        )
    }

    /// Skips blanks, line continuations and a comment, but no line end.
    pub fn skip_blanks(&mut self) {
        loop {
            match self.peek() {
                Some(b' ' | b'\t') => self.at += 1,
                Some(b'\\') if self.eat("\\\n") => {}
                Some(b'#') => _ = self.take_until(|byte| byte == b'\n'),
                _ => return,
            }
        }
    }

    /// The next word as it is written, if it is short enough to be a reserved one.
    pub fn peek_keyword(&self) -> &'a str {
        let rest = self.rest();
        let ends = |at: usize| {
            rest.as_bytes()
                .get(at)
                .is_none_or(|&byte| is_delimiter(byte))
        };
        let continues = |at: usize| rest.as_bytes()[at..].starts_with(b"\\\n") && ends(at + 2);
        (0..="function".len())
            .find(|&at| ends(at) || continues(at))
            .map_or("", |end| &rest[..end])
    }

    pub fn eat_keyword(&mut self, keyword: &str) -> bool {
        self.skip_blanks();
        self.peek_keyword() == keyword && self.eat(keyword)
    }

    pub fn at_word(&self) -> bool {
        self.peek().is_some_and(|byte| !is_delimiter(byte)) || self.at_process_substitution()
    }

    pub fn at_process_substitution(&self) -> bool {
        matches!(self.rest().as_bytes(), [b'<' | b'>', b'(', ..])
    }

    /// Goes one level deeper. The caller lowers `nesting` again.
    pub fn descend(&mut self) -> Scanned<()> {
        self.nesting += 1;
        if self.nesting > limits::NESTING {
            return Err(self.limit(format!("it is nested more than {} deep", limits::NESTING)));
        }
        Ok(())
    }

    pub fn nested<T>(&mut self, scan: impl FnOnce(&mut Self) -> Scanned<T>) -> Scanned<T> {
        self.descend()?;
        let scanned = scan(self)?;
        self.nesting -= 1;
        Ok(scanned)
    }

    /// Pays for text that is read more than once.
    pub fn pay(&self, length: usize) -> Scanned<()> {
        match self.fuel.spend(length) {
            true => Ok(()),
            false => Err(self.limit("it takes too much work to parse".to_owned())),
        }
    }

    pub fn fault(&self, detail: impl Into<String>) -> Fault {
        let line = self.text[..self.at]
            .trim_end()
            .rfind('\n')
            .map_or(0, |end| end + 1);
        Fault {
            kind: GapKind::Syntax,
            detail: detail.into(),
            source: excerpt(&self.text[line..]),
        }
    }

    pub fn unclosed(&self, opener: &str) -> Fault {
        self.fault(format!("a {opener} is never closed"))
    }

    pub fn limit(&self, detail: String) -> Fault {
        Fault {
            kind: GapKind::Limit,
            ..self.fault(detail)
        }
    }
}
