//! Matches words against the lists in the tables.

/// Whether `name` fits `pattern`, in which `*` is any text, slashes included, and `?` any byte.
pub fn fits(pattern: &str, name: &str) -> bool {
    let (mut pattern, mut name) = (pattern.as_bytes(), name.as_bytes());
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
    patterns
        .split([' ', '|'])
        .any(|pattern| !pattern.is_empty() && fits(pattern, name))
}

/// The last part of a path.
pub fn base_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}
