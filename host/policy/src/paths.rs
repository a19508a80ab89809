//! Paths, worked out from their spelling and from what the caller says of links.

use std::path::{Component, Path, PathBuf};

/// `path` as seen from `cwd`, with `~` expanded, but `..` kept: only the disk knows where that leads.
pub fn join(path: &str, cwd: &Path, home: &Path) -> PathBuf {
    match Path::new(path).strip_prefix("~") {
        Ok(rest) => home.join(rest),
        Err(_) => cwd.join(path),
    }
}

/// `path` without `.` and `..`.
pub fn normalise(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => drop(normal.pop()),
            other => normal.push(other),
        }
    }
    normal
}

/// A path in a grant. `{project}` and `~` may start it; a relative one is in the project.
pub fn expand(path: &str, project: &Path, home: &Path) -> PathBuf {
    normalise(&match Path::new(path).strip_prefix("{project}") {
        Ok(rest) => project.join(rest),
        Err(_) => join(path, project, home),
    })
}

/// Where `path` leads from `base`, which has no links in it. `read_link` gives a link's target.
/// Unlike `canonicalize`, this also follows a link to a file that does not exist yet.
pub fn resolve(base: &Path, path: &Path, read_link: &dyn Fn(&Path) -> Option<PathBuf>) -> PathBuf {
    // Linux gives up after as many, so a longer chain opens nothing.
    let mut hops_left = 40;
    let mut resolved = base.to_owned();
    walk(&mut resolved, path, read_link, &mut hops_left);
    resolved
}

fn walk(
    at: &mut PathBuf,
    path: &Path,
    read_link: &dyn Fn(&Path) -> Option<PathBuf>,
    hops_left: &mut u32,
) {
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => drop(at.pop()),
            Component::Prefix(_) | Component::RootDir => at.push(component),
            Component::Normal(name) => {
                at.push(name);
                if *hops_left > 0
                    && let Some(target) = read_link(at)
                {
                    *hops_left -= 1;
                    at.pop();
                    walk(at, &target, read_link, hops_left);
                }
            }
        }
    }
}
