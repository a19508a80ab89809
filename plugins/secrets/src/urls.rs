//! Passwords in URLs.

use crate::scan::{Found, Rule, is_stand_in, run_end};

pub(crate) const LABEL: &str = "password";

/// What documentation puts there.
const EXAMPLES: [&[u8]; 6] = [b"password", b"passwd", b"pass", b"pwd", b"secret", b"token"];

/// The password of the URL whose authority starts at `start`.
pub(crate) fn password(text: &[u8], start: usize) -> Option<Found> {
    let end = run_end(text, start, |byte| {
        byte > b' ' && !b"/?\"'`\\<>,".contains(&byte)
    });
    let authority = &text[start..end];
    let at_sign = authority.iter().rposition(|byte| *byte == b'@')?;
    let colon = authority[..at_sign].iter().position(|byte| *byte == b':')?;
    let (user, password) = (&authority[..colon], &authority[colon + 1..at_sign]);
    // Unlike `%s`, a percent-encoded first character is part of a real password.
    let is_encoded = matches!(password, [b'%', b'2'..=b'7', ..]);
    let is_example = password == user
        || user.contains(&b'[')
        || is_stand_in(password) && !is_encoded
        || EXAMPLES
            .iter()
            .any(|example| example.eq_ignore_ascii_case(password));
    (!is_example).then_some(Found {
        span: start + colon + 1..start + at_sign,
        rule: Rule::UrlPassword,
        label: LABEL,
    })
}
