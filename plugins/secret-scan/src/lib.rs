//! Finds tokens, keys and passwords in text, and puts placeholders in their place.
//!
//! It makes one pass with static tables, so it has no start-up cost and takes linear time.

mod assignments;
mod keys;
mod scan;
mod tokens;
mod urls;

pub use scan::Rule;

const MARK: &str = "REDACTED:";

/// How much of a program's output [`excerpt`] keeps.
const EXCERPT_BYTES: usize = 4000;

/// A text with placeholders for its secrets.
pub struct Redacted {
    /// The new text.
    pub text: String,
    /// How many secrets it held.
    pub count: usize,
    /// The rule that found the first.
    pub rule: Rule,
}

/// Hides the secrets that the enabled rules find. `None` if there are none.
pub fn redact(text: &str, enabled: &mut dyn FnMut(Rule) -> bool) -> Option<Redacted> {
    let found = scan::secrets(text.as_bytes(), enabled);
    let rule = found.first()?.rule;
    let mut shown = String::with_capacity(text.len());
    let mut done = 0;
    for secret in &found {
        shown.extend([&text[done..secret.span.start], "[", MARK, secret.label, "]"]);
        done = secret.span.end;
    }
    shown.push_str(&text[done..]);
    Some(Redacted {
        text: shown,
        count: found.len(),
        rule,
    })
}

/// The end of a program's output, without its secrets, to quote to a model.
pub fn excerpt(output: &str) -> String {
    // Cutting first could leave half a token, which would no longer be known as one.
    let redacted = redact(output, &mut |_| true);
    let text = redacted
        .as_ref()
        .map_or(output, |redacted| &redacted.text)
        .trim();
    match text.len().checked_sub(EXCERPT_BYTES + 1) {
        Some(cut) => ["[...]", &text[text.ceil_char_boundary(cut)..]].concat(),
        None => text.to_owned(),
    }
}

/// The first placeholder in a text. Its brackets may be missing, since a pattern escapes them.
pub fn placeholder_in(text: &str) -> Option<String> {
    // Most texts are turned away by this faster search.
    if !text.contains(MARK) {
        return None;
    }
    let label = text.split(MARK).skip(1).find_map(|rest| {
        let others = [tokens::JWT, keys::LABEL, urls::LABEL, assignments::LABEL];
        let mut labels = tokens::SHAPES.iter().map(|shape| shape.0).chain(others);
        labels.find(|label| {
            rest.strip_prefix(label)
                .is_some_and(|end| end.starts_with([']', '\\']))
        })
    })?;
    Some(["[", MARK, label, "]"].concat())
}
