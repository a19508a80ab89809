//! Lists of exact names that are quick to search and need no start-up work.

use crate::wildcard::listed;

/// Names with spaces between them.
pub struct Names {
    text: &'static str,
    /// Three bits for each name, so that a search reads the text of few lists.
    sieve: u64,
}

/// A name to search many lists for.
#[derive(Clone, Copy)]
pub struct Sought<'a> {
    name: &'a str,
    bits: u64,
}

impl Names {
    pub const fn new(text: &'static str) -> Names {
        let sieve = sieve(text.as_bytes());
        Names { text, sieve }
    }

    #[inline]
    pub fn has(&self, sought: Sought) -> bool {
        self.sieve & sought.bits == sought.bits && listed(self.text, sought.name)
    }
}

impl Sought<'_> {
    pub fn new(name: &str) -> Sought<'_> {
        let bits = sieve(name.as_bytes());
        Sought { name, bits }
    }
}

const fn sieve(names: &[u8]) -> u64 {
    let (mut bits, mut hash, mut at) = (0, 0_u32, 0);
    while at <= names.len() {
        if at == names.len() || names[at] == b' ' {
            bits |= 1 << (hash % 61) | 1 << (hash % 59) | 1 << (hash % 53);
            hash = 0;
        } else {
            hash = hash.wrapping_mul(31).wrapping_add(names[at] as u32);
        }
        at += 1;
    }
    bits
}
