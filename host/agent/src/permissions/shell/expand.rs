//! Expands globs as the shell will, since `cat .e*` and `cat *` are judged by what they open.

use std::path::Path;

use globset::GlobBuilder;
use tenter_shell::{Word, WordKind};

/// The most directory entries that are looked at for one call. Past it, a glob counts as unknown.
const MAX_ENTRIES: usize = 20_000;

#[derive(Default)]
pub(super) struct Expander {
    entries: usize,
}

impl Expander {
    /// The arguments that `word` becomes, if that can be told.
    pub fn expand(&mut self, word: &Word, cwd: Option<&Path>) -> Option<Vec<String>> {
        match word.kind {
            WordKind::Literal => Some(vec![word.text.clone()]),
            WordKind::Glob if word.fed_by.is_empty() => self.glob(&word.text, cwd?),
            WordKind::Glob | WordKind::Unknown => None,
        }
    }

    fn glob(&mut self, pattern: &str, cwd: &Path) -> Option<Vec<String>> {
        // The shell reads these otherwise than globset does; `.*` may even match `..`.
        if pattern.contains(['{', '\\', '(']) || pattern.contains("[:") {
            return None;
        }
        let mut paths = vec![String::new()];
        for part in pattern.split_inclusive('/') {
            if !part.contains(['*', '?', '[']) {
                paths.iter_mut().for_each(|path| path.push_str(part));
                continue;
            }
            let (name, slash) = part.split_at(part.trim_end_matches('/').len());
            let glob = GlobBuilder::new(name).build().ok()?.compile_matcher();
            let mut matches = Vec::new();
            for folder in &paths {
                let entries = cwd.join(folder).read_dir().into_iter().flatten().flatten();
                for entry in entries.map(|entry| entry.file_name()).chain(["..".into()]) {
                    self.entries += 1;
                    let entry = entry.to_str().filter(|_| self.entries <= MAX_ENTRIES)?;
                    // To globset `?` is a byte, and to the shell a character.
                    let may_match =
                        glob.is_match(entry) || (!entry.is_ascii() && name.contains(['?', '[']));
                    if may_match && (name.starts_with('.') || !entry.starts_with('.')) {
                        matches.push(format!("{folder}{entry}{slash}"));
                    }
                }
            }
            paths = matches;
        }
        if paths.is_empty() {
            paths.push(pattern.to_owned());
        }
        paths.sort();
        Some(paths)
    }
}
