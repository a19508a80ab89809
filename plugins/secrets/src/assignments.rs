//! Values given to names that say "secret", where the value could hardly be code.

use std::ops::Range;

use crate::scan::{Found, Rule, is_stand_in, run_end};

pub(crate) const LABEL: &str = "secret";

/// How the name of a secret ends, in lower case and without `_` or `-`.
#[rustfmt::skip]
const SECRET_NAMES: &[&str] = &[
    "secret", "token", "password", "passwd", "passphrase", "apikey", "accesskey", "accountkey", "authkey",
    "encryptionkey", "licensekey", "masterkey", "privatekey", "secretkey", "secretkeybase", "servicerolekey",
    "signingkey", "dbpass", "smtppass",
];

/// Tokens that are cursors, which the model needs for its next request.
#[rustfmt::skip]
const CURSOR_NAMES: &[&str] = &[
    "pagetoken", "nexttoken", "continuationtoken", "paginationtoken", "synctoken", "idempotencytoken",
    "publickeytoken",
];

/// The secret that is given to the name at `word`.
pub(crate) fn value(text: &[u8], word: Range<usize>) -> Option<Found> {
    let name = &text[word.clone()];
    if name.len() < 5 {
        return None;
    }
    let after = &text[word.end..];
    let span = if let Some((sign, start)) = sign(after) {
        if !is_secret_name(name) {
            return None;
        }
        let is_variable = sign == 0 && !name.iter().any(u8::is_ascii_lowercase);
        let is_aws = ends_with_any(name, &["secretaccesskey"]);
        literal(text, word.end + start, is_variable || is_aws)?
    } else if matches!(name, b"Bearer" | b"bearer" | b"Basic") && after.starts_with(b" ") {
        literal(text, word.end + 1, false)?
    } else {
        return None;
    };
    Some(Found {
        span,
        rule: Rule::Assignment,
        label: LABEL,
    })
}

/// Whether a name, which is not empty, says that its value is secret.
pub(crate) fn is_secret_name(name: &[u8]) -> bool {
    ends_with_any(name, SECRET_NAMES) && !ends_with_any(name, CURSOR_NAMES)
}

/// Where the `=`, `:`, `:=` or `=>` is that `after` opens with, and where the value then starts.
fn sign(after: &[u8]) -> Option<(usize, usize)> {
    let mut sign = 0;
    while let b' ' | b'"' | b'\'' | b'\\' | b']' = after.get(sign)? {
        sign += 1;
    }
    let length = match after[sign..] {
        [b':', b'=', ..] | [b'=', b'>', ..] => 2,
        [b':' | b'=', ..] => 1,
        _ => return None,
    };
    Some((sign, run_end(after, sign + length, |byte| byte == b' ')))
}

/// The secret value at `start`. `is_setting` says that the name is one which code seldom assigns.
fn literal(text: &[u8], start: usize, is_setting: bool) -> Option<Range<usize>> {
    let (start, is_quoted) = match text[start..] {
        [b'\\', b'"', ..] => (start + 2, true),
        [b'"' | b'\'', ..] => (start + 1, true),
        _ => (start, false),
    };
    // With no `:` or `=` inside a value, no byte is read for two names.
    let end = run_end(text, start, |byte| {
        byte.is_ascii_alphanumeric() || b"+/_-.~!@#$%^&*?".contains(&byte)
    });
    let value = &text[start..end];
    // Outside quotes, `&name=` is the next parameter of a query.
    let next_parameter = value.iter().position(|byte| *byte == b'&');
    let end = match next_parameter {
        Some(offset) if text.get(end) == Some(&b'=') => start + offset,
        _ => run_end(text, end, |byte| byte == b'='),
    };
    let value = &text[start..end];

    // In `TOKEN: Uint32Array = ...`, this is the type.
    let is_expression = matches!(
        text[end..],
        [b'(' | b'[' | b'{' | b'<' | b':', ..] | [b' ', b'=', ..]
    );
    let is_path = [&b"./"[..], b"../", b"~/"]
        .iter()
        .any(|start| value.starts_with(start));
    if value.len() < 8 || is_expression || is_path || is_stand_in(value) {
        return None;
    }
    let has_digit = value.iter().any(u8::is_ascii_digit);
    let is_secret = if looks_random(value) {
        match value.len() {
            24.. => true,
            16.. => has_digit || is_quoted || is_setting,
            _ => has_digit && (is_quoted || is_setting),
        }
    } else {
        let could_be_code = value.contains(&b'.')
            || value[0] == b'/'
            || !is_quoted && matches!(text.get(end), Some(b',' | b')'));
        is_setting && has_digit && value.iter().any(u8::is_ascii_alphabetic) && !could_be_code
    };
    is_secret.then_some(start..end)
}

/// Random text goes from letters to digits and from small letters to capitals far more often than
/// words and identifiers do.
fn looks_random(value: &[u8]) -> bool {
    let turns = value.windows(2).filter(|pair| match (pair[0], pair[1]) {
        (b'a'..=b'z', b'A'..=b'Z') => true,
        (before, after) => {
            before.is_ascii_alphanumeric()
                && after.is_ascii_alphanumeric()
                && before.is_ascii_digit() != after.is_ascii_digit()
        }
    });
    // A long value with digits is seldom an identifier, and chance may give it few turns.
    let is_long = value.len() >= 20 && value.iter().any(u8::is_ascii_digit);
    turns.count() * if is_long { 5 } else { 4 } > value.len()
}

fn ends_with_any(name: &[u8], endings: &[&str]) -> bool {
    let last = name[name.len() - 1].to_ascii_lowercase();
    let ends_with = |ending: &[u8]| {
        let mut letters = name.iter().rev().filter(|byte| !b"_-".contains(byte));
        let mut wanted = ending.iter().rev();
        wanted.all(|wanted| {
            letters
                .next()
                .is_some_and(|letter| letter.eq_ignore_ascii_case(wanted))
        })
    };
    endings
        .iter()
        .map(|ending| ending.as_bytes())
        .any(|ending| ending[ending.len() - 1] == last && ends_with(ending))
}
