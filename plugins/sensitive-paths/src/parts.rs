//! Compares paths with the patterns of this crate's tables.
//!
//! A pattern gives the last components of a path, or all of them if it starts with `/`. Each
//! component may hold one `*`.

/// `path` in lower case, with `/` between its components and none at its end.
pub fn fold(path: &str) -> String {
    let mut path = trim(path).replace('\\', "/");
    path.make_ascii_lowercase();
    path
}

/// `path` with no separator at its end.
pub(crate) fn trim(path: &str) -> &str {
    path.trim_end_matches(['/', '\\'])
}

/// The last component of a folded path.
pub(crate) fn name(path: &str) -> &str {
    let start = path.bytes().rposition(|byte| byte == b'/');
    &path[start.map_or(0, |slash| slash + 1)..]
}

/// Whether a folded path fits a pattern.
pub(crate) fn fits(path: &str, pattern: &str) -> bool {
    // Nearly every comparison ends here.
    if !pattern.ends_with('*') && path.as_bytes().last() != pattern.as_bytes().last() {
        return false;
    }
    let is_slash = |byte: &u8| *byte == b'/';
    let mut parts = path.as_bytes().rsplit(is_slash);
    let mut wanted = pattern.as_bytes().rsplit(is_slash);
    wanted.all(|wanted| parts.next().is_some_and(|part| part_fits(part, wanted)))
}

/// Whether a folded path fits any of the patterns.
pub(crate) fn fits_any(path: &str, patterns: &[&str]) -> bool {
    patterns.iter().any(|pattern| fits(path, pattern))
}

/// The folders above a folded path, nearest first.
pub(crate) fn folders(path: &str) -> impl Iterator<Item = &str> {
    path.rmatch_indices('/').map(|(slash, _)| &path[..slash])
}

fn part_fits(part: &[u8], wanted: &[u8]) -> bool {
    match wanted.iter().position(|byte| *byte == b'*') {
        Some(star) => part
            .strip_prefix(&wanted[..star])
            .is_some_and(|rest| rest.ends_with(&wanted[star + 1..])),
        None => part == wanted,
    }
}
