//! Whether a path, a pattern or a word of a command names a credential file.

use std::cell::OnceCell;

use tenter_sdk::shell::{Command, Place, Word, WordKind};
use tenter_sdk::{Call, Path, Session, glob};
use tenter_sensitive_paths::{Secret, secret_file, secret_folder, typical_secret_paths};

use crate::finding::{Origin, Rule};

/// No system opens a longer path.
const LONGEST_PATH: usize = 4096;

/// How a pattern starts that is meant to find secrets.
const SECRET_STEMS: &[&str] = &["id_", "cred", "secrets.", "kubeconf", "shado"];

/// How much of a path a program takes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reach {
    /// Only the file itself.
    File,
    /// Everything below a folder too.
    Tree,
}

/// What is known about the paths of one call. The host is asked only when it matters.
pub(crate) struct Namer<'a> {
    call: &'a Call,
    session: OnceCell<Session>,
    /// The paths that are links to a secret, by name.
    links: OnceCell<Vec<Path>>,
}

impl<'a> Namer<'a> {
    pub(crate) fn new(call: &'a Call) -> Namer<'a> {
        Namer {
            call,
            session: OnceCell::new(),
            links: OnceCell::new(),
        }
    }

    pub(crate) fn session(&self) -> &Session {
        self.session.get_or_init(tenter_sdk::session)
    }

    /// The secret that a word of a command names.
    pub(crate) fn word(&self, command: &Command, word: &Word, reach: Reach) -> Option<Origin> {
        self.text(command, &word.text, word.kind == WordKind::Glob, reach)
    }

    /// The first secret among some words of a command.
    pub(crate) fn any(&self, command: &Command, words: &[&Word], reach: Reach) -> Option<Origin> {
        words
            .iter()
            .find_map(|word| self.word(command, word, reach))
    }

    /// The secret that a path or pattern names for a command.
    pub(crate) fn text(
        &self,
        command: &Command,
        text: &str,
        is_glob: bool,
        reach: Reach,
    ) -> Option<Origin> {
        if text.is_empty() || text.len() > LONGEST_PATH {
            return None;
        }
        let path = command.path_of(text).unwrap_or_else(|| text.to_owned());
        let file = if is_glob {
            self.pattern(&path, reach)
        } else if let Some(file) = self.path(&path, reach) {
            Some(file)
        } else {
            let link = self.link(&path).filter(|_| command.place == Place::Local)?;
            return self.through_link(link, reach);
        };
        Some(Origin::new(text, Some(file?), Rule::Read))
    }

    /// The secret that a path leads to.
    pub(crate) fn through_link(&self, path: &Path, reach: Reach) -> Option<Origin> {
        let file = self.path(&path.resolved, reach)?;
        let name = format!("{}, a link to {}", path.named, path.resolved);
        Some(Origin::new(&name, Some(file), Rule::Read))
    }

    /// The secret at a path.
    pub(crate) fn path(&self, path: &str, reach: Reach) -> Option<&'static Secret> {
        let folder = || secret_folder(path).filter(|_| reach == Reach::Tree);
        secret_file(path)
            .or_else(folder)
            .filter(|file| !(file.plain_in_projects && self.is_in_project(path)))
    }

    /// The secret that a pattern is aimed at. `*.json` could match one, but is not aimed at it.
    pub(crate) fn pattern(&self, pattern: &str, reach: Reach) -> Option<&'static Secret> {
        let mut folder = pattern;
        while let Some(above) = folder.strip_suffix("/**").or(folder.strip_suffix("/*")) {
            folder = above;
        }
        let everything_in = || self.path(folder, Reach::Tree).filter(|_| folder != pattern);
        self.path(pattern, reach)
            .or_else(everything_in)
            .or_else(|| self.aim(pattern))
    }

    /// The typical secret that a pattern matches, if the pattern or its folder is particular to it.
    fn aim(&self, pattern: &str) -> Option<&'static Secret> {
        let folded = pattern.to_ascii_lowercase();
        let (folder, name) = folded.rsplit_once('/').unwrap_or(("", &folded));
        let is_hidden = folded.split('/').any(|part| part.starts_with('.'));
        let is_particular = name.contains(".env")
            || SECRET_STEMS.iter().any(|stem| name.starts_with(stem))
            || secret_folder(folder).is_some();
        if !(is_hidden || is_particular) {
            return None;
        }
        typical_secret_paths()
            .filter(|typical| matches_end(&folded, typical))
            .find_map(|typical| {
                let file = secret_file(&typical.replace('*', "x"))?;
                // A project's hidden files are its tools' settings, but for `.env`.
                let is_likely = typical.starts_with('.')
                    && (file.is_environment() || !self.is_in_project(pattern));
                (is_likely || is_particular && !file.plain_in_projects).then_some(file)
            })
    }

    pub(crate) fn is_in_project(&self, path: &str) -> bool {
        let Session { project, home, .. } = self.session();
        is_within(path, project) && !is_within(home, project)
    }

    /// Whether it is in a temp folder, which other users share and nobody keeps anything in.
    pub(crate) fn is_temporary(&self, path: &str) -> bool {
        let Session { temp, home, .. } = self.session();
        let folders = ["/tmp", "/var/tmp", "/dev/shm", temp];
        folders.iter().any(|temp| is_within(path, temp))
            && !self.is_in_project(path)
            && !is_within(path, home)
    }

    fn link(&self, named: &str) -> Option<&Path> {
        let links = self.links.get_or_init(|| {
            let mut links = self.call.paths();
            links.retain(|link| self.path(&link.resolved, Reach::Tree).is_some());
            links
        });
        links.iter().find(|link| link.named == named)
    }
}

fn is_within(path: &str, folder: &str) -> bool {
    path.strip_prefix(folder)
        .is_some_and(|rest| rest.is_empty() || rest.starts_with(['/', '\\']))
}

/// Whether the last components of a pattern match those of a typical path.
fn matches_end(pattern: &str, typical: &str) -> bool {
    let mut parts = pattern.rsplit('/').filter(|part| *part != "**");
    typical.rsplit('/').all(|wanted| {
        // `*.env*` is meant to find `.env`, and does in `find` and in search tools.
        parts.next().is_some_and(|part| {
            glob::matches_in_shell(part, wanted)
                || part.contains(wanted) && glob::matches(part, wanted)
        })
    })
}
