//! Paths as the shell sees them: text with `/` between its parts, whatever the platform.

pub(crate) fn is_absolute(path: &str) -> bool {
    path.starts_with('/') || drive(path).is_some()
}

/// The `C:` of a Windows path, which Git Bash accepts too.
fn drive(path: &str) -> Option<&str> {
    matches!(path.as_bytes(), [letter, b':', b'/' | b'\\', ..] if letter.is_ascii_alphabetic())
        .then(|| &path[..2])
}

/// Where `path` leads from the absolute folder `cwd`, without `.`, `..` or doubled slashes.
pub(crate) fn resolve(cwd: &str, path: &str) -> String {
    let (start, rest) = if is_absolute(path) {
        (path, "")
    } else {
        (cwd, path)
    };
    let root = drive(start).unwrap_or_default();
    let is_separator = |c| c == '/' || (c == '\\' && !root.is_empty());
    let mut normal = String::with_capacity(start.len() + rest.len() + 1);
    normal.push_str(root);
    for part in start[root.len()..]
        .split(is_separator)
        .chain(rest.split(is_separator))
    {
        match part {
            "" | "." => {}
            ".." => normal.truncate(normal.rfind('/').unwrap_or(root.len())),
            _ => {
                normal.push('/');
                normal.push_str(part);
            }
        }
    }
    if normal.len() == root.len() {
        normal.push('/');
    }
    normal
}

/// What `basename` prints.
pub(crate) fn base_name(path: &str) -> &str {
    match path.trim_end_matches('/') {
        "" => &path[..path.len().min(1)],
        trimmed => trimmed.rsplit('/').next().unwrap_or(trimmed),
    }
}

/// What `dirname` prints.
pub(crate) fn dir_name(path: &str) -> &str {
    let parent = path
        .trim_end_matches('/')
        .rsplit_once('/')
        .unwrap_or_default()
        .0;
    match parent.trim_end_matches('/') {
        "" if path.starts_with('/') => "/",
        "" => ".",
        parent => parent,
    }
}

/// Whether `path` is `folder` or lies inside it. Both are normalised.
pub(crate) fn is_within(path: &str, folder: &str) -> bool {
    path.strip_prefix(folder.trim_end_matches('/'))
        .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}
