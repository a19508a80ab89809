//! Backslash escapes, as in `$'...'`, `printf` and `echo -e`.

use crate::holes::is_hole;

/// Whose rules apply. They differ in how an octal number is written, and in what quotes do.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Dialect {
    /// `$'...'` and the format of `printf`: `\101`.
    C,
    /// `echo -e` and `%b`: `\0101`.
    Echo,
}

pub(crate) fn unescape(text: &str, dialect: Dialect) -> String {
    let mut bytes = Vec::with_capacity(text.len());
    let mut rest = text;
    while let Some((before, after)) = rest.split_once('\\') {
        bytes.extend(before.as_bytes());
        rest = escape(after, dialect, &mut bytes);
    }
    bytes.extend(rest.as_bytes());
    String::from_utf8_lossy(&bytes).into_owned()
}

/// Decodes the escape whose backslash came just before `text`, and returns what follows it.
fn escape<'a>(text: &'a str, dialect: Dialect, bytes: &mut Vec<u8>) -> &'a str {
    let first = text.bytes().next().unwrap_or_default();
    let (skip, radix, most) = match (first, dialect) {
        (b'x', _) => (1, 16, 2),
        (b'u', _) => (1, 16, 4),
        (b'U', _) => (1, 16, 8),
        (b'0', Dialect::Echo) => (0, 8, 4),
        (b'0'..=b'7', Dialect::C) => (0, 8, 3),
        _ => (0, 8, 0),
    };
    let digits = text[skip..]
        .chars()
        .take(most)
        .take_while(|c| c.is_digit(radix))
        .count();
    if let Ok(number) = u32::from_str_radix(&text[skip..skip + digits], radix) {
        // No escape may forge a hole, whole or byte by byte.
        if matches!(first, b'u' | b'U') {
            let c = char::from_u32(number).filter(|&c| !is_hole(c));
            bytes.extend(c.unwrap_or('\u{fffd}').encode_utf8(&mut [0; 4]).as_bytes());
        } else {
            bytes.push(if number as u8 == 0xF4 {
                0xFF
            } else {
                number as u8
            });
        }
        return &text[skip + digits..];
    }
    bytes.push(match first {
        b'a' => 0x07,
        b'b' => 0x08,
        b'e' | b'E' => 0x1B,
        b'f' => 0x0C,
        b'n' => b'\n',
        b'r' => b'\r',
        b't' => b'\t',
        b'v' => 0x0B,
        b'\\' => b'\\',
        b'\'' | b'"' | b'?' if dialect == Dialect::C => first,
        _ => {
            bytes.push(b'\\');
            return text;
        }
    });
    &text[1..]
}

/// `text` as one word of shell code.
pub(crate) fn quote(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}
