//! Lays out the model's words as they arrive.

use anstyle::{AnsiColor, Style};
use tenter_policy::text::printable;
use unicode_width::UnicodeWidthStr;

use crate::ui::{BOLD, DIM, paint};

/// Lines are indented, so that no words can pass for a line of the account or for a question.
const INDENT: &str = "  ";

const CODE: Style = AnsiColor::Cyan.on_default();

/// Wraps a reply between words, and styles its Markdown. The marks stay, since one may be meant as
/// it is, and fenced code is left unwrapped, so that it can be copied.
#[derive(Default)]
pub struct Prose {
    begun: bool,
    in_fence: bool,
    line: Line,
    /// The width of the line so far, without its indent.
    column: usize,
    /// What is held back until a whole word follows it.
    breaks: usize,
    gap: String,
    word: String,
}

/// What is known of the line at hand, which may wrap into several.
#[derive(Default)]
struct Line {
    /// How far its later parts are indented, to stand under a list item's first word.
    hang: usize,
    is_heading: bool,
    in_bold: bool,
    in_code: bool,
}

impl Line {
    fn starting_with(word: &str, indent: usize) -> Self {
        let is_number = |text: &str| text.parse::<u16>().is_ok();
        let is_item =
            matches!(word, "-" | "*" | "+") || word.strip_suffix('.').is_some_and(is_number);
        Self {
            hang: indent + if is_item { word.len() + 1 } else { 0 },
            is_heading: word.bytes().all(|byte| byte == b'#'),
            ..Self::default()
        }
    }

    fn style(&mut self, word: &str) -> String {
        let mut styled = String::new();
        for (index, piece) in word.split('`').enumerate() {
            if index > 0 {
                self.in_code = !self.in_code;
                styled += &paint(CODE, '`');
            }
            let marks = piece.matches("**").count();
            if self.in_code {
                styled += &paint(CODE, piece);
            } else if self.is_heading || self.in_bold || marks > 0 {
                styled += &paint(BOLD, piece);
                self.in_bold ^= marks % 2 == 1;
            } else {
                styled += piece;
            }
        }
        styled
    }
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
        if starts_line {
            self.line = Line::starting_with(&word, self.gap.len());
        } else if !self.in_fence && self.column + self.gap.len() + word.width() > room {
            self.breaks = 1;
            self.gap = " ".repeat(self.line.hang.min(room / 2));
        }
        if !self.begun {
            *shown += &paint(DIM, "› ");
        } else if self.breaks > 0 {
            *shown += &"\n".repeat(self.breaks);
            *shown += INDENT;
            self.column = 0;
        }
        let is_fence = starts_line && word.starts_with("```");
        *shown += &self.gap;
        *shown += &match (is_fence, self.in_fence) {
            (true, _) => paint(DIM, &word),
            (false, true) => paint(CODE, &word),
            (false, false) => self.line.style(&word),
        };
        self.column += self.gap.len() + word.width();
        self.in_fence ^= is_fence;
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
        let text = "- One `a b` **four** five\r\n\n```\n  let a = b + c + d + e;\n```\n\x1b[2J\n";
        let expected = "› - One `a b`\n    **four** five\n\n  ```\n    let a = b + c + d + e;\n  ```\n  \\u{1b}[2J\n";
        for cut in 0..text.len() {
            assert_eq!(lay_out([&text[..cut], &text[cut..]]), expected);
        }
    }
}
