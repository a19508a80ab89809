//! Reads words: their quotes, and the expansions in them.

use std::rc::Rc;

use super::scanner::{Scanned, Scanner, is_delimiter};
use super::{Expansion, ExpansionKind, Node, Parameter, Part, Word, name_length};
use crate::escapes::{Dialect, unescape};
use crate::limits::excerpt;

/// What may follow the name in `${name...}`, each before its own prefixes.
const OPERATORS: [&str; 22] = [
    ":-", ":=", ":?", ":+", "-", "=", "?", "+", "##", "#", "%%", "%", "//", "/#", "/%", "/", "^^",
    "^", ",,", ",", ":", "@",
];

pub(super) fn is_special(byte: u8) -> bool {
    matches!(byte, b'\\' | b'\'' | b'"' | b'$' | b'`')
}

pub(super) fn push_expansion(word: &mut Word, kind: ExpansionKind, quoted: bool, written: &str) {
    word.0.push(Part::Expansion(Rc::new(Expansion {
        kind,
        quoted,
        written: excerpt(written),
    })));
}

impl Scanner<'_> {
    /// Reads words up to the next operator or line end.
    pub(super) fn words(&mut self) -> Scanned<Vec<Word>> {
        let mut words = Vec::new();
        self.skip_blanks();
        while self.at_word() {
            words.push(self.word()?);
            self.skip_blanks();
        }
        Ok(words)
    }

    pub(super) fn required_word(&mut self) -> Scanned<Word> {
        self.skip_blanks();
        match self.at_word() {
            true => self.word(),
            false => Err(self.fault("a word is missing")),
        }
    }

    pub(super) fn word(&mut self) -> Scanned<Word> {
        let mut word = Word(Vec::with_capacity(1));
        let mut open_globs = 0_usize;
        loop {
            let text = self.take_until(|byte| is_delimiter(byte) || is_special(byte));
            if !text.is_empty() {
                word.push_text(text, false);
            }
            match self.peek() {
                None if open_globs > 0 => return Err(self.unclosed("`(`")),
                Some(byte) if is_special(byte) => self.unquoted_special(&mut word)?,
                _ if self.at_process_substitution() => self.process_substitution(&mut word)?,
                Some(byte)
                    if open_globs > 0
                        || (byte == b'(' && text.ends_with(['@', '!', '?', '+', '*'])) =>
                {
                    open_globs = open_globs + usize::from(byte == b'(') - usize::from(byte == b')');
                    word.push_text(self.take(1), false);
                }
                _ => return Ok(word),
            }
        }
    }

    /// Reads the body of a here-document whose end word has no quotes.
    pub(super) fn document(&mut self) -> Word {
        let mut word = Word::default();
        if let Err(fault) = self.quoted_text(&mut word, None) {
            push_expansion(
                &mut word,
                ExpansionKind::Output(Node::Broken(fault, Vec::new())),
                true,
                "$(...)",
            );
        }
        word
    }

    /// Reads a quote, an escape or an expansion that stands outside double quotes.
    pub(super) fn unquoted_special(&mut self, word: &mut Word) -> Scanned<()> {
        if self.eat("'") {
            word.push_text(self.take_until(|byte| byte == b'\''), true);
            if !self.eat("'") {
                return Err(self.unclosed("single quote"));
            }
        } else if self.eat("\"") || self.eat("$\"") {
            if self.peek() == Some(b'"') {
                word.push_text("", true);
            }
            self.quoted_text(word, Some(b'"'))?;
        } else if self.eat("\\\n") {
        } else if self.eat("\\") {
            word.push_text(
                if self.peek().is_some() {
                    self.take_char()
                } else {
                    "\\"
                },
                true,
            );
        } else if self.eat("$'") {
            let text = unescape(self.escaped_until(b'\'', "single quote")?, Dialect::C);
            word.push_text(text.split('\0').next().unwrap_or_default(), true);
        } else {
            self.expansion(word, false)?;
        }
        Ok(())
    }

    /// Reads text as between double quotes, up to and including `end`.
    fn quoted_text(&mut self, word: &mut Word, end: Option<u8>) -> Scanned<()> {
        loop {
            let text =
                self.take_until(|byte| matches!(byte, b'\\' | b'$' | b'`') || Some(byte) == end);
            if !text.is_empty() {
                word.push_text(text, true);
            }
            match self.peek() {
                next if next == end => {
                    self.take_char();
                    return Ok(());
                }
                None => return Err(self.unclosed("double quote")),
                Some(b'\\') => self.quoted_escape(word, end.as_slice()),
                Some(_) => self.expansion(word, true)?,
            }
        }
    }

    /// Between double quotes, a backslash only escapes what is special there.
    fn quoted_escape(&mut self, word: &mut Word, also: &[u8]) {
        self.at += 1;
        match self.peek() {
            Some(b'\n') => self.at += 1,
            Some(byte) if b"\\$`".contains(&byte) || also.contains(&byte) => {
                word.push_text(self.take(1), true)
            }
            _ => word.push_text("\\", true),
        }
    }

    /// Takes text up to an `end` that has no backslash before it, and skips that.
    fn escaped_until(&mut self, end: u8, opener: &str) -> Scanned<&str> {
        let start = self.at;
        loop {
            self.take_until(|byte| byte == end || byte == b'\\');
            match self.take_char() {
                "" => return Err(self.unclosed(opener)),
                "\\" => _ = self.take_char(),
                _ => return Ok(&self.text[start..self.at - 1]),
            }
        }
    }

    /// Reads what starts with `$` or a backtick.
    pub(super) fn expansion(&mut self, word: &mut Word, quoted: bool) -> Scanned<()> {
        let start = self.at;
        let is_backtick = self.take(1) == "`";
        while !is_backtick && self.eat("\\\n") {}
        let kind = if is_backtick {
            ExpansionKind::Output(self.backticks(quoted)?)
        } else if let Some(expression) = self.arithmetic()? {
            ExpansionKind::Arithmetic(expression)
        } else if self.eat("(") {
            ExpansionKind::Output(self.substitution()?)
        } else if self.eat("[") {
            ExpansionKind::Arithmetic(self.bracketed(b'[', b']')?)
        } else if self.eat("{") {
            ExpansionKind::Parameter(self.nested(|scanner| scanner.braced_parameter(quoted))?)
        } else {
            let name = self.parameter_name(1);
            if name.is_empty() {
                word.push_text("$", quoted);
                return Ok(());
            }
            ExpansionKind::Parameter(Parameter {
                name,
                ..Parameter::default()
            })
        };
        push_expansion(word, kind, quoted, &self.text[start..self.at]);
        Ok(())
    }

    fn process_substitution(&mut self, word: &mut Word) -> Scanned<()> {
        let start = self.at;
        let kind = if self.take(2) == "<(" {
            ExpansionKind::ReadFrom
        } else {
            ExpansionKind::WriteTo
        };
        let kind = kind(self.substitution()?);
        push_expansion(word, kind, true, &self.text[start..self.at]);
        Ok(())
    }

    fn backticks(&mut self, quoted: bool) -> Scanned<Node> {
        let mut code = String::new();
        let mut chars = self.escaped_until(b'`', "backtick")?.chars().peekable();
        while let Some(c) = chars.next() {
            let is_escaped =
                |next: &char| c == '\\' && ("\\$`".contains(*next) || (quoted && *next == '"'));
            code.push(chars.next_if(is_escaped).unwrap_or(c));
        }
        self.pay(code.len())?;
        self.nested(|scanner| Ok(scanner.inner(&code).script()))
    }

    fn parameter_name(&mut self, most_digits: usize) -> String {
        let length = match self.peek() {
            Some(b'0'..=b'9') => self
                .rest()
                .bytes()
                .take(most_digits)
                .take_while(u8::is_ascii_digit)
                .count(),
            Some(b'@' | b'*' | b'#' | b'?' | b'-' | b'$' | b'!') => 1,
            _ => name_length(self.rest()),
        };
        self.take(length).to_owned()
    }

    fn braced_parameter(&mut self, quoted: bool) -> Scanned<Parameter> {
        let mut parameter = Parameter::default();
        match self.rest().as_bytes() {
            [b' ' | b'\t' | b'\n' | b'|', ..] => return Err(self.fault("a `${` has no name")),
            [b'#' | b'!', next, ..] if *next != b'}' => {
                parameter.sigil = self.take(1).chars().next()
            }
            _ => {}
        }
        parameter.name = self.parameter_name(usize::MAX);
        if self.eat("[") {
            parameter.index = Some(self.bracketed(b'[', b']')?);
        }
        if self.eat("}") {
            return Ok(parameter);
        }
        // Whatever else follows is a form that is not worked out, like those of `@`.
        let operator = self.eat_any(&OPERATORS).unwrap_or("@");
        parameter.operator = operator;
        let is_text = quoted && operator.ends_with(['-', '=', '?', '+']);
        parameter.operand = self.operand(is_text, operator.starts_with('/'))?;
        if self.eat("/") {
            parameter.replacement = self.operand(false, false)?;
        }
        self.eat("}");
        Ok(parameter)
    }

    /// Reads the word in `${name:-word}`, and stops before the `}`.
    fn operand(&mut self, quoted: bool, stops_at_slash: bool) -> Scanned<Word> {
        let mut word = Word::default();
        // In double quotes, single ones are kept as text, yet hide a `}`.
        let mut hides_brace = false;
        loop {
            let text = self.take_until(|byte| {
                is_special(byte)
                    || matches!(byte, b'}' | b'<' | b'>')
                    || (stops_at_slash && byte == b'/')
            });
            if !text.is_empty() {
                word.push_text(text, quoted);
            }
            match self.peek() {
                None => return Err(self.unclosed("`${`")),
                Some(b'}') if hides_brace => word.push_text(self.take(1), true),
                Some(b'}' | b'/') => return Ok(word),
                _ if !quoted && self.at_process_substitution() => {
                    self.process_substitution(&mut word)?
                }
                Some(b'<' | b'>') => word.push_text(self.take(1), quoted),
                Some(b'\'') if quoted => {
                    hides_brace = !hides_brace;
                    word.push_text(self.take(1), true);
                }
                Some(b'\\') if quoted => self.quoted_escape(&mut word, b"\"}"),
                Some(b'$' | b'`') if quoted => self.expansion(&mut word, true)?,
                Some(_) => self.unquoted_special(&mut word)?,
            }
        }
    }
}
