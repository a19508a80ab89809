//! Reads arithmetic and array indexes, for the expansions in them.

use super::scanner::{Scanned, Scanner};
use super::words::{is_special, push_expansion};
use super::{ExpansionKind, Word};

impl Scanner<'_> {
    /// Reads `((...))` as a word, if that is what comes next.
    pub(super) fn arithmetic_command(&mut self) -> Scanned<Option<Word>> {
        Ok(self.arithmetic()?.map(|expression| {
            let mut word = Word::default();
            push_expansion(
                &mut word,
                ExpansionKind::Arithmetic(expression),
                true,
                "$((...))",
            );
            word
        }))
    }

    /// `((a); b)` is two subshells: only the way that it ends tells arithmetic apart.
    pub(super) fn arithmetic(&mut self) -> Scanned<Option<Word>> {
        let Some(inside) = self.rest().strip_prefix("((") else {
            return Ok(None);
        };
        let (mut open, mut quote) = (1_usize, None);
        let close = inside.bytes().position(|byte| {
            match (byte, quote) {
                (_, Some(end)) => quote = quote.filter(|_| byte != end),
                (b'\'' | b'"', None) => quote = Some(byte),
                (b'(', None) => open += 1,
                (b')', None) => open -= 1,
                _ => {}
            }
            open == 0
        });
        self.pay(close.unwrap_or(inside.len()))?;
        if !close.is_some_and(|close| inside[close..].starts_with("))")) {
            return Ok(None);
        }
        self.at += 2;
        let expression = self.bracketed(b'(', b')')?;
        match self.eat(")") {
            true => Ok(Some(expression)),
            false => Err(self.unclosed("`((`")),
        }
    }

    /// Reads arithmetic or an index, up to and including the bracket that closes it.
    pub(super) fn bracketed(&mut self, opener: u8, closer: u8) -> Scanned<Word> {
        self.descend()?;
        let mut word = Word::default();
        let mut open = 1_usize;
        // Single quotes hide brackets here, but no expansion.
        let mut in_quotes = false;
        loop {
            word.push_text(
                self.take_until(|byte| byte == opener || byte == closer || is_special(byte)),
                true,
            );
            match self.peek() {
                None => return Err(self.unclosed("bracket")),
                Some(b'$' | b'`') => self.expansion(&mut word, true)?,
                Some(b'\\' | b'"') if !in_quotes => self.unquoted_special(&mut word)?,
                Some(byte) => {
                    in_quotes ^= byte == b'\'';
                    if !in_quotes {
                        open = open + usize::from(byte == opener) - usize::from(byte == closer);
                    }
                    let text = self.take(1);
                    if open == 0 {
                        self.nesting -= 1;
                        return Ok(word);
                    }
                    word.push_text(text, true);
                }
            }
        }
    }
}
