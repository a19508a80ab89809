//! Secrets on command lines, known by where they stand and not by how they look.

use std::ops::Range;

use crate::assignments::is_secret_name;
use crate::scan::{is_stand_in, run_end};

/// Programs with a short option for a password, and whether its value is attached to it.
const SHORT_OPTIONS: &[(&[u8], &[u8], bool)] = &[
    (b"mysql", b"-p", true),
    (b"mariadb", b"-p", true),
    (b"sshpass", b"-p", false),
    (b"login", b"-p", false),
    (b"mongo", b"-p", false),
    (b"redis-cli", b"-a", false),
];

/// The values that stand where a secret would, in order and with no overlap.
pub(crate) fn secrets(text: &[u8]) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    let mut short_option = None;
    let mut previous: &[u8] = b"";
    let mut at = 0;
    while at < text.len() {
        let end = run_end(text, at, |byte| {
            byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'-'
        });
        let word = &text[at..end];
        let program = SHORT_OPTIONS
            .iter()
            .find(|(program, ..)| word.starts_with(program));
        short_option = program.or(short_option);

        let start = match (short_option, &text[end..]) {
            _ if word.is_empty() => None,
            (Some((_, option, true)), _) if word.starts_with(option) => Some(at + option.len()),
            (Some((_, option, false)), [b' ', ..]) if word == *option => Some(end + 1),
            (_, [b'=', ..]) | (_, [b':', b' ', ..]) if is_secret_name(word) => {
                Some(run_end(text, end + 1, |byte| byte == b' '))
            }
            (_, [b'"', b':', ..]) if is_secret_name(word) => {
                Some(run_end(text, end + 2, |byte| byte == b' '))
            }
            (_, [b' ', ..]) if word.starts_with(b"--") && is_secret_name(word) => Some(end + 1),
            (_, [b' ', ..]) if previous.eq_ignore_ascii_case(b"authorization") => Some(end + 1),
            // `-u 1000:1000` is a user and a group.
            (_, [b':', next, ..])
                if matches!(previous, b"-u" | b"--user")
                    && *next != b'/'
                    && !word[0].is_ascii_digit() =>
            {
                Some(end + 1)
            }
            _ => None,
        };
        at = end.max(at + 1);
        if !word.is_empty() {
            previous = word;
        }
        if let Some(span) = start.and_then(|start| value(text, start)) {
            (at, previous) = (span.end, b"");
            found.push(span);
        }
    }
    found
}

/// The word at `start`, or what is inside its quotes.
fn value(text: &[u8], start: usize) -> Option<Range<usize>> {
    let quote = text.get(start).filter(|byte| b"\"'".contains(byte));
    let start = start + usize::from(quote.is_some());
    let rest = &text[start..];
    if is_stand_in(rest) || rest.starts_with(b"-") {
        return None;
    }
    let end = match quote {
        Some(b'"') => run_end(text, start, |byte| byte != b'"'),
        Some(_) => run_end(text, start, |byte| byte != b'\''),
        None => run_end(text, start, |byte| {
            byte > b' ' && !b"\"'`&;|<>()\\".contains(&byte)
        }),
    };
    (end > start).then_some(start..end)
}
