//! `$name`, `${name...}` and arithmetic.

use super::expand::Expander;
use crate::Place;
use crate::fields::{Fields, Mode};
use crate::holes::has_holes;
use crate::pattern::Pattern;
use crate::state::{ARGUMENTS, Value};
use crate::syntax::{Expansion, Parameter, Word, name_length};

/// What a parameter holds.
enum Held {
    Unset,
    One(String),
    /// `$@` or `${name[@]}`.
    Many(Vec<String>),
}

impl Held {
    fn into_items(self) -> Vec<String> {
        match self {
            Self::Unset => Vec::new(),
            Self::One(text) => vec![text],
            Self::Many(items) => items,
        }
    }
}

impl Expander<'_, '_> {
    /// The value of `$name`.
    pub fn scalar(&mut self, name: &str) -> String {
        self.lookup(name, None, &format!("${name}"))
            .into_items()
            .concat()
    }

    /// The value of `"$@"`.
    pub fn arguments(&mut self) -> Vec<String> {
        self.lookup(ARGUMENTS, None, "$@").into_items()
    }

    /// What the environment is known to hold.
    pub fn inherited(&mut self, name: &str) -> Option<String> {
        let is_local = self.walker.frame.place == Place::Local;
        match name {
            "PWD" => Some(self.cwd()),
            "HOME" if is_local => Some(self.walker.home.to_string()),
            "TMPDIR" if is_local => Some(self.walker.temp.to_string()),
            "IFS" => Some(" \t\n".to_owned()),
            _ => None,
        }
    }

    fn lookup(&mut self, name: &str, index: Option<&str>, written: &str) -> Held {
        let position = name
            .parse::<i64>()
            .ok()
            .and_then(|number| number.checked_sub(1))
            .filter(|&at| at >= 0);
        let is_all = matches!(index.unwrap_or(name), "@" | "*");
        let is_argument = position.is_some() || matches!(name, "@" | "*");
        let value = self.variable(if is_argument { ARGUMENTS } else { name });
        self.walker.fuel.spend(value.size());
        let mut items = match &value {
            Value::Inherited => {
                return Held::One(
                    self.inherited(name)
                        .unwrap_or_else(|| self.walker.unknown(written, Vec::new())),
                );
            }
            value => value.items(),
        };
        if is_all {
            return Held::Many(items);
        }
        let position =
            position.or_else(|| index.map_or(Some(0), |index| index.trim().parse().ok()));
        // A glob or an unknown item may stand for several, which moves those after it.
        let is_exact =
            |at: usize| index.is_none() || !items.iter().take(at).any(|item| has_holes(item));
        let at = match position.filter(|_| !matches!(value, Value::Bag(_))) {
            Some(from_end @ ..0) => items.len().wrapping_add_signed(from_end as isize),
            Some(at) if is_exact(at as usize) => at as usize,
            _ => self.choices.pick(items.len()),
        };
        if at < items.len() {
            Held::One(items.swap_remove(at))
        } else {
            Held::Unset
        }
    }

    pub fn parameter(&mut self, parameter: &Parameter, expansion: &Expansion, fields: &mut Fields) {
        let Parameter {
            sigil,
            name,
            operator,
            operand,
            ..
        } = parameter;
        let written = &expansion.written;
        let index = parameter.index.as_ref().map(|index| self.text(index));
        let is_default = operator.ends_with(['-', '=', '?', '+']);
        let shown = if is_default {
            &format!("${{{name}}}")
        } else {
            written
        };
        let mut held = self.lookup(name, index.as_deref(), shown);
        if let Some(sigil) = sigil {
            held = match (sigil, held) {
                ('!', Held::One(name)) if name_length(&name) == name.len() => {
                    self.lookup(&name, None, written)
                }
                (_, held) => Held::One(
                    self.walker
                        .unknown_from(written, &held.into_items().concat()),
                ),
            };
        }
        if is_default {
            // `${name+word}` takes its operand just when the others do not.
            if self.is_missing(&held, operator.starts_with(':')) == operator.ends_with('+') {
                if operator.ends_with('+') {
                    held = Held::Unset;
                }
            } else if operator.ends_with(['-', '+']) {
                if expansion.quoted {
                    fields.push_quoted("");
                }
                return self.word(operand, fields, true);
            } else if operator.ends_with('=') {
                let text = self.text(operand);
                self.assign(name, Value::text(&text));
                held = Held::One(text);
            } else {
                // The shell stops here, so the word is never empty.
                self.text(operand);
                held = Held::One(self.walker.unknown_from(shown, &held.into_items().concat()));
            }
        } else if !operator.is_empty() {
            held = self.transform(held, parameter, written);
        }
        let is_star = index.as_deref().unwrap_or(name) == "*";
        match held {
            Held::Many(items) if fields.mode == Mode::Fields && !(is_star && expansion.quoted) => {
                for (at, item) in items.iter().enumerate() {
                    if at > 0 {
                        fields.end_field();
                    }
                    self.push_value(item, expansion.quoted, fields);
                }
            }
            held => {
                let separator: String = if is_star {
                    self.separators().chars().take(1).collect()
                } else {
                    " ".into()
                };
                self.push_value(
                    &held.into_items().join(&separator),
                    expansion.quoted,
                    fields,
                );
            }
        }
    }

    /// Whether a default applies. For an unknown value, both answers are tried.
    fn is_missing(&mut self, held: &Held, or_empty: bool) -> bool {
        let text = match held {
            Held::Unset => return true,
            Held::One(text) => text,
            Held::Many(items) => match items.as_slice() {
                [only] => only,
                _ => return items.is_empty(),
            },
        };
        (or_empty && text.is_empty())
            || (self.walker.holes.is_all_unknown(text) && self.choices.pick_in_step(2) == 1)
    }

    /// Applies an operator that edits text.
    fn transform(&mut self, held: Held, parameter: &Parameter, written: &str) -> Held {
        let operator = parameter.operator;
        let operand = self.joined(&parameter.operand, Mode::Pattern);
        let replacement = self.text(&parameter.replacement);
        let mut edit = |text: String| {
            // Matching reads the text once for each item of the pattern; replacing, at each place.
            let places = if operator.starts_with('/') {
                text.len() + 1
            } else {
                1
            };
            let cost = (text.len() + 1)
                .saturating_mul(places)
                .saturating_mul(operand.len() + replacement.len() + 1);
            let is_cheap = cost < (1 << 20) && self.walker.fuel.spend(cost / 4);
            let edited = (is_cheap && !has_holes(&text))
                .then(|| edit(&text, operator, &operand, &replacement));
            edited
                .flatten()
                .unwrap_or_else(|| self.walker.unknown_from(written, &(text + &replacement)))
        };
        match held {
            Held::Unset => Held::Unset,
            Held::One(text) => Held::One(edit(text)),
            Held::Many(items) if operator == ":" => {
                // `$@` counts from `$0`.
                let first = usize::from(parameter.index.is_none());
                match slice(items.len() + first, &operand) {
                    Some((start, end)) => Held::Many(
                        items[start.saturating_sub(first)..end.saturating_sub(first)].to_vec(),
                    ),
                    None => Held::One(self.walker.unknown_from(written, &items.concat())),
                }
            }
            Held::Many(items) => Held::Many(items.into_iter().map(edit).collect()),
        }
    }

    /// Arithmetic is not worked out. Its result is unknown, and so is any variable that it sets.
    pub fn arithmetic(&mut self, expression: &Word, written: &str) -> String {
        let text = self.text(expression);
        for name in assigned_in_arithmetic(&text) {
            let number = self.walker.unknown(&format!("${name}"), Vec::new());
            self.assign(name, Value::text(number));
        }
        self.walker.unknown_from(written, &text)
    }
}

/// The variables that stand before an assignment, or next to `++` or `--`.
pub(super) fn assigned_in_arithmetic(expression: &str) -> Vec<&str> {
    let mut names = Vec::new();
    let mut rest = expression;
    while let Some(start) = rest.find(|c: char| c.is_ascii_alphabetic() || c == '_') {
        let before = rest[..start].trim_end();
        let (name, after) = rest[start..].split_at(name_length(&rest[start..]));
        rest = after;
        let after = after.trim_start();
        let operators = ["+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>", ""];
        let assigns = |operator| {
            after
                .strip_prefix(operator)
                .is_some_and(|rest: &str| rest.starts_with('=') && !rest.starts_with("=="))
        };
        let steps = |operator| before.ends_with(operator) || after.starts_with(operator);
        if operators.into_iter().any(assigns) || ["++", "--"].into_iter().any(steps) {
            names.push(name);
        }
    }
    names
}

/// The range that `offset` or `offset:length` picks from `count` items.
fn slice(count: usize, bounds: &str) -> Option<(usize, usize)> {
    let number = |text: &str| {
        if text.is_empty() {
            Some(0)
        } else {
            text.trim().parse::<isize>().ok()
        }
    };
    let (offset, length) = bounds
        .split_once(':')
        .map_or((bounds, None), |(offset, length)| (offset, Some(length)));
    let start = match number(offset)? {
        from_end @ ..0 => count.checked_add_signed(from_end).unwrap_or(count),
        start => count.min(start as usize),
    };
    let end = match length.map_or(Some(isize::MAX), number)? {
        from_end @ ..0 => count
            .checked_add_signed(from_end)
            .filter(|&end| end >= start)?,
        length => count.min(start.saturating_add(length as usize)),
    };
    Some((start, end))
}

fn edit(text: &str, operator: &str, operand: &str, replacement: &str) -> Option<String> {
    let pattern = Pattern::new(operand)?;
    let first = text.chars().next().map_or(0, char::len_utf8);
    let without_start = |length: Option<&usize>, new: &str| {
        length.map_or(text.to_owned(), |&length| {
            format!("{new}{}", &text[length..])
        })
    };
    let without_end = |length: Option<&usize>, new: &str| {
        length.map_or(text.to_owned(), |&length| {
            format!("{}{new}", &text[..text.len() - length])
        })
    };
    Some(match (operator, operand) {
        // Depending on an option of the shell, `&` stands for the match.
        _ if replacement.contains('&') => return None,
        ("#", _) => without_start(pattern.prefixes(text).first(), ""),
        ("##" | "/#", _) => without_start(pattern.prefixes(text).last(), replacement),
        ("%", _) => without_end(pattern.suffixes(text).first(), ""),
        ("%%" | "/%", _) => without_end(pattern.suffixes(text).last(), replacement),
        ("/" | "//", _) => replace(text, &pattern, replacement, operator == "//"),
        ("^^", "") | ("@", "U") => text.to_uppercase(),
        (",,", "") | ("@", "L") => text.to_lowercase(),
        ("^", "") => text[..first].to_uppercase() + &text[first..],
        (",", "") => text[..first].to_lowercase() + &text[first..],
        (":", _) => {
            let (start, end) = slice(text.chars().count(), operand)?;
            text.chars().take(end).skip(start).collect()
        }
        _ => return None,
    })
}

fn replace(mut text: &str, pattern: &Pattern, replacement: &str, everywhere: bool) -> String {
    let mut result = String::new();
    while let Some(c) = text.chars().next() {
        let length = pattern.prefixes(text).pop().unwrap_or(0);
        result.push_str(if length > 0 {
            replacement
        } else {
            &text[..c.len_utf8()]
        });
        text = &text[length.max(c.len_utf8())..];
        if length > 0 && !everywhere {
            break;
        }
    }
    result + text
}
