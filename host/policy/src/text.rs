//! Keeps text from users, models and plugins as text.

use std::borrow::Cow;

/// `text` with whatever a terminal would obey, or that reorders a line, written as an escape.
/// Line breaks and tabs stay.
pub fn printable(text: &str) -> Cow<'_, str> {
    let obeyed = |c: char| {
        (c.is_control() && c != '\n' && c != '\t')
            || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    if !text.contains(obeyed) {
        return Cow::Borrowed(text);
    }
    let mut safe = String::with_capacity(text.len());
    for c in text.replace("\r\n", "\n").chars() {
        if obeyed(c) {
            safe.extend(c.escape_default());
        } else {
            safe.push(c);
        }
    }
    Cow::Owned(safe)
}

/// Cuts `text` to `most` bytes, at a character's edge, and marks the cut.
pub fn shorten(text: &mut String, most: usize) {
    if text.len() > most {
        text.truncate(text.floor_char_boundary(most));
        text.push('…');
    }
}

/// `text` as one word of a POSIX shell command.
pub fn shell_word(text: &str) -> Cow<'_, str> {
    // Only a NUL byte cannot be quoted, and no argument can hold one.
    shlex::try_quote(text).unwrap_or(Cow::Borrowed("''"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_and_reordering_marks_are_shown_and_not_obeyed() {
        assert_eq!(
            printable("a\x1b[2J\rb\u{202e}é\r\n"),
            "a\\u{1b}[2J\\rb\\u{202e}é\n"
        );
    }
}
