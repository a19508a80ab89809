//! Reads simple commands: assignments, words, redirections and here-documents.

use std::cell::OnceCell;
use std::rc::Rc;

use super::lexer::Lexer;
use super::scanner::{Scanned, Scanner};
use super::{Assigned, Assignment, Part, Redirect, Simple, Target, Word};
use super::{is_declaration, name_length, split_assignment};
use crate::RedirectMode::{Append, Read, Write};
use crate::limits::excerpt;

/// The descriptor that bash picks first for `{name}>file`.
const FIRST_FREE_FD: u32 = 10;

pub(super) struct PendingDocument {
    end: String,
    strips_tabs: bool,
    is_quoted: bool,
    body: Rc<OnceCell<Word>>,
}

impl Scanner<'_> {
    /// The length of the `2` or `{name}` that may stand before a redirection.
    fn descriptor_length(&self) -> usize {
        match self.rest().strip_prefix('{') {
            Some(rest) if rest[name_length(rest)..].starts_with('}') => name_length(rest) + 2,
            _ => self.rest().bytes().take_while(u8::is_ascii_digit).count(),
        }
    }

    pub(super) fn at_redirect(&self) -> bool {
        match self.rest().as_bytes().split_at(self.descriptor_length()) {
            (_, [b'<' | b'>', b'(', ..]) => false,
            (_, [b'<' | b'>', ..]) | ([], [b'&', b'>', ..]) => true,
            _ => false,
        }
    }
}

impl Lexer<'_, '_> {
    pub(super) fn simple_command(&mut self) -> Scanned<Simple> {
        let mut simple = Simple::default();
        let start = self.scanner.at;
        let mut end = start;
        loop {
            if self.scanner.at_redirect() {
                simple.redirects.push(self.redirect()?);
            } else if self.scanner.at_word() {
                self.word_or_assignment(&mut simple)?;
            } else {
                simple.source = excerpt(&self.scanner.text[start..end]).into();
                return Ok(simple);
            }
            end = self.scanner.at;
            self.scanner.skip_blanks();
        }
    }

    /// Reads the redirections after a compound command, if there are any.
    pub(super) fn bare_redirects(&mut self) -> Scanned<Option<Simple>> {
        self.scanner.skip_blanks();
        let start = self.scanner.at;
        let mut redirects = Vec::new();
        while self.scanner.at_redirect() {
            redirects.push(self.redirect()?);
            self.scanner.skip_blanks();
        }
        Ok((!redirects.is_empty()).then(|| Simple {
            redirects,
            source: excerpt(self.scanner.text[start..self.scanner.at].trim_end()).into(),
            ..Simple::default()
        }))
    }

    fn word_or_assignment(&mut self, simple: &mut Simple) -> Scanned<()> {
        let start = self.scanner.at;
        let program = simple.words.first();
        let declares = program.and_then(Word::as_plain).is_some_and(is_declaration);
        let (head, mut word) = match program {
            None => (self.indexed_name()?, self.scanner.word()?),
            Some(_) => (None, self.scanner.word()?),
        };
        let is_list = self.scanner.peek() == Some(b'(');
        let (target, index) = match head {
            None if program.is_none() || (declares && is_list) => (take_target(&mut word), None),
            None => (None, None),
            Some((name, index)) if take_equals(&mut word) => {
                (Some(format!("{name}[]")), Some(index))
            }
            Some((name, index)) => {
                let written = &self.scanner.text[start..self.scanner.at];
                if written.contains("<(") || written.contains(">(") {
                    return Err(self
                        .scanner
                        .fault("a program's name holds a process substitution"));
                }
                let [open, close] =
                    [name + "[", "]".to_owned()].map(|text| vec![Part::Plain(text)]);
                word = Word([open, index.0, close, word.0].concat());
                (None, None)
            }
        };
        let Some(target) = target else {
            simple.words.push(word);
            return Ok(());
        };
        if declares {
            simple.words.push(Word(vec![Part::Plain(
                target[..name_length(&target)].to_owned(),
            )]));
        }
        let value = if is_list {
            Assigned::List(self.list()?)
        } else {
            Assigned::Text(word)
        };
        simple.assignments.push(Assignment {
            target,
            index,
            value,
        });
        Ok(())
    }

    /// Where an assignment may stand, `name[...]` is one piece, whatever the brackets hold.
    fn indexed_name(&mut self) -> Scanned<Option<(String, Word)>> {
        let length = name_length(self.scanner.rest());
        if length == 0 || !self.scanner.rest()[length..].starts_with('[') {
            return Ok(None);
        }
        let name = self.scanner.take(length + 1)[..length].to_owned();
        Ok(Some((name, self.scanner.bracketed(b'[', b']')?)))
    }

    /// Reads the `(a b c)` of an array.
    fn list(&mut self) -> Scanned<Vec<Word>> {
        self.scanner.eat("(");
        let mut items = self.scanner.words()?;
        while self.documents.is_empty() && self.scanner.eat("\n") {
            items.extend(self.scanner.words()?);
        }
        match self.scanner.eat(")") {
            true => Ok(items),
            false => Err(self.scanner.unclosed("`(`")),
        }
    }

    fn redirect(&mut self) -> Scanned<Redirect> {
        let scanner = &mut *self.scanner;
        let descriptor = scanner.take(scanner.descriptor_length());
        let operators = [
            ">>", ">&", ">|", ">", "<<<", "<<-", "<<", "<&", "<>", "<", "&>>", "&>",
        ];
        let operator = scanner.eat_any(&operators).unwrap_or_default();
        let fd = match descriptor {
            "" => u32::from(!operator.starts_with('<')),
            _ => descriptor.parse().unwrap_or(FIRST_FREE_FD),
        };
        let word = scanner.required_word()?;
        let target = match operator {
            "<" => Target::File(Read, word),
            ">>" | "&>>" | "<>" => Target::File(Append, word),
            ">&" | "<&" => Target::Copy(word),
            "<<<" => Target::HereString(word),
            "<<" | "<<-" => Target::HereDocument(self.expect_document(&word, operator == "<<-")),
            _ => Target::File(Write, word),
        };
        Ok(Redirect { fd, target })
    }

    fn expect_document(&mut self, end: &Word, strips_tabs: bool) -> Rc<OnceCell<Word>> {
        let body = Rc::default();
        let mut document = PendingDocument {
            end: String::new(),
            strips_tabs,
            is_quoted: false,
            body: Rc::clone(&body),
        };
        for part in &end.0 {
            let (text, is_quoted) = match part {
                Part::Plain(text) => (text, false),
                Part::Quoted(text) => (text, true),
                Part::Expansion(expansion) => (&expansion.written, expansion.quoted),
            };
            document.end.push_str(text);
            document.is_quoted |= is_quoted;
        }
        self.documents.push(document);
        body
    }

    /// Takes a line end, and the here-documents that follow it.
    pub(super) fn end_line(&mut self) -> Scanned<()> {
        self.scanner.eat("\n");
        for document in std::mem::take(&mut self.documents) {
            let text = self.document_text(&document);
            self.scanner.pay(text.len())?;
            let body = match document.is_quoted {
                true => Word(vec![Part::Quoted(text)]),
                false => self.scanner.inner(&text).document(),
            };
            document.body.get_or_init(|| body);
        }
        Ok(())
    }

    /// Like bash, takes the end of the text for the end of a document that has none.
    fn document_text(&mut self, document: &PendingDocument) -> String {
        let scanner = &mut *self.scanner;
        let mut text = String::new();
        while scanner.peek().is_some() {
            let line = scanner
                .rest()
                .trim_start_matches(|c| document.strips_tabs && c == '\t');
            if let Some(after) = line.strip_prefix(&document.end)
                && self.in_substitution
                && after.starts_with(')')
            {
                scanner.at = scanner.text.len() - after.len();
                break;
            }
            let line_start = text.len();
            loop {
                if document.strips_tabs && text.len() == line_start {
                    scanner.take_until(|byte| byte != b'\t');
                }
                let line = scanner.take_until(|byte| byte == b'\n');
                text.push_str(line);
                let backslashes = line.len() - line.trim_end_matches('\\').len();
                if !scanner.eat("\n") || document.is_quoted || backslashes.is_multiple_of(2) {
                    break;
                }
                text.pop();
            }
            if text[line_start..] == document.end {
                text.truncate(line_start);
                break;
            }
            text.push('\n');
        }
        text
    }
}

/// Removes the `name=` from the start of an assignment, and returns it without the `=`.
fn take_target(word: &mut Word) -> Option<String> {
    let Some(Part::Plain(first)) = word.0.first_mut() else {
        return None;
    };
    let target = split_assignment(first)?.0.to_owned();
    first.drain(..=target.len());
    Some(target)
}

/// Removes the `=` or `+=` that follows an index, if there is one.
fn take_equals(word: &mut Word) -> bool {
    let Some(Part::Plain(first)) = word.0.first_mut() else {
        return false;
    };
    let operator = ["=", "+="]
        .into_iter()
        .find(|operator| first.starts_with(operator));
    operator
        .map(|operator| first.drain(..operator.len()))
        .is_some()
}
