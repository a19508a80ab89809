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

/// Words of an upper-case name that say that its value, however random, is no secret.
#[rustfmt::skip]
const PLAIN_WORDS: &[&str] = &[
    "PUBLIC", "PUB", "PUBLISHABLE", "CACHE", "GPG", "IDEMPOTENCY", "HASH", "SHA", "SHA1", "SHA256", "CHECKSUM",
    "COMMIT", "ID", "ARN", "ADDRESS", "NAME", "URL", "FILE", "PATH",
];

/// No value with punctuation in it is read further, which keeps the cost linear.
const LONGEST_VALUE: usize = 256;

/// The secret that is given to the name at `word`.
pub(crate) fn value(text: &[u8], word: Range<usize>) -> Option<Found> {
    let name = &text[word.clone()];
    if name.len() < 5 {
        return None;
    }
    let after = &text[word.end..];
    let span = if let Some((sign, start)) = sign(after) {
        let is_sure = is_secret_name(name);
        if !is_sure && !may_be_secret_name(name) {
            return None;
        }
        let is_variable = sign == 0 && !name.iter().any(u8::is_ascii_lowercase);
        let is_aws = ends_with_any(name, &["secretaccesskey"]);
        let is_parameter = matches!(text[..word.start], [.., b'?' | b'&']);
        let is_bare = is_variable && after[0] == b'=' && start == 1 && !is_parameter;
        let plain = literal(text, word.end + start, is_variable || is_aws);
        let is_random = |span: &Range<usize>| {
            let value = &text[span.clone()];
            value.len() >= if is_sure { 12 } else { 16 }
                && value.iter().any(u8::is_ascii_digit)
                && looks_random(value)
        };
        let plain = plain.filter(|span| is_sure || is_random(span));
        match (plain, whole(text, word.end + start, is_bare)) {
            (Some(plain), Some(whole)) => plain.start..plain.end.max(whole.end),
            (plain, whole) => plain.or(whole.filter(is_random))?,
        }
    } else if is_scheme(name, &text[..word.start]) && matches!(after, [b' ' | b'\t', ..]) {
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

/// Whether an upper-case name such as `STRIPE_KEY` or `JWT_SECRET_PROD` hints at a secret.
fn may_be_secret_name(name: &[u8]) -> bool {
    if name.iter().any(u8::is_ascii_lowercase) {
        return false;
    }
    let name = str::from_utf8(name).unwrap_or_default();
    let hints = ["SECRET", "TOKEN", "PASSWORD", "API_KEY"];
    (name.ends_with("_KEY") || hints.iter().any(|hint| name.contains(hint)))
        && !name.contains("TOKENIZ")
        && !name.split('_').any(|word| PLAIN_WORDS.contains(&word))
        && !ends_with_any(name.as_bytes(), CURSOR_NAMES)
}

/// Whether a word is the scheme of an `Authorization` header.
fn is_scheme(word: &[u8], before: &[u8]) -> bool {
    match word {
        b"Bearer" | b"bearer" | b"Basic" => true,
        b"token" | b"Token" => {
            let last = before
                .iter()
                .rposition(|byte| !b" \t:=\"'\\]".contains(byte));
            last.is_some_and(|last| before[..=last].ends_with(b"uthorization"))
        }
        _ => false,
    }
}

/// The value at `start` with its punctuation: to its closing quote, or if `is_bare` to whitespace.
fn whole(text: &[u8], start: usize, is_bare: bool) -> Option<Range<usize>> {
    let (start, ends): (usize, &[u8]) = match text[start..] {
        [b'\\', b'"', ..] => (start + 2, b"\\\n"),
        [b'"', ..] => (start + 1, b"\"\n"),
        [b'\'', ..] => (start + 1, b"'\n"),
        _ if is_bare => (start, b" \t\r\n\"'`\\\x1b"),
        _ => return None,
    };
    let rest = &text[start..];
    let length = rest
        .iter()
        .take(LONGEST_VALUE)
        .position(|byte| ends.contains(byte));
    let mut value = &rest[..length.or((rest.len() <= LONGEST_VALUE).then_some(rest.len()))?];
    if ends[0] == b' ' {
        while let [most @ .., b',' | b';'] = value {
            value = most;
        }
        let is_call = value.iter().any(|byte| b"([".contains(byte))
            && matches!(value, [.., b'(' | b')' | b'[' | b']']);
        if is_call {
            return None;
        }
    } else if rest.get(value.len()) != Some(&ends[0]) {
        return None;
    }
    // The quote may have closed a string, and a path or a template is no secret.
    let is_other = matches!(
        value,
        [b' ' | b'+' | b',' | b')' | b';' | b'.' | b'/' | b'~', ..]
    ) || value.contains(&b'`')
        || value
            .windows(2)
            .any(|pair| matches!(pair, b"$(" | b"${" | b":/"));
    (!is_other && !is_stand_in(value)).then_some(start..start + value.len())
}

/// Where the `=`, `:`, `:=` or `=>` is that `after` opens with, and where the value then starts.
fn sign(after: &[u8]) -> Option<(usize, usize)> {
    let mut sign = 0;
    while let b' ' | b'\t' | b'"' | b'\'' | b'\\' | b']' = after.get(sign)? {
        sign += 1;
    }
    let length = match after[sign..] {
        [b':', b'=', ..] | [b'=', b'>', ..] => 2,
        [b':' | b'=', ..] => 1,
        _ => return None,
    };
    Some((
        sign,
        run_end(after, sign + length, |byte| byte == b' ' || byte == b'\t'),
    ))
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
