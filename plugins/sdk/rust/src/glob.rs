//! Patterns of file names, with `*`, `?`, `**`, `[...]` and `{a,b}`.

use crate::Session;

/// Whether all of `path` fits `pattern`. Only `**` crosses a `/`.
pub fn matches(pattern: &str, path: &str) -> bool {
    fast_glob::glob_match(pattern, path)
}

/// As [`matches`] for one component, as a shell does it: no wildcard stands for a leading dot.
pub fn matches_in_shell(pattern: &str, name: &str) -> bool {
    (pattern.starts_with(['.', '{']) || !name.starts_with('.'))
        && !pattern.starts_with('!')
        && matches(pattern, name)
}

/// Says what is wrong with a pattern, which would otherwise match nothing.
pub fn check(pattern: &str) -> crate::Result<()> {
    fast_glob::validate(pattern).map_err(|error| format!("the pattern {pattern:?}: {error}").into())
}

/// Whether an absolute `path` is, or is inside, what an operator's pattern names.
///
/// As in `.gitignore`, a pattern with no `/` but at its end fits a name at any depth. Any other is
/// relative to the project, unless it starts with `/` or `~/`.
pub fn covers(pattern: &str, path: &str, session: &Session) -> bool {
    let (pattern, path) = (pattern.trim_end_matches('/'), path.replace('\\', "/"));
    let below = |root: &str| {
        path.strip_prefix(root.replace('\\', "/").trim_end_matches('/'))?
            .strip_prefix('/')
    };
    let (pattern, rest) = match pattern.strip_prefix("~/") {
        Some(pattern) => (pattern.to_owned(), below(&session.home)),
        None if pattern.starts_with('/') => (pattern.to_owned(), Some(path.as_str())),
        None if pattern.contains('/') => (
            pattern.trim_start_matches("./").to_owned(),
            below(&session.project),
        ),
        None => (format!("**/{pattern}"), below(&session.project)),
    };
    rest.is_some_and(|rest| matches(&pattern, rest) || matches(&(pattern + "/**"), rest))
}

/// Where one path lies with respect to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Position {
    /// It is the other, or is inside it.
    Within,
    /// It is a folder that holds the other.
    Above,
    /// Neither.
    Apart,
}

/// Where `path` lies with respect to `other`. Both are absolute. If `path` is a shell's pattern, it
/// lies wherever it could lead, short of a `**`.
pub fn position(path: &str, is_pattern: bool, other: &str) -> Position {
    let mut parts = path.trim_end_matches('/').split('/');
    for wanted in other.split('/') {
        let Some(part) = parts.next() else {
            return Position::Above;
        };
        if !(part == wanted || is_pattern && part != "**" && matches_in_shell(part, wanted)) {
            return Position::Apart;
        }
    }
    Position::Within
}
