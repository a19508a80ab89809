//! Secrets on command lines, known by where they stand and not by how they look.

use std::ops::Range;

use crate::assignments;
use crate::idioms::{self, Doing};

/// How else a secret's name may end on a command line, in lower case and with `_` for `-`.
#[rustfmt::skip]
const LOOSER_NAMES: &[&str] = &[
    "_pwd", "_pass", "storepass", "keypass", "_key", "credential", "credentials", "_auth", "authorization", "cookie",
    "signature",
];

/// Programs, or subcommands, with the flag by which each takes a password.
#[rustfmt::skip]
const PASSWORD_FLAGS: &[(&str, &str, Takes)] = &[
    ("mysql", "-p", Takes::Attached), ("mysqldump", "-p", Takes::Attached), ("mysqladmin", "-p", Takes::Attached),
    ("mariadb", "-p", Takes::Attached), ("7z", "-p", Takes::Attached),
    ("sshpass", "-p", Takes::Either), ("login", "-p", Takes::Either), ("mongosh", "-p", Takes::Either),
    ("redis-cli", "-a", Takes::Either), ("sqlcmd", "-P", Takes::Either), ("zip", "-P", Takes::Either),
    ("unzip", "-P", Takes::Either), ("ssh-keygen", "-N", Takes::Either),
    ("curl", "-u", Takes::AfterUser), ("curl", "--user", Takes::AfterUser), ("curl", "--proxy-user", Takes::AfterUser),
];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Takes {
    /// `-pSECRET`
    Attached,
    /// `-pSECRET` or `-p SECRET`
    Either,
    /// `-u name:SECRET`
    AfterUser,
}

/// No value is read further, which keeps the cost linear.
const LONGEST_VALUE: usize = 4096;

/// The values that stand where a secret would, in order and with no overlap.
pub(crate) fn secrets(text: &[u8]) -> Vec<Range<usize>> {
    let is_in_name = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'-';
    let mut spans = Vec::new();
    let (mut at, mut program, mut previous) = (0, "", &b""[..]);
    let mut doing = Doing::default();
    while at < text.len() {
        let name = at..skip(text, at, is_in_name);
        if name.is_empty() {
            if b";|&".contains(&text[at]) {
                (program, doing) = ("", Doing::default());
            }
            at += 1;
            continue;
        }
        let word = &text[name.clone()];
        if let Some((known, ..)) = PASSWORD_FLAGS.iter().find(|it| it.0.as_bytes() == word) {
            program = known;
        }
        doing.read(previous, word);
        let span = after_flag(text, name.clone(), program)
            .or_else(|| after_name(text, name.clone(), previous))
            .or_else(|| idioms::after(text, name.clone(), doing));
        at = span
            .as_ref()
            .map_or(name.end, |span| span.end.max(name.end));
        spans.extend(span);
        previous = word;
    }
    spans
}

fn after_flag(text: &[u8], name: Range<usize>, program: &str) -> Option<Range<usize>> {
    let word = &text[name.clone()];
    let mut flags = PASSWORD_FLAGS.iter();
    let (_, flag, takes) = flags.find(|it| word.starts_with(it.1.as_bytes()) && it.0 == program)?;
    let mut start = name.start + flag.len();
    if *takes != Takes::Attached {
        start = skip(text, start, |byte| byte == b' ' || byte == b'=');
    }
    let span = value(text, start).filter(|_| text[start] != b'-')?;
    if *takes == Takes::AfterUser {
        let colon = text[span.clone()].iter().position(|byte| *byte == b':')?;
        return Some(span.start + colon + 1..span.end);
    }
    Some(span)
}

fn after_name(text: &[u8], name: Range<usize>, previous: &[u8]) -> Option<Range<usize>> {
    let word = &text[name.clone()];
    if !is_secret_name(word) && word != b"Bearer" {
        return None;
    }
    let sign = skip(text, name.end, |byte| b"\"'\\ ".contains(&byte));
    let start = skip(text, sign + 1, |byte| byte == b' ');
    let before = text[..name.start].iter().rfind(|byte| **byte != b' ');
    let opens_field = before.is_none_or(|byte| b"\"'\n{,".contains(byte));
    match text.get(sign)? {
        // In a shell, `TOKEN= command` sets nothing.
        b'=' if sign == name.end => value(text, sign + 1),
        b'=' => value(text, start),
        // A header's value runs to its quote, as in "Authorization: Basic SECRET".
        b':' if sign == name.end && matches!(before, Some(b'"' | b'\'')) => {
            let schemes = [&b"Bearer "[..], b"Basic ", b"token "];
            let scheme = schemes.iter().find(|it| text[start..].starts_with(it));
            quoted(text, start + scheme.map_or(0, |it| it.len()), *before?)
        }
        b':' if opens_field => value(text, start),
        _ if text[name.end] == b' '
            && (word[0] == b'-' || word == b"Bearer" || previous == b"set") =>
        {
            let start = skip(text, name.end, |byte| byte == b' ');
            value(text, start).filter(|_| text[start] != b'-')
        }
        _ => None,
    }
}

/// The value that starts here, without its quotes.
pub(crate) fn value(text: &[u8], start: usize) -> Option<Range<usize>> {
    match *text.get(start..)? {
        [b'\\', b'"', ..] => quoted(text, start + 2, b'\\'),
        [quote @ (b'"' | b'\''), ..] => quoted(text, start + 1, quote),
        _ => {
            let ends = |byte: u8| byte.is_ascii_whitespace() || b"\"'`;&|<>()\\".contains(&byte);
            Some(start..skip(text, start, |byte| !ends(byte)))
                .filter(|span| is_literal(&text[span.clone()]))
        }
    }
}

fn quoted(text: &[u8], start: usize, quote: u8) -> Option<Range<usize>> {
    let span = start..skip(text, start, |byte| byte != quote && byte != b'\n');
    let inside = &text[span.clone()];
    // The quote may have closed a string. A mask must not hide further commands from a reader.
    let has = |bytes: &[u8]| inside.iter().any(|byte| bytes.contains(byte));
    let is_closed = text.get(span.end) == Some(&quote);
    let is_commands =
        has(b"|&<>") && has(b" ") || inside.first().is_some_and(|byte| b" ;".contains(byte));
    (is_closed && is_literal(inside) && !is_commands).then_some(span)
}

/// Whether a value is spelled out. One that says where a secret is kept is what guards look for.
fn is_literal(value: &[u8]) -> bool {
    let references = [&b"$"[..], b"~/", b"./", b"../", b"@"];
    !value.is_empty()
        && !references.iter().any(|start| value.starts_with(start))
        && !value.contains(&b'`')
        && !value.windows(2).any(|pair| pair == b"$(" || pair == b" $")
}

/// The end of the run of bytes from `start` that `fits`.
pub(crate) fn skip(text: &[u8], start: usize, fits: impl Fn(u8) -> bool) -> usize {
    let rest = text.get(start..).unwrap_or_default().iter();
    start
        + rest
            .take(LONGEST_VALUE)
            .take_while(|byte| fits(**byte))
            .count()
}

/// Whether a value under this name is a secret.
fn is_secret_name(name: &[u8]) -> bool {
    let plain = |byte: &u8| {
        if *byte == b'-' {
            b'_'
        } else {
            byte.to_ascii_lowercase()
        }
    };
    let last = name.last().map(plain);
    let mut endings = LOOSER_NAMES.iter().map(|ending| ending.as_bytes());
    assignments::is_secret_name(name)
        || name.eq_ignore_ascii_case(b"pass")
        || endings.any(|ending| {
            ending.last().copied() == last
                && name.len() >= ending.len()
                && name[name.len() - ending.len()..]
                    .iter()
                    .map(plain)
                    .eq(ending.iter().copied())
        })
}
