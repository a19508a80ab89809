//! An event with what the host works out about it: once, and only if some plugin asks.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use tenter_policy::{Event, Moment, paths};
use tenter_shell::{Analysis, Command, Context, Input, Place, WordKind};

use crate::files::MAX_PATH_BYTES;
use crate::sandbox::SharedAnalysis;
use crate::{Folders, Options};

pub(crate) struct Subject {
    pub(crate) event: Event,
    pub(crate) options: Arc<Options>,
    analysis: OnceLock<Analysis>,
    pub(crate) shared_analysis: OnceLock<SharedAnalysis>,
    paths: OnceLock<Vec<TouchedPath>>,
}

pub(crate) struct TouchedPath {
    pub(crate) named: PathBuf,
    pub(crate) resolved: PathBuf,
}

impl Subject {
    pub(crate) fn new(event: Event, options: Arc<Options>) -> Subject {
        Subject {
            event,
            options,
            analysis: OnceLock::new(),
            shared_analysis: OnceLock::new(),
            paths: OnceLock::new(),
        }
    }

    /// No event on no machine, for the exports that run without one.
    pub(crate) fn blank() -> Subject {
        let event = Event {
            session: Arc::default(),
            moment: Moment::SessionStart(String::new()),
        };
        Subject::new(event, Arc::new(Options::new(Folders::default(), "")))
    }

    /// What the shell call would run. Empty for any other event.
    pub(crate) fn analysis(&self) -> &Analysis {
        self.analysis.get_or_init(|| {
            let meaning = self
                .event
                .call()
                .map(|call| call.meaning())
                .unwrap_or_default();
            let cwd = paths::normalise(&self.join(meaning.workdir.unwrap_or(".")));
            meaning
                .command
                .map(|command| self.analyse(command, &cwd.to_string_lossy()))
                .unwrap_or_default()
        })
    }

    pub(crate) fn analyse(&self, command: &str, cwd: &str) -> Analysis {
        let Folders { home, temp, .. } = &self.options.folders;
        tenter_shell::analyse(
            command,
            &Context {
                cwd,
                home: &home.to_string_lossy(),
                temp: &temp.to_string_lossy(),
            },
        )
    }

    /// What a read, write or search touches, and the words of a shell call that lead through links.
    pub(crate) fn paths(&self) -> &[TouchedPath] {
        self.paths.get_or_init(|| {
            let meaning = self
                .event
                .call()
                .map(|call| call.meaning())
                .unwrap_or_default();
            let named = meaning.paths.iter().map(|path| {
                let path = self.join(path);
                TouchedPath {
                    resolved: self.resolve(Path::new(""), &path),
                    named: paths::normalise(&path),
                }
            });
            named.chain(self.links_in_command()).collect()
        })
    }

    fn links_in_command(&self) -> Vec<TouchedPath> {
        let mut links = Vec::new();
        let mut seen = HashSet::new();
        let mut cwd = ("", PathBuf::new());
        for command in self
            .analysis()
            .commands
            .iter()
            .filter(|command| command.place == Place::Local)
        {
            let cwd_known = command.cwd.kind != WordKind::Unknown;
            if cwd_known && cwd.0 != command.cwd.text {
                cwd = (
                    &command.cwd.text,
                    self.resolve(Path::new(""), Path::new(&command.cwd.text)),
                );
            }
            for word in path_like_words(command)
                .map(Path::new)
                .filter(|word| cwd_known || word.is_absolute())
            {
                if seen.insert((cwd.0, word)) {
                    let named = paths::normalise(&Path::new(cwd.0).join(word));
                    let resolved = self.resolve(&cwd.1, word);
                    if named != resolved {
                        links.push(TouchedPath { named, resolved });
                    }
                }
            }
        }
        links
    }

    fn join(&self, path: &str) -> PathBuf {
        paths::join(path, &self.event.session.cwd, &self.options.folders.home)
    }

    fn resolve(&self, base: &Path, path: &Path) -> PathBuf {
        if path.as_os_str().len() > MAX_PATH_BYTES {
            return paths::normalise(&base.join(path));
        }
        paths::resolve(base, path, &*self.options.read_link)
    }
}

/// Each argument and redirection that could be a path, and the `PATH` of `--file=PATH` or `@PATH`.
fn path_like_words(command: &Command) -> impl Iterator<Item = &str> {
    let stdin = match &command.stdin {
        Input::File(file) => Some(file),
        _ => None,
    };
    let words = command
        .args()
        .iter()
        .chain(command.redirects.iter().map(|redirect| &redirect.target))
        .chain(stdin);
    words
        .filter(|word| word.kind != WordKind::Unknown)
        .flat_map(|word| {
            [
                Some(word.text.as_str()),
                word.text.rsplit_once(['=', '@']).map(|(_, path)| path),
            ]
        })
        .flatten()
        .filter(|text| !text.is_empty() && !text.starts_with('-'))
}
