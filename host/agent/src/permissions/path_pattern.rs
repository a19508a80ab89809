//! The gitignore-style patterns of `Read(...)` and `Edit(...)` rules.

use std::path::Path;

use globset::{GlobBuilder, GlobMatcher};

use super::{Behavior, Place};

/// The folders from which patterns start.
pub(crate) struct Anchors<'a> {
    /// For `x` and `./x`.
    pub project: &'a Path,
    /// For `/x`.
    pub root: &'a Path,
    /// For `~/x`.
    pub home: &'a Path,
}

/// A set of paths, each with all that is below it.
#[derive(Clone, Debug)]
pub(crate) struct PathPattern {
    /// The part before the first wildcard.
    base: Place,
    /// The rest, if there is any.
    glob: Option<GlobMatcher>,
    /// Whether it also matches outside its base, as a denied `.env` does.
    floats: bool,
    allows: bool,
}

impl PathPattern {
    /// Where a pattern could be read in two ways, an allow is narrow and the others are wide.
    pub fn new(text: &str, behavior: Behavior, from: &Anchors) -> Result<Self, globset::Error> {
        let allows = behavior == Behavior::Allow;
        let (start, rest, is_absolute) = if let Some(rest) = text.strip_prefix("//") {
            (Path::new("/"), rest, true)
        } else if text == "~" || text.starts_with("~/") {
            (from.home, &text[1..], true)
        } else if let Some(rest) = text.strip_prefix('/') {
            (from.root, rest, false)
        } else {
            (from.project, text, false)
        };
        let rest = rest.strip_suffix("/**").unwrap_or(rest);
        let parts: Vec<&str> = rest
            .split('/')
            .filter(|p| !matches!(*p, "" | "."))
            .collect();
        let is_name = parts.len() == 1 && !text.starts_with(['/', '~']) && parts[0] != "..";
        let any_depth = is_name && !(allows && text.contains('/'));

        let is_literal = |part: &&&str| !any_depth && !part.contains(['*', '?', '[', '{', '\\']);
        let (literal, wild) = parts.split_at(parts.iter().take_while(is_literal).count());
        let mut base = Place::of(&start.join(literal.join("/")));
        if allows && !is_absolute {
            // A link in the project must not carry an allow rule out of it.
            base.real.clone_from(&base.named);
        }
        let prefix = if any_depth { "**/" } else { "" };
        let glob = format!("{prefix}{}", wild.join("/"));
        Ok(Self {
            base,
            allows,
            floats: !allows && glob.starts_with("**/") && literal.is_empty() && !is_absolute,
            glob: match glob.as_str() {
                "" | "**" | "**/**" => None,
                glob => Some(compile(glob, allows)?),
            },
        })
    }

    pub fn matches(&self, path: &Path) -> bool {
        let bases = self.base.both();
        let below = bases.iter().find_map(|base| path.strip_prefix(base).ok());
        match (&self.glob, below.or(self.floats.then_some(path))) {
            (Some(glob), Some(below)) => below
                .ancestors()
                .any(|path| !path.as_os_str().is_empty() && glob.is_match(path)),
            (None, _) => below.is_some(),
            (_, None) => false,
        }
    }

    /// The real path at or below which it matches, and whether it matches elsewhere too.
    pub fn extent(&self) -> (&Path, bool) {
        (&self.base.real, self.floats)
    }

    pub fn allows(&self) -> bool {
        self.allows
    }
}

fn compile(glob: &str, allows: bool) -> Result<GlobMatcher, globset::Error> {
    let glob = GlobBuilder::new(glob)
        .literal_separator(true)
        .case_insensitive(!allows && cfg!(any(windows, target_os = "macos")))
        .build()?;
    Ok(glob.compile_matcher())
}
