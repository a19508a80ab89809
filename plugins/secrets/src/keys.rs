//! Private key blocks.
//!
//! A block is followed by its runs of base 64, so whatever stands between them makes no difference:
//! line numbers, file names, quotes, escaped line breaks. Either marker may be missing. A marker
//! with no key beside it is only code that handles keys, and stays.

use std::ops::Range;

use crate::scan::{Found, Rule, run_end};

pub(crate) const LABEL: &str = "private-key";

const DASHES: &[u8] = b"-----";
/// The most bytes between two lines of a key. A line's prefix may be a long path.
const LONGEST_GAP: usize = 1024;
/// The most line breaks after the first marker, where headers such as `Proc-Type` may stand.
const BREAKS_BEFORE_BODY: usize = 5;
/// The most line breaks before the last marker: a short last line, and PGP's checksum.
const BREAKS_AFTER_BODY: usize = 3;

/// Whether `word` is the `BEGIN` or `END` of a marker.
pub(crate) fn is_marker(text: &[u8], word: &Range<usize>) -> bool {
    matches!(text[word.start], b'B' | b'E')
        && matches!(&text[word.clone()], b"BEGIN" | b"END")
        && text[..word.start].ends_with(DASHES)
}

/// The block that the marker at `word` begins or ends. It starts no earlier than `floor`.
pub(crate) fn block(text: &[u8], word: usize, floor: usize) -> Option<Found> {
    let start = (word - DASHES.len()).max(floor);
    let end = private_marker_end(text, word)?;
    Some(key(match text[word] {
        b'B' => start..body_end(text, end)?,
        _ => body_start(&text[..start], floor)?..end,
    }))
}

/// The lines of a key from `start` on, with its last marker if that is there.
pub(crate) fn body(text: &[u8], start: usize) -> Option<Found> {
    Some(key(start..body_end(text, start)?))
}

pub(crate) fn key(span: Range<usize>) -> Found {
    Found {
        span,
        rule: Rule::PrivateKey,
        label: LABEL,
    }
}

pub(crate) fn is_base64(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/' | b'=')
}

fn private_marker_end(text: &[u8], word: usize) -> Option<usize> {
    let end = run_end(text, word, |byte| {
        byte.is_ascii_uppercase() || byte.is_ascii_digit() || byte == b' '
    });
    let title = &text[word..end];
    let is_private = title.ends_with(b"PRIVATE KEY") || title.ends_with(b"PRIVATE KEY BLOCK");
    (is_private && text[end..].starts_with(DASHES)).then_some(end + DASHES.len())
}

/// Follows a key from its first marker to its last, or to where it is cut short.
fn body_end(text: &[u8], from: usize) -> Option<usize> {
    let (mut end, mut breaks) = (None, 0);
    for (piece, span) in (Pieces { text, at: from }) {
        let most_breaks = end.map_or(BREAKS_BEFORE_BODY, |_| BREAKS_AFTER_BODY);
        if breaks > most_breaks || span.start - end.unwrap_or(from) > LONGEST_GAP {
            break;
        }
        match piece {
            Piece::Break => breaks += 1,
            Piece::Marker if end.is_some() && text[span.end] == b'E' => {
                return private_marker_end(text, span.end).or(end);
            }
            Piece::Marker => break,
            Piece::Run if is_key_line(text, &span, end.is_some() && breaks <= 1) => {
                (end, breaks) = (Some(span.end), 0);
            }
            Piece::Run => {}
        }
    }
    end
}

/// Where the lines of a key start, if `text` ends with some.
fn body_start(text: &[u8], floor: usize) -> Option<usize> {
    let (mut start, mut breaks) = (None, 0);
    for (piece, span) in (Pieces { text, at: floor }) {
        let continues = start.is_some() && breaks <= 1;
        match piece {
            Piece::Break => breaks += 1,
            Piece::Marker => start = None,
            Piece::Run if is_key_line(text, &span, continues) => {
                (start, breaks) = (start.filter(|_| continues).or(Some(span.start)), 0);
            }
            Piece::Run => {}
        }
    }
    start.filter(|_| breaks <= BREAKS_AFTER_BODY)
}

/// Paths, hashes and identifiers have fewer capitals than base 64 has.
fn is_key_line(text: &[u8], span: &Range<usize>, continues: bool) -> bool {
    let run = &text[span.clone()];
    let capitals = run.iter().filter(|byte| byte.is_ascii_uppercase()).count();
    let ends_line = matches!(
        text.get(span.end),
        None | Some(b'\n' | b'\r' | b'\\' | b'"' | b'\'')
    );
    match run.len() {
        40.. => capitals * 5 >= run.len() || continues && ends_line,
        12.. => ends_line && capitals * 4 >= run.len() && capitals < run.len(),
        _ => false,
    }
}

enum Piece {
    /// A line break, real or escaped.
    Break,
    /// The dashes in front of `BEGIN` or `END`.
    Marker,
    /// Letters of base 64.
    Run,
}

struct Pieces<'a> {
    text: &'a [u8],
    at: usize,
}

impl Iterator for Pieces<'_> {
    type Item = (Piece, Range<usize>);

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let start = self.at;
            let rest = self.text.get(start..)?;
            let (piece, length) = match *rest {
                [] => return None,
                [b'\\', b'n', ..] => (Some(Piece::Break), 2),
                [b'\\', b'r' | b't', ..] => (None, 2),
                [b'\n', ..] => (Some(Piece::Break), 1),
                [b'-', ..] if rest.starts_with(b"-----BEGIN") || rest.starts_with(b"-----END") => {
                    (Some(Piece::Marker), DASHES.len())
                }
                [byte, ..] if is_base64(byte) => {
                    let mut length = run_end(rest, 0, is_base64);
                    // Some JSON writers escape each slash.
                    while rest[length..].starts_with(b"\\/") {
                        length = run_end(rest, length + 1, is_base64);
                    }
                    (Some(Piece::Run), length)
                }
                _ => (None, 1),
            };
            self.at += length;
            if let Some(piece) = piece {
                return Some((piece, start..self.at));
            }
        }
    }
}
