//! The patterns of `${name%pattern}` and its kin, matched against known text.

use crate::holes::{BRACKET, QUESTION, STAR, is_hole};

enum Item {
    Any,
    /// One character: whether it must lie inside these ranges or outside them.
    One(bool, Vec<(char, char)>),
}

pub(crate) struct Pattern(Vec<Item>);

impl Pattern {
    /// `None` if the pattern has unknown parts, named classes or extended globs.
    pub fn new(text: &str) -> Option<Self> {
        let mut items = Vec::new();
        let mut chars = text.chars();
        while let Some(c) = chars.next() {
            items.push(match c {
                STAR => Item::Any,
                QUESTION => Item::One(false, Vec::new()),
                BRACKET => {
                    let (class, rest) = chars.as_str().split_once(']')?;
                    chars = rest.chars();
                    class_of(class)?
                }
                _ if is_hole(c) => return None,
                _ => Item::One(true, vec![(c, c)]),
            });
        }
        Some(Self(items))
    }

    /// The lengths, in rising order, of the starts of `text` that match.
    pub fn prefixes(&self, text: &str) -> Vec<usize> {
        lengths(&self.0.iter().collect::<Vec<_>>(), text.chars())
    }

    /// The lengths, in rising order, of the ends of `text` that match.
    pub fn suffixes(&self, text: &str) -> Vec<usize> {
        lengths(&self.0.iter().rev().collect::<Vec<_>>(), text.chars().rev())
    }
}

fn class_of(class: &str) -> Option<Item> {
    let members = class.strip_prefix(['!', '^']);
    let chars: Vec<char> = members.unwrap_or(class).chars().collect();
    if chars.is_empty() || chars.iter().any(|&c| is_hole(c)) {
        return None;
    }
    let mut ranges = Vec::new();
    let mut rest = chars.as_slice();
    while let [low, '-', high, after @ ..] | [low @ high, after @ ..] = rest {
        ranges.push((*low, *high));
        rest = after;
    }
    Some(Item::One(members.is_none(), ranges))
}

/// Follows every way of matching at once, so the cost is the product of the two lengths at most.
fn lengths(items: &[&Item], mut text: impl Iterator<Item = char>) -> Vec<usize> {
    let mut reached = vec![false; items.len() + 1];
    reached[0] = true;
    let (mut lengths, mut length) = (Vec::new(), 0);
    loop {
        for (at, item) in items.iter().enumerate() {
            reached[at + 1] |= reached[at] && matches!(item, Item::Any);
        }
        if reached[items.len()] {
            lengths.push(length);
        }
        let Some(c) = text.next().filter(|_| reached.contains(&true)) else {
            return lengths;
        };
        length += c.len_utf8();
        reached[items.len()] = false;
        for (at, item) in items.iter().enumerate().rev() {
            if let Item::One(inside, ranges) = item {
                let fits = ranges.iter().any(|&(low, high)| (low..=high).contains(&c)) == *inside;
                reached[at + 1] |= std::mem::take(&mut reached[at]) && fits;
            }
        }
    }
}
