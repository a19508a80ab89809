//! Paths as the shell sees them: text with `/` between its parts, whatever the platform.

use crate::{Word, WordKind};

/// Where `word` leads from `cwd`. A word that starts with an unknown part may lead anywhere.
pub(crate) fn resolve(cwd: &Word, word: &Word) -> Word {
    let starts_unknown =
        word.kind == WordKind::Unknown && word.text.starts_with(['$', '`', '<', '>']);
    let mut path = word.clone();
    if !is_absolute(&word.text) && !starts_unknown {
        path.text = format!("{}/{}", cwd.text, word.text);
        path.kind = path.kind.max(cwd.kind);
        path.fed_by.extend(&cwd.fed_by);
    }
    if path.kind != WordKind::Unknown {
        path.text = normalise(&path.text);
    }
    path
}

fn is_absolute(path: &str) -> bool {
    path.starts_with('/') || drive(path).is_some()
}

/// The `C:` of a Windows path, which Git Bash accepts too.
fn drive(path: &str) -> Option<&str> {
    matches!(path.as_bytes(), [letter, b':', b'/' | b'\\', ..] if letter.is_ascii_alphabetic())
        .then(|| &path[..2])
}

fn normalise(path: &str) -> String {
    let root = drive(path).unwrap_or_default();
    let mut normal = String::with_capacity(path.len());
    normal.push_str(root);
    for part in path[root.len()..].split(|c| c == '/' || (c == '\\' && !root.is_empty())) {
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
