//! Builds the fields that words expand to: splits unquoted text, and marks its globs.

use crate::holes::{BRACKET, PAREN, QUESTION, STAR};

/// What becomes of unquoted text.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Mode {
    /// It is split, and may be a glob.
    Fields,
    /// It may be a glob.
    Pattern,
    /// Nothing.
    Text,
}

/// The fields that a word has made so far.
pub(crate) struct Fields {
    pub mode: Mode,
    pub done: Vec<String>,
    current: Option<String>,
}

impl Fields {
    pub fn new(mode: Mode) -> Self {
        Self {
            mode,
            done: Vec::new(),
            current: None,
        }
    }

    pub fn push_quoted(&mut self, text: &str) {
        self.current.get_or_insert_default().push_str(text);
    }

    pub fn push_plain(&mut self, text: &str) {
        if self.mode == Mode::Text || !text.contains(['*', '?', '[', '(']) {
            return self.push_quoted(text);
        }
        let field = self.current.get_or_insert_default();
        for c in text.chars() {
            field.push(match c {
                '*' => STAR,
                '?' => QUESTION,
                '[' => BRACKET,
                '(' if field.ends_with(['@', '!', '+', STAR, QUESTION]) => PAREN,
                _ => c,
            });
        }
    }

    /// Adds unquoted text, which any of `separators` splits.
    pub fn push_split(&mut self, text: &str, separators: &str) {
        for piece in text.split_inclusive(|c| separators.contains(c)) {
            let body = piece
                .strip_suffix(|c| separators.contains(c))
                .unwrap_or(piece);
            if !body.is_empty() {
                self.push_plain(body);
            }
            if body.len() < piece.len() {
                if !piece.ends_with([' ', '\t', '\n']) {
                    self.push_quoted("");
                }
                self.end_field();
            }
        }
    }

    pub fn end_field(&mut self) {
        if let Some(mut field) = self.current.take() {
            if field.contains(BRACKET) && !field.contains(']') {
                field = field.replace(BRACKET, "[");
            }
            self.done.push(field);
        }
    }
}
