//! The body of a private key, printed without the markers around it.

use crate::keys;
use crate::scan::{Found, run_end};

/// How each format's base 64 starts, with `?` for any letter: a version number, then the key.
/// Certificates and public keys have no version there.
#[rustfmt::skip]
const OPENINGS: &[&[u8]] = &[
    b"b3BlbnNzaC1rZXktdjE",                     // OpenSSH
    b"MII???IBAAK",                             // PKCS #1
    b"MII???IBAD", b"MI??AgEAM", b"M??CAQAw",   // PKCS #8
    b"MII?????BgkqhkiG9w0BBQ0",                 // PKCS #8, encrypted
    b"MI??AgEBB", b"M??CAQEE",                  // SEC 1
];

/// The length of a full line: in PEM and PGP, and in OpenSSH's format, which nothing else shares.
const PEM_WIDTH: usize = 64;
const OPENSSH_WIDTH: usize = 70;

/// How many lines may lie between a marker and a full line: headers, a short line, a checksum.
const MARKER_REACH: usize = 5;

/// The key whose first letters are at `start`, however its lines are broken.
pub(crate) fn opening(text: &[u8], start: usize) -> Option<Found> {
    let rest = &text[start..];
    let opens = |opening: &&[u8]| {
        rest.len() > opening.len()
            && (opening.iter().zip(rest)).all(|(wanted, found)| wanted == found || *wanted == b'?')
    };
    if !matches!(rest[0], b'M' | b'b') || !OPENINGS.iter().any(opens) {
        return None;
    }
    let first_line = &rest[..rest.len().min(PEM_WIDTH / 2)];
    let is_whole =
        run_end(first_line, 0, |byte| keys::is_base64(byte) || byte == b'\\') == PEM_WIDTH / 2;
    // At least this run is taken, or each opening inside it would have it read again.
    let run = || keys::key(start..run_end(text, start, keys::is_base64));
    is_whole.then(|| keys::body(text, start).unwrap_or_else(run))
}

/// Full lines of random base 64 with no marker near them, which could be the middle of a key.
pub(crate) fn middles(text: &str) -> Vec<Found> {
    let mut found = Vec::new();
    let mut at = 0;
    while let Some((start, width)) = first_full_line(text, at) {
        let is_full = |line: &&str| full_line(line).is_some_and(|(_, other)| other == width);
        let lines = text[start..].split_inclusive('\n').take_while(is_full);
        let (count, length) =
            lines.fold((0, 0), |(count, sum), line| (count + 1, sum + line.len()));
        let (before, block, after) = (
            &text[at..start],
            &text[start..start + length],
            &text[start + length..],
        );
        at = start + length;
        let is_marked = before
            .rsplit('\n')
            .take(MARKER_REACH + 1)
            .any(|line| line.contains("-----BEGIN"))
            || after
                .split('\n')
                .take(MARKER_REACH)
                .any(|line| line.contains("-----END"));
        // A structure that shows its start has been judged by that.
        let is_other =
            matches!(&block[..3], "MIG" | "MIH" | "MII") || !block.lines().any(is_random);
        if (count > 1 || width == OPENSSH_WIDTH) && !is_marked && !is_other {
            found.extend(keys::body(text.as_bytes(), start));
            at = found.last().map_or(at, |key: &Found| key.span.end.max(at));
        }
    }
    found
}

/// Where the letters of the first full line from `at` on start, and how many there are.
fn first_full_line(text: &str, mut at: usize) -> Option<(usize, usize)> {
    text[at..].split_inclusive('\n').find_map(|line| {
        at += line.len();
        full_line(line).map(|(start, width)| (at - line.len() + start, width))
    })
}

/// The same for the end of one line. A line number or a path may stand in front.
fn full_line(line: &str) -> Option<(usize, usize)> {
    let line = line.as_bytes().trim_ascii_end();
    let letters = line.iter().rev().take(OPENSSH_WIDTH + 1);
    let width = letters.take_while(|byte| keys::is_base64(**byte)).count();
    let (before, letters) = line.split_at(line.len() - width);
    // The name of an algorithm makes it a digest: `sha384-...`.
    (matches!(width, PEM_WIDTH | OPENSSH_WIDTH)
        && !letters.contains(&b'=')
        && !before.ends_with(b"384-"))
    .then_some((before.len(), width))
}

/// Whether a full line is neither a name, a hash nor encoded text.
fn is_random(line: &str) -> bool {
    let Some((start, width)) = full_line(line) else {
        return false;
    };
    let letters = &line.as_bytes()[start..start + width];
    let count = |class: fn(&u8) -> bool| letters.iter().filter(|byte| class(byte)).count();
    // In ASCII, the first bit of every three bytes is clear.
    let is_text = letters
        .iter()
        .step_by(4)
        .all(|letter| matches!(letter, b'A'..=b'Z' | b'a'..=b'f'));
    count(u8::is_ascii_uppercase) * 5 >= width
        && count(u8::is_ascii_lowercase) * 8 >= width
        && count(u8::is_ascii_alphabetic) < width
        && !is_text
}
