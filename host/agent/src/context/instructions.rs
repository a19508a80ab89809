//! `CLAUDE.md` and its kin: which load at the start, which on first touch, and their imports.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use globset::{GlobBuilder, GlobSet};
use serde::Deserialize;
use tenter_policy::{is_secret_file, paths};

use super::{front_matter, markdown_files};
use crate::list::List;
use crate::permissions::Permissions;
use crate::settings::{Places, Source, places};

const MAX_IMPORT_DEPTH: usize = 5;

/// The instruction files that one agent has been given.
#[derive(Clone)]
pub(crate) struct Instructions {
    places: Places,
    /// Files, by real path, and folders that have been looked in.
    seen: HashSet<PathBuf>,
    /// Rules that wait for a file that their `paths` match.
    waiting: Vec<(GlobSet, String)>,
    /// Files that could not be used, for the person.
    pub(super) problems: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct RuleKeys {
    #[serde(deserialize_with = "List::items")]
    paths: Vec<String>,
}

/// Where the files of one origin, and all that they import, must lie. The user's may be anywhere.
#[derive(Clone, Copy)]
struct Bounds<'a> {
    folder: Option<&'a Path>,
    permissions: &'a Permissions,
}

impl Instructions {
    /// Also gives the notes that a conversation opens with.
    pub(super) fn load(places: &Places, permissions: &Permissions) -> (Self, Vec<String>) {
        let mut this = Self {
            places: places.clone(),
            seen: HashSet::new(),
            waiting: Vec::new(),
            problems: Vec::new(),
        };
        let mut notes = Vec::new();
        if places.uses(Source::User) {
            let bounds = Bounds {
                folder: None,
                permissions,
            };
            this.add(&places.config.join("CLAUDE.md"), bounds, 0, &mut notes);
            this.add_rules(&places.config.join("rules"), bounds, &mut notes);
        }
        let ancestors: Vec<&Path> = places.cwd.ancestors().collect();
        for folder in ancestors.into_iter().rev() {
            this.add_folder(folder, permissions, &mut notes);
        }
        (this, notes)
    }

    /// The notes that are due now that the agent has read or written the real path `path`.
    pub fn touched(&mut self, path: &Path, permissions: &Permissions) -> Vec<String> {
        let mut notes = Vec::new();
        let Ok(below) = path.strip_prefix(&self.places.project).map(Path::to_owned) else {
            return notes;
        };
        let mut folder = self.places.project.clone();
        for name in below.parent().into_iter().flatten() {
            folder.push(name);
            self.add_folder(&folder, permissions, &mut notes);
        }
        let due = self
            .waiting
            .extract_if(.., |(paths, _)| paths.is_match(&below));
        notes.extend(due.map(|(_, note)| note));
        notes
    }

    fn add_folder(&mut self, folder: &Path, permissions: &Permissions, notes: &mut Vec<String>) {
        if !self.seen.insert(folder.to_owned()) {
            return;
        }
        let project = self.places.project.clone();
        let outermost = if folder.starts_with(&project) {
            &project
        } else {
            folder
        };
        let bounds = Bounds {
            folder: Some(outermost),
            permissions,
        };
        let config = folder.join(".claude");
        if self.places.uses(Source::Project) {
            let mut found = self.add(&folder.join("CLAUDE.md"), bounds, 0, notes);
            if config != self.places.config {
                found |= self.add(&config.join("CLAUDE.md"), bounds, 0, notes);
                self.add_rules(&config.join("rules"), bounds, notes);
            }
            if !found {
                self.add(&folder.join("AGENTS.md"), bounds, 0, notes);
            }
        }
        if self.places.uses(Source::Local) {
            self.add(&folder.join("CLAUDE.local.md"), bounds, 0, notes);
        }
    }

    fn add_rules(&mut self, folder: &Path, bounds: Bounds, notes: &mut Vec<String>) {
        for path in markdown_files(folder) {
            let Some(text) = self.read(&path, bounds) else {
                continue;
            };
            match parse_rule(&text) {
                Ok((paths, body)) if paths.is_empty() => {
                    self.add_text(&path, body, bounds, 0, notes)
                }
                Ok((paths, body)) => {
                    let mut later = Vec::new();
                    self.add_text(&path, body, bounds, 0, &mut later);
                    self.waiting
                        .extend(later.into_iter().map(|note| (paths.clone(), note)));
                }
                Err(problem) => self
                    .problems
                    .push(format!("{} is left out: {problem}", path.display())),
            }
        }
    }

    /// Says whether there is such a file.
    fn add(&mut self, path: &Path, bounds: Bounds, depth: usize, notes: &mut Vec<String>) -> bool {
        if let Some(text) = self.read(path, bounds) {
            self.add_text(path, &text, bounds, depth, notes);
        }
        path.is_file()
    }

    fn add_text(
        &mut self,
        path: &Path,
        text: &str,
        bounds: Bounds,
        depth: usize,
        notes: &mut Vec<String>,
    ) {
        let (text, imports) = scan(text);
        if !text.is_empty() {
            notes.push(format!("Instructions from {}:\n\n{text}", path.display()));
        }
        for import in imports.iter().filter(|_| depth < MAX_IMPORT_DEPTH) {
            let path = paths::join(
                import,
                path.parent().unwrap_or(path),
                &self.places.folders.home,
            );
            self.add(&paths::normalise(&path), bounds, depth + 1, notes);
        }
    }

    /// No hook sees these files, so neither a link nor an import may bring in a private one.
    fn read(&mut self, path: &Path, bounds: Bounds) -> Option<String> {
        let real = path.canonicalize().ok().filter(|real| real.is_file())?;
        if !self.seen.insert(real.clone()) {
            return None;
        }
        let problem = if bounds
            .folder
            .is_some_and(|folder| !real.starts_with(folder))
        {
            "it leads outside the project".to_owned()
        } else if is_secret_file(&real) || bounds.permissions.hides(&real) {
            "it holds secrets, or a rule hides it".to_owned()
        } else {
            match places::read(&real) {
                Ok(bytes) => return bytes.as_deref().map(places::decode),
                Err(error) => error.to_string(),
            }
        };
        self.problems
            .push(format!("{} is left out: {problem}.", path.display()));
        None
    }
}

fn parse_rule(text: &str) -> Result<(GlobSet, &str), String> {
    let (keys, body) = front_matter::split(text)?;
    let paths = front_matter::typed::<RuleKeys>(keys)?.paths;
    let globs = paths.iter().map(|path| {
        let anywhere = if path.contains('/') { "" } else { "**/" };
        GlobBuilder::new(&format!("{anywhere}{path}"))
            .literal_separator(true)
            .build()
    });
    let set = globs.collect::<Result<Vec<_>, _>>().and_then(GlobSet::new);
    Ok((set.map_err(|error| error.to_string())?, body))
}

/// The text without its block comments, and each `@path` that is not in code.
fn scan(text: &str) -> (String, Vec<String>) {
    let (mut kept, mut imports) = (String::new(), Vec::new());
    let (mut in_fence, mut in_comment) = (false, false);
    for mut line in text.split_inclusive('\n') {
        if !in_comment
            && ["```", "~~~"]
                .iter()
                .any(|fence| line.trim_start().starts_with(fence))
        {
            in_fence = !in_fence;
        }
        if in_comment || (!in_fence && line.trim_start().starts_with("<!--")) {
            let after = line.split_once("-->").map(|(_, after)| after.trim_start());
            (in_comment, line) = (after.is_none(), after.unwrap_or_default());
        }
        kept.push_str(line);
        let words = line
            .split('`')
            .step_by(2)
            .flat_map(str::split_whitespace)
            .filter(|_| !in_fence);
        let paths = words.filter_map(|word| word.strip_prefix('@'));
        imports
            .extend(paths.map(|path| path.trim_end_matches(['.', ',', ';', ':', ')']).to_owned()));
    }
    (kept.trim().to_owned(), imports)
}
