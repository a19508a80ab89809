//! Lays out the model's words as they arrive.

use tenter_policy::text::printable;
use unicode_width::UnicodeWidthStr;

use crate::ui::{DIM, paint};

/// Lines are indented, so that no words can pass for a line of the account or for a question.
const INDENT: &str = "  ";

/// Wraps a reply between words. Fenced code is left unwrapped, so that it can be copied.
#[derive(Default)]
pub struct Prose {
    begun: bool,
    in_code: bool,
    /// The width of the line so far, without its indent.
    column: usize,
    /// What is held back until a whole word follows it.
    breaks: usize,
    gap: String,
    word: String,
}

impl Prose {
    /// What can be shown, now that `text` has arrived.
    pub fn push(&mut self, text: &str, columns: usize) -> String {
        let room = columns.saturating_sub(INDENT.len() + 1).max(10);
        let mut shown = String::new();
        for c in text.chars() {
            match c {
                '\n' => {
                    self.word.truncate(self.word.trim_end_matches('\r').len());
                    self.place_word(room, &mut shown);
                    self.gap.clear();
                    self.breaks += 1;
                }
                ' ' | '\t' => {
                    self.place_word(room, &mut shown);
                    self.gap.push(c);
                }
                _ => {
                    self.word.push(c);
                    // Some scripts have no spaces, and must not wait for one.
                    if !c.is_ascii() && self.word.width() + 1 >= room {
                        self.place_word(room, &mut shown);
                    }
                }
            }
        }
        shown
    }

    /// What is left to show of the reply, with the end of its line.
    pub fn finish(&mut self, columns: usize) -> String {
        let rest = self.push("\n", columns);
        if std::mem::take(self).begun {
            rest + "\n"
        } else {
            rest
        }
    }

    fn place_word(&mut self, room: usize, shown: &mut String) {
        if self.word.is_empty() {
            return;
        }
        let word = printable(&self.word);
        let starts_line = !self.begun || self.breaks > 0;
        if !starts_line && !self.in_code && self.column + self.gap.len() + word.width() > room {
            self.breaks = 1;
            self.gap.clear();
        }
        if !self.begun {
            *shown += &paint(DIM, "› ");
        } else if self.breaks > 0 {
            *shown += &"\n".repeat(self.breaks);
            *shown += INDENT;
            self.column = 0;
        }
        shown.extend([&*self.gap, &*word]);
        self.column += self.gap.len() + word.width();
        self.in_code ^= starts_line && word.starts_with("```");
        (self.begun, self.breaks) = (true, 0);
        self.gap.clear();
        self.word.clear();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lay_out<'a>(pieces: impl IntoIterator<Item = &'a str>) -> String {
        let mut prose = Prose::default();
        let shown = String::from_iter(pieces.into_iter().map(|piece| prose.push(piece, 20)));
        anstream::adapter::strip_str(&(shown + &prose.finish(20))).to_string()
    }

    #[test]
    fn prose_wraps_between_words_and_code_does_not_however_the_text_is_cut() {
        let text = "One two three four five\r\n\n```\n  let a = b + c + d + e;\n```\n\x1b[2J\n";
        let expected = "› One two three\n  four five\n\n  ```\n    let a = b + c + d + e;\n  ```\n  \\u{1b}[2J\n";
        for cut in 0..text.len() {
            assert_eq!(lay_out([&text[..cut], &text[cut..]]), expected);
        }
    }
}
