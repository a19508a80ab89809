//! An entry of `read` or `write`: a file, a folder or a glob.

use std::path::{Path, PathBuf};

use crate::{paths, wildcard};

/// `*` matches within one name, and `**` any number of folders. What is inside a match is covered.
#[derive(Clone, Debug)]
pub(crate) struct PathPattern {
    /// The part before the first wildcard.
    pub(crate) base: PathBuf,
    rest: Vec<String>,
}

/// How a path stands to a pattern, from farthest to nearest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Reach {
    Outside,
    /// If it is a folder, something in it could match.
    OnTheWay,
    /// It is in a folder that matches.
    Inside,
    Match,
}

impl PathPattern {
    pub(crate) fn check(entry: &str) -> Result<(), &'static str> {
        let (_, rest) = split(entry);
        if entry.is_empty() {
            Err("name a folder, such as {project}/data")
        } else if entry
            .strip_prefix("{project}")
            .unwrap_or(entry)
            .contains(['{', '$'])
        {
            Err(
                "only `{project}` and `~` are expanded, at the start; give each alternative an entry of its own",
            )
        } else if rest
            .iter()
            .any(|name| name == ".." || (name != "**" && name.contains("**")))
        {
            Err("`**` must be a whole name, and `..` cannot follow a wildcard")
        } else {
            Ok(())
        }
    }

    pub(crate) fn new(entry: &str, project: &Path, home: &Path) -> PathPattern {
        // Split first: a `*` in the project's own path is no wildcard.
        let (base, rest) = split(entry);
        PathPattern {
            base: paths::expand(&base.to_string_lossy(), project, home),
            rest,
        }
    }

    pub(crate) fn reach(&self, path: &Path) -> Reach {
        let Ok(relative) = path.strip_prefix(&self.base) else {
            return if self.base.starts_with(path) {
                Reach::OnTheWay
            } else {
                Reach::Outside
            };
        };
        // How many of the pattern's names can have been used up by now.
        let end = self.rest.len();
        let mut live = vec![false; end + 1];
        live[0] = true;
        self.skip_empty_runs(&mut live);
        let mut inside = false;
        for name in relative {
            inside |= live[end];
            let mut next = vec![false; end + 1];
            for (at, pattern) in self.rest.iter().enumerate().filter(|(at, _)| live[*at]) {
                if pattern == "**" {
                    next[at] = true;
                } else if wildcard::fits(pattern, &name.to_string_lossy()) {
                    next[at + 1] = true;
                }
            }
            live = next;
            self.skip_empty_runs(&mut live);
        }
        match (live[end], inside) {
            (true, _) => Reach::Match,
            (_, true) => Reach::Inside,
            _ if live.contains(&true) => Reach::OnTheWay,
            _ => Reach::Outside,
        }
    }

    /// Whether some file could be covered by both, as far as their spelling tells.
    pub(crate) fn overlaps(&self, other: &PathPattern) -> bool {
        self.reach(&other.spelling()) > Reach::Outside
            || other.reach(&self.spelling()) > Reach::Outside
    }

    /// The pattern as a path, wildcards and all.
    pub(crate) fn spelling(&self) -> PathBuf {
        self.rest
            .iter()
            .fold(self.base.clone(), |path, name| path.join(name))
    }

    fn skip_empty_runs(&self, live: &mut [bool]) {
        for (at, pattern) in self.rest.iter().enumerate() {
            live[at + 1] |= live[at] && pattern == "**";
        }
    }
}

fn split(entry: &str) -> (PathBuf, Vec<String>) {
    let names = || {
        Path::new(entry)
            .iter()
            .map(|name| name.to_string_lossy().into_owned())
    };
    let is_literal = |name: &String| !name.contains('*');
    (
        names().take_while(is_literal).collect(),
        names().skip_while(is_literal).collect(),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_covers_its_matches_and_what_is_in_them() {
        for (entry, path, reach) in [
            ("data", "/p*/data", Reach::Match),
            ("{project}/data", "/p*/data/a/b", Reach::Inside),
            ("{project}/data", "/p*/database", Reach::Outside),
            ("{project}/data", "/px/data", Reach::Outside),
            ("~/notes/", "/", Reach::OnTheWay),
            ("*.md", "/p*/a.md", Reach::Match),
            ("*.md", "/p*/docs/a.md", Reach::Outside),
            ("**/*.md", "/p*/a.md", Reach::Match),
            ("**/*.md", "/p*/docs/deep/a.md", Reach::Match),
            ("**/*.md", "/p*/docs/a.rs", Reach::OnTheWay),
            ("apps/*/[id]", "/p*/apps/web/[id]/page.tsx", Reach::Inside),
            ("apps/*/[id]", "/p*/apps/web/i", Reach::Outside),
        ] {
            let pattern = PathPattern::new(entry, Path::new("/p*"), Path::new("/h"));
            assert_eq!(pattern.reach(Path::new(path)), reach, "{entry} for {path}");
        }
    }
}
