//! Turns nearly every path away before it is folded or compared with a table. A search asks about
//! each file that it walks.

/// How many letters at one end of a name are looked at.
const LETTERS: usize = 3;
const WORDS: usize = 64;

/// The ends of some patterns' last components, as a Bloom filter that is filled at compile time.
pub(crate) struct Sieve {
    starts: [u64; WORDS],
    ends: [u64; WORDS],
}

impl Sieve {
    pub(crate) const EMPTY: Sieve = Sieve {
        starts: [0; WORDS],
        ends: [0; WORDS],
    };

    /// Lets through whatever fits these patterns. A component needs three letters at one end.
    pub(crate) const fn add(&mut self, mut patterns: &[&str]) {
        while let [pattern, rest @ ..] = patterns {
            let name = last_name(pattern.as_bytes());
            let (words, letters) = match (name.first_chunk(), name.last_chunk()) {
                (Some(start), _) if is_plain(start) => (&mut self.starts, start),
                (_, Some(end)) if is_plain(end) => (&mut self.ends, end),
                _ => panic!("a pattern has no three letters at either end"),
            };
            let (word, bit) = place(letters);
            words[word] |= bit;
            patterns = rest;
        }
    }

    /// False if the last component of `path` fits none of the patterns.
    pub(crate) fn passes_name(&self, path: &str) -> bool {
        self.passes(last_name(path.as_bytes()))
    }

    /// False if no component of `path` fits any of the patterns.
    pub(crate) fn passes_any_part(&self, path: &str) -> bool {
        let mut parts = path.as_bytes().split(|byte| is_separator(*byte));
        parts.any(|part| self.passes(part))
    }

    fn passes(&self, name: &[u8]) -> bool {
        let has = |words: &[u64; WORDS], letters: Option<&[u8; LETTERS]>| {
            letters
                .map(place)
                .is_some_and(|(word, bit)| words[word] & bit != 0)
        };
        has(&self.starts, name.first_chunk()) || has(&self.ends, name.last_chunk())
    }
}

const fn is_separator(byte: u8) -> bool {
    matches!(byte, b'/' | b'\\')
}

const fn is_plain(letters: &[u8; LETTERS]) -> bool {
    !matches!(letters, [b'*', ..] | [_, b'*', _] | [.., b'*'])
}

const fn last_name(path: &[u8]) -> &[u8] {
    let mut start = path.len();
    while start > 0 && !is_separator(path[start - 1]) {
        start -= 1;
    }
    path.split_at(start).1
}

/// The word and the bit that stand for some letters, in either case.
const fn place([a, b, c]: &[u8; LETTERS]) -> (usize, u64) {
    let letters = u32::from_le_bytes([*a, *b, *c, 0]) | 0x20_2020;
    let hash = letters.wrapping_mul(0x9e37_79b1) >> 20;
    (hash as usize / 64, 1 << (hash % 64))
}
