//! Splits code into names, strings and signs: enough to tell a call from text that mentions one.

use super::interpreter::Language;

/// A piece of a script.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token<'a> {
    /// A name or a number.
    Name(&'a str),
    /// What is between a string's quotes.
    Text(&'a str),
    /// Shell text that the language runs, as between backticks.
    Shell(&'a str),
    /// Any other character. The end of a line is a `;`.
    Sign(u8),
}

/// The pieces of `code`, without its comments and regular expressions.
pub fn tokens(language: Language, mut code: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    while !code.is_empty() {
        let (length, token) = next(language, code, tokens.last().copied());
        tokens.extend(token);
        code = &code[length..];
    }
    tokens
}

/// The token that `code` starts with, if it is not blank or a comment, and its length.
fn next<'a>(language: Language, code: &'a str, last: Option<Token>) -> (usize, Option<Token<'a>>) {
    use Language::*;
    let until = |end: &str| {
        code[2..]
            .find(end)
            .map_or(code.len(), |at| 2 + at + end.len())
    };
    let line = || code.find('\n').unwrap_or(code.len());
    match (code.as_bytes(), language) {
        ([b'\n', ..], _) => (1, Some(Token::Sign(b';'))),
        ([b' ' | b'\t' | b'\r', ..], _) => (1, None),
        ([b'#', ..], Python | Ruby | Perl | Php | Awk | Other)
            if last != Some(Token::Sign(b'$')) =>
        {
            (line(), None)
        }
        ([b'/', b'/', ..], JavaScript | Php) => (line(), None),
        ([b'/', b'*', ..], JavaScript | Php) => (until("*/"), None),
        ([b'/', ..], JavaScript | Ruby | Perl | Awk) if expects_value(last) => {
            (quoted_length(code, true), None)
        }
        ([b'"', b'"', b'"', ..] | [b'\'', b'\'', b'\'', ..], Python) => {
            let length = code[3..].find(&code[..3]).unwrap_or(code.len() - 3);
            (
                code.len().min(length + 6),
                Some(Token::Text(&code[3..3 + length])),
            )
        }
        ([b'`', ..], Ruby | Perl | Php) => delimited(code, 0, Token::Shell),
        ([b'`', ..], JavaScript) if last == Some(Token::Sign(b'$')) => {
            delimited(code, 0, Token::Shell)
        }
        ([b'"' | b'\'' | b'`', ..], _) => delimited(code, 0, Token::Text),
        ([b'%', b'x', open, ..], Ruby) | ([b'q', b'x', open, ..], Perl) if is_delimiter(*open) => {
            delimited(code, 2, Token::Shell)
        }
        ([b'%', b'q' | b'Q' | b'w', open, ..], Ruby) | ([b'q', b'q' | b'w', open, ..], Perl)
            if is_delimiter(*open) =>
        {
            delimited(code, 2, Token::Text)
        }
        ([b'q', open, ..], Perl) if is_delimiter(*open) && last != Some(Token::Sign(b'$')) => {
            delimited(code, 1, Token::Text)
        }
        // Both halves of `s/old/new/` are text.
        (
            [
                b's',
                open @ (b'/' | b'|' | b'#' | b'!' | b'~' | b',' | b'@' | b'{'),
                ..,
            ],
            Perl,
        ) if last != Some(Token::Sign(b'$')) => {
            let (old, _) = delimited(code, 1, Token::Text);
            let from = if *open == b'{' { old } else { old - 1 };
            match code.as_bytes().get(from) == Some(open) {
                true => (delimited(code, from, Token::Text).0, None),
                false => (old, None),
            }
        }
        ([first, ..], _) if !is_name(*first) => (1, Some(Token::Sign(*first))),
        (bytes, _) => {
            let length = bytes.iter().take_while(|&&byte| is_name(byte)).count();
            (length, Some(Token::Name(&code[..length])))
        }
    }
}

/// Reads from the ASCII delimiter at `start` to its mate.
fn delimited<'a>(
    code: &'a str,
    start: usize,
    token: fn(&'a str) -> Token<'a>,
) -> (usize, Option<Token<'a>>) {
    let text = &code[start..];
    let close = match text.as_bytes()[0] {
        b'(' => ')',
        b'{' => '}',
        b'[' => ']',
        same => char::from(same),
    };
    let length = match text.starts_with(close) {
        true => quoted_length(text, true),
        false => text.find(close).map_or(text.len(), |at| at + 1),
    };
    let inside = &text[1..length];
    (
        start + length,
        Some(token(inside.strip_suffix(close).unwrap_or(inside))),
    )
}

/// The length of the quoted piece that `text` starts with, both quotes included.
pub fn quoted_length(text: &str, backslash_escapes: bool) -> usize {
    let bytes = text.as_bytes();
    let mut at = 1;
    while at < bytes.len() && bytes[at] != bytes[0] {
        at += if backslash_escapes && bytes[at] == b'\\' {
            2
        } else {
            1
        };
    }
    bytes.len().min(at + 1)
}

fn is_name(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

fn is_delimiter(byte: u8) -> bool {
    b"({[/|!".contains(&byte)
}

/// Whether a `/` here starts a regular expression, and is no division.
fn expects_value(last: Option<Token>) -> bool {
    match last {
        Some(Token::Sign(sign)) => b"(,=:[!&|?{};~".contains(&sign),
        Some(Token::Name(name)) => matches!(name, "if" | "unless" | "return" | "split" | "m"),
        Some(Token::Text(_) | Token::Shell(_)) => false,
        None => true,
    }
}
