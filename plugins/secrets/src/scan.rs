//! Finds secrets in one pass over the words of a text.

use std::ops::Range;

use crate::{assignments, keys, tokens, unmarked, urls};

/// A way of finding secrets, which an operator can switch off.
#[derive(Clone, Copy)]
pub enum Rule {
    /// A token of a well-known shape.
    Token,
    /// A private key block.
    PrivateKey,
    /// The password in a URL.
    UrlPassword,
    /// A value given to a name such as `API_KEY`.
    Assignment,
    /// A line of a credential file, as a search or a diff prints it.
    SecretFile,
}

impl Rule {
    /// Every rule.
    pub const ALL: [Rule; 5] = [
        Rule::Token,
        Rule::PrivateKey,
        Rule::UrlPassword,
        Rule::Assignment,
        Rule::SecretFile,
    ];

    /// Its stable id.
    pub fn id(self) -> &'static str {
        match self {
            Rule::Token => "token",
            Rule::PrivateKey => "private-key",
            Rule::UrlPassword => "url-password",
            Rule::Assignment => "assignment",
            Rule::SecretFile => "secret-file",
        }
    }

    /// One line on what it finds.
    pub fn description(self) -> &'static str {
        match self {
            Rule::Token => "A token of a well-known shape",
            Rule::PrivateKey => "A private key block, whole or in part",
            Rule::UrlPassword => "The password in a URL",
            Rule::Assignment => "A random-looking value given to a name such as API_KEY",
            Rule::SecretFile => "A value that a search or a diff prints from a credential file",
        }
    }
}

/// A secret. Its span holds only whole characters.
pub(crate) struct Found {
    pub(crate) span: Range<usize>,
    pub(crate) rule: Rule,
    /// What the placeholder calls it.
    pub(crate) label: &'static str,
}

const ESCAPE: u8 = 0x1b;

static IN_WORD: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0u8;
    while byte < 128 {
        table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'-';
        byte += 1;
    }
    table
};

/// The secrets that the enabled rules find, in order and with no overlap.
pub(crate) fn secrets(text: &[u8], enabled: &mut dyn FnMut(Rule) -> bool) -> Vec<Found> {
    let mut found = Vec::new();
    // Nothing before this is looked at again, which keeps looking back linear.
    let mut floor = 0;
    let mut at = 0;
    while let Some(word) = next_word(text, at) {
        at = word.end;
        let secret = if keys::is_marker(text, &word) {
            let block = keys::block(text, word.start, floor);
            floor = word.end;
            block
        } else {
            at_word(text, word, enabled)
        };
        if let Some(secret) = secret.filter(|secret| enabled(secret.rule)) {
            (at, floor) = (secret.span.end, secret.span.end);
            found.push(secret);
        }
    }
    found
}

/// Puts secrets in order, and makes one of those that overlap.
pub(crate) fn merge(found: &mut Vec<Found>) {
    found.sort_by_key(|secret| secret.span.start);
    found.dedup_by(|next, kept| {
        let overlaps = next.span.start < kept.span.end;
        if overlaps {
            kept.span.end = kept.span.end.max(next.span.end);
        }
        overlaps
    });
}

fn at_word(
    text: &[u8],
    word: Range<usize>,
    enabled: &mut dyn FnMut(Rule) -> bool,
) -> Option<Found> {
    let next = text.get(word.end).copied().unwrap_or_default();
    if (word.len() >= tokens::SHORTEST || next == b'.')
        && let Some(token) = tokens::at(text, word.start)
    {
        return Some(token);
    }
    if let Some(key) = unmarked::opening(text, word.start) {
        return Some(key);
    }
    if next == b':' && text[word.end..].starts_with(b"://") {
        return urls::password(text, word.end + 3);
    }
    let value = assignments::value(text, word)?;
    // A token is given its own name when the scan gets there.
    let is_token = tokens::at(text, value.span.start).is_some_and(|token| enabled(token.rule));
    (!is_token).then_some(value)
}

/// The next run of letters, digits, `_` and `-`, without the escape or colour code in front of it.
fn next_word(text: &[u8], mut at: usize) -> Option<Range<usize>> {
    loop {
        let byte = *text.get(at)?;
        if IN_WORD[byte as usize] && byte != b'-' {
            break;
        }
        at += 1;
        match (byte, &text[at..]) {
            (b'\\', [b'n' | b'r' | b't', ..]) => at += 1,
            (b'%', [b'2' | b'3', b'0'..=b'9' | b'A'..=b'F', ..]) => at += 2,
            (ESCAPE, [b'[', ..]) => {
                at = run_end(text, at + 1, |byte| byte.is_ascii_digit() || byte == b';') + 1;
            }
            _ => {}
        }
    }
    let start = at;
    while at < text.len() && IN_WORD[text[at] as usize] {
        at += 1;
    }
    Some(start..at)
}

/// Where the run of fitting bytes that starts at `from` ends.
pub(crate) fn run_end(text: &[u8], from: usize, fits: fn(u8) -> bool) -> usize {
    from + text[from..].iter().take_while(|byte| fits(**byte)).count()
}

/// Whether a value only stands for a secret: a variable, a template's gap or a well-worn dummy.
pub(crate) fn is_stand_in(value: &[u8]) -> bool {
    const DUMMIES: [&[u8]; 8] = [
        b"changeme",
        b"change-me",
        b"change_me",
        b"your",
        b"placeholder",
        b"redacted",
        b"xxxx",
        b"****",
    ];
    let starts_with = |dummy: &&[u8]| {
        value
            .get(..dummy.len())
            .is_some_and(|start| start.eq_ignore_ascii_case(dummy))
    };
    matches!(value, [] | [b'$' | b'%' | b'{' | b'<' | b'[' | b'*', ..])
        || value.starts_with(b"#{")
        || DUMMIES.iter().any(starts_with)
}
