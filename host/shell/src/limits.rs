//! The bounds that keep an analysis small and quick, whatever the text. All lie above real use.

use std::cell::Cell;

/// How deep groups, substitutions and expansions may nest in one text. It bounds the parser's stack.
pub(crate) const NESTING: usize = 32;

/// How deep the walk may go through nesting, functions, wrappers and code in strings together.
pub(crate) const DEPTH: usize = 128;

/// How many possible values of one variable are kept.
pub(crate) const VALUES: usize = 64;

/// How many possible outputs of one substitution or pipe are told apart.
pub(crate) const OUTPUTS: usize = 8;

/// From how many combinations on, the open-ended choices of one command are made in step.
pub(crate) const COMBINATIONS: usize = 8;

/// The longest range, such as `{1..64}`, that is written out. A longer one becomes a glob.
pub(crate) const RANGE: u64 = 64;

/// How much of the text is quoted in a `source`, in bytes.
const EXCERPT: usize = 200;

/// The start of `text`, short enough to quote.
pub(crate) fn excerpt(text: &str) -> String {
    if text.len() <= EXCERPT {
        return text.to_owned();
    }
    format!("{}…", &text[..text.floor_char_boundary(EXCERPT)])
}

/// The work that an analysis may still do, counted roughly in bytes made or looked at.
///
/// Everything that can repeat or multiply pays here, so time and memory follow the text's length.
#[derive(Debug, Default)]
pub(crate) struct Fuel(Cell<usize>);

impl Fuel {
    /// What a word, a step or a variable costs besides its bytes.
    pub const ITEM: usize = 16;

    pub fn for_text(text: &str) -> Self {
        Self(Cell::new(
            text.len().saturating_mul(128).saturating_add(4 << 20),
        ))
    }

    /// Pays `amount`, and tells whether any is left.
    pub fn spend(&self, amount: usize) -> bool {
        self.0.set(self.0.get().saturating_sub(amount));
        !self.is_spent()
    }

    pub fn is_spent(&self) -> bool {
        self.0.get() == 0
    }
}
