//! Brace expansion: `a{b,c}` and `{1..3}`.

use std::ops::Range;

use crate::limits::{self, Fuel};
use crate::syntax::{Part, Word};

/// A piece of a word. Unquoted text is cut so that each brace and comma stands alone.
#[derive(Clone, Copy)]
enum Atom<'a> {
    Plain(&'a str),
    Other(&'a Part),
}

/// The braces that open at some atom.
#[derive(Clone, Default)]
struct Group {
    /// Where each comma is, and then the closing brace.
    ends: Vec<usize>,
    is_closed: bool,
}

pub(crate) fn has_braces(word: &Word) -> bool {
    word.0
        .iter()
        .any(|part| matches!(part, Part::Plain(text) if text.contains('{')))
}

/// The words that `word` stands for, or `None` past a limit.
pub(crate) fn expand(word: &Word, fuel: &Fuel) -> Option<Vec<Word>> {
    let mut atoms = Vec::new();
    for part in &word.0 {
        let Part::Plain(text) = part else {
            atoms.push(Atom::Other(part));
            continue;
        };
        for piece in text.split_inclusive(['{', ',', '}']) {
            let (text, mark) =
                piece.split_at(piece.strip_suffix(['{', ',', '}']).unwrap_or(piece).len());
            atoms.extend(
                [text, mark]
                    .into_iter()
                    .filter(|text| !text.is_empty())
                    .map(Atom::Plain),
            );
        }
    }
    let mut groups = vec![Group::default(); atoms.len()];
    let mut open = Vec::new();
    for (at, atom) in atoms.iter().enumerate() {
        match (atom, open.last().copied()) {
            (Atom::Plain("{"), _) => open.push(at),
            (Atom::Plain(","), Some(start)) => groups[start].ends.push(at),
            (Atom::Plain("}"), Some(start)) => {
                groups[start].ends.push(at);
                groups[start].is_closed = true;
                open.pop();
            }
            _ => {}
        }
    }
    Braces {
        atoms: &atoms,
        groups: &groups,
        fuel,
    }
    .expand(0..atoms.len(), 0)
}

struct Braces<'a> {
    atoms: &'a [Atom<'a>],
    groups: &'a [Group],
    fuel: &'a Fuel,
}

impl Braces<'_> {
    fn expand(&self, mut span: Range<usize>, nesting: usize) -> Option<Vec<Word>> {
        if nesting > limits::NESTING {
            return None;
        }
        let mut words = vec![Word::default()];
        while let Some(at) = span.next() {
            let group = &self.groups[at];
            let mut choices = Vec::new();
            if group.is_closed && group.ends.len() > 1 {
                for &end in &group.ends {
                    choices.extend(self.expand(span.start..end, nesting + 1)?);
                    span.start = end + 1;
                }
            } else if group.is_closed
                && let [Atom::Plain(text)] = self.atoms[at + 1..group.ends[0]]
                && let Some(items) = range(text)
            {
                choices.extend(items.into_iter().map(|item| Word(vec![Part::Plain(item)])));
                span.start = group.ends[0] + 1;
            } else {
                choices.push(Word(vec![match self.atoms[at] {
                    Atom::Plain(text) => Part::Plain(text.to_owned()),
                    Atom::Other(part) => part.clone(),
                }]));
            }
            words = self.product(words, &choices)?;
        }
        Some(words)
    }

    /// Each of `starts` followed by each of `ends`.
    fn product(&self, starts: Vec<Word>, ends: &[Word]) -> Option<Vec<Word>> {
        let (last, others) = ends.split_last()?;
        let mut words = Vec::new();
        for mut start in starts {
            for end in others {
                let mut word = Word::default();
                self.append(&mut word, &start)?;
                self.append(&mut word, end)?;
                words.push(word);
            }
            self.append(&mut start, last)?;
            words.push(start);
        }
        Some(words)
    }

    fn append(&self, word: &mut Word, end: &Word) -> Option<()> {
        let mut cost = Fuel::ITEM;
        for part in &end.0 {
            match part {
                Part::Plain(text) | Part::Quoted(text) => {
                    cost += text.len();
                    word.push_text(text, matches!(part, Part::Quoted(_)));
                }
                Part::Expansion(_) => word.0.push(part.clone()),
            }
        }
        self.fuel
            .spend(cost + end.0.len() * Fuel::ITEM)
            .then_some(())
    }
}

/// The items of `1..5`, `a..e` or `0..10..2`.
fn range(text: &str) -> Option<Vec<String>> {
    let mut bounds = text.splitn(3, "..");
    let (first, last) = (bounds.next()?, bounds.next()?);
    let step = bounds
        .next()
        .map_or(Ok(1), str::parse::<i64>)
        .ok()?
        .unsigned_abs()
        .max(1);
    let letter = |text: &str| match text.as_bytes() {
        [letter] if letter.is_ascii_alphabetic() => Some(i64::from(*letter)),
        _ => None,
    };
    let letters = letter(first).zip(letter(last));
    let (from, to) = letters.or_else(|| first.parse().ok().zip(last.parse().ok()))?;
    let steps = from.abs_diff(to) / step;
    if steps >= limits::RANGE {
        return Some(vec!["[0-9]*".to_owned()]);
    }
    let is_padded = |bound: &str| matches!(bound.trim_start_matches('-').as_bytes(), [b'0', _, ..]);
    let width = if is_padded(first) || is_padded(last) {
        first.len().max(last.len()).min(64)
    } else {
        0
    };
    let direction = if to < from { -1 } else { 1 };
    let numbers = (0..=steps).map(|taken| i128::from(from) + direction * i128::from(taken * step));
    let show = |number: i128| match letters {
        Some(_) => char::from(number as u8).to_string(),
        None => format!("{number:0width$}"),
    };
    Some(numbers.map(show).collect())
}
