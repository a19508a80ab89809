//! Finds tokens, keys and passwords in text, and puts placeholders in their place.
//!
//! It makes three passes with static tables, so it has no start-up cost and takes linear time.

mod assignments;
mod command_lines;
mod idioms;
mod keys;
mod listings;
mod scan;
mod tokens;
mod unmarked;
mod urls;

use std::borrow::Cow;
use std::ops::Range;

pub use scan::Rule;

/// The text that every placeholder holds.
pub const MARK: &str = "REDACTED:";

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

/// Hides from a model the secrets that the enabled rules find. `None` if there are none.
///
/// `hides_paths` says whether the text may hold lines of any file, with no path to tell whose.
pub fn with_placeholders(
    text: &str,
    enabled: &mut dyn FnMut(Rule) -> bool,
    hides_paths: &dyn Fn() -> bool,
) -> Option<Redacted> {
    let mut found = scan::secrets(text.as_bytes(), enabled);
    let by_lines = unmarked::middles(text)
        .into_iter()
        .chain(listings::values(text, hides_paths));
    found.extend(by_lines.filter(|secret| enabled(secret.rule)));
    scan::merge(&mut found);
    let rule = found.first()?.rule;
    let placeholders = found
        .iter()
        .map(|secret| (secret.span.clone(), placeholder(secret.label)));
    Some(Redacted {
        text: splice(text, placeholders),
        count: found.len(),
        rule,
    })
}

/// Hides the secrets in a command or a message that is to be kept, as in a log.
///
/// Nobody edits such a text, so this also hides whatever stands where a password would, however it
/// looks. Each secret becomes the plain word `REDACTED`, and a command still parses.
pub fn redact(text: &str) -> Cow<'_, str> {
    fn mask(text: Cow<'_, str>, spans: Vec<Range<usize>>) -> Cow<'_, str> {
        if spans.is_empty() {
            return text;
        }
        Cow::Owned(splice(
            &text,
            spans.into_iter().map(|span| (span, "REDACTED")),
        ))
    }
    let by_shape = scan::secrets(text.as_bytes(), &mut |_| true);
    let spans = by_shape.into_iter().map(|secret| {
        // In a command, what follows one of these may be the next command.
        let Range { start, end } = secret.span;
        let cut = text[start..end].find([';', '|', '&', '<', '>', '(', ')', ' ', '\t']);
        match (secret.rule, cut) {
            (Rule::Assignment, Some(cut)) => start..start + cut,
            _ => start..end,
        }
    });
    let text = mask(text.into(), spans.filter(|span| !span.is_empty()).collect());
    let by_place = command_lines::secrets(text.as_bytes());
    mask(text, by_place)
}

/// The end of a program's output, without its secrets, to quote to a model.
pub fn excerpt(output: &str) -> String {
    // Cutting first could leave half a token, which would no longer be known as one.
    let redacted = with_placeholders(output, &mut |_| true, &|| false);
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
    Some(placeholder(label))
}

fn placeholder(label: &str) -> String {
    ["[", MARK, label, "]"].concat()
}

fn splice(text: &str, changes: impl Iterator<Item = (Range<usize>, impl AsRef<str>)>) -> String {
    let mut spliced = String::with_capacity(text.len());
    let mut done = 0;
    for (span, new) in changes {
        spliced.extend([&text[done..span.start], new.as_ref()]);
        done = span.end;
    }
    spliced + &text[done..]
}
