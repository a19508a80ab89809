//! Matches words against the lists in the tables.

/// Whether `name` fits `pattern`, in which `*` is any text, slashes included, and `?` any byte.
pub fn fits(pattern: &str, name: &str) -> bool {
    bytes_fit(pattern.as_bytes(), name.as_bytes())
}

fn bytes_fit(mut pattern: &[u8], mut name: &[u8]) -> bool {
    let mut last_star: Option<(&[u8], &[u8])> = None;
    loop {
        match (pattern, name) {
            ([], []) | ([b'*'], _) => return true,
            ([b'*', rest @ ..], _) => (pattern, last_star) = (rest, Some((rest, name))),
            ([wanted, rest @ ..], [found, others @ ..]) if wanted == found || *wanted == b'?' => {
                (pattern, name) = (rest, others);
            }
            _ => match last_star {
                Some((rest, [_, others @ ..])) => {
                    (pattern, name, last_star) = (rest, others, Some((rest, others)));
                }
                _ => return false,
            },
        }
    }
}

/// Whether `name` fits one of `patterns`, which have spaces or `|` between them.
pub fn listed(patterns: &str, name: &str) -> bool {
    let (name, first) = (name.as_bytes(), name.bytes().next());
    let mut patterns = patterns
        .as_bytes()
        .split(|byte| matches!(byte, b' ' | b'|'));
    patterns.any(|pattern| {
        // Nearly every pattern fails on its first byte.
        let may_fit = |start: &u8| Some(*start) == first || matches!(start, b'*' | b'?');
        pattern.first().is_some_and(may_fit) && bytes_fit(pattern, name)
    })
}

/// The last part of a path.
pub fn base_name(path: &str) -> &str {
    let slash = path.bytes().rposition(|byte| byte == b'/');
    &path[slash.map_or(0, |slash| slash + 1)..]
}
