//! What the embedder decides.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use tenter_policy::Config;

use crate::{Compiler, Folders, StandIns};

/// Gives the target of the link at a path, or `None` if there is no link.
pub type ReadLink = Arc<dyn Fn(&Path) -> Option<PathBuf> + Send + Sync>;

/// How to set up a [`Host`](crate::Host). Start from [`Options::new`].
#[derive(Clone)]
pub struct Options {
    /// Where configuration, compiled code and state are kept.
    pub folders: Folders,
    /// The project's root, which is absolute. It stays fixed for the host's life.
    pub project: PathBuf,
    /// The plugins that ship with the embedder.
    pub bundle: Bundle,
    /// More folders of plugins, or single plugin files. They are trusted.
    pub plugins: Vec<PathBuf>,
    /// Whether to leave out the system's, the user's and the project's plugins and configuration.
    pub isolated: bool,
    /// If it names any plugins, all others are left out.
    pub only: Vec<String>,
    /// Configuration that applies after every file's, and is trusted.
    pub overrides: Config,
    /// The folders and the project that plugins are shown and granted, if not the real ones.
    pub pretend: Option<(Folders, PathBuf)>,
    /// Whether an agent acts on the verdicts. Each is then written to the [log](crate::log), and
    /// a person can lift a refusal with one of the [`Passes`](crate::Passes).
    pub live: bool,
    /// Whether a rejected file's last good build serves. Otherwise the file is a fault, as a test wants.
    pub keeps_last_good: bool,
    /// How long the host will live.
    pub lifetime: Lifetime,
    /// Where plugins are compiled.
    pub compiler: Compiler,
    /// How the paths in events are resolved.
    pub read_link: ReadLink,
    /// The names of the embedder's own tools, which no plugin may take.
    pub reserved_tools: Vec<String>,
    /// What plugins reach in place of the real files, hosts, programs, variables, clock and state.
    pub stand_ins: Option<Arc<dyn StandIns>>,
}

impl Options {
    /// A resident host for `project` with no bundled plugins, which compiles in its own process.
    pub fn new(folders: Folders, project: impl Into<PathBuf>) -> Options {
        Options {
            folders,
            project: project.into(),
            bundle: Bundle::default(),
            plugins: Vec::new(),
            isolated: false,
            only: Vec::new(),
            overrides: Config::default(),
            pretend: None,
            keeps_last_good: true,
            live: false,
            lifetime: Lifetime::Resident,
            compiler: Compiler::InProcess,
            read_link: Arc::new(|path| path.read_link().ok()),
            reserved_tools: Vec::new(),
            stand_ins: None,
        }
    }

    /// These options as plugins see them.
    pub(crate) fn as_seen(self: &Arc<Options>) -> Arc<Options> {
        match self.pretend.clone() {
            Some((folders, project)) => Arc::new(Options {
                folders,
                project,
                plugins: Vec::new(),
                ..Options::clone(self)
            }),
            None => self.clone(),
        }
    }

    /// The folders that hold plugins, configuration, state and compiled code, and the program that
    /// compiles.
    pub fn own_folders(&self) -> Vec<PathBuf> {
        let Folders {
            system,
            user,
            cache,
            state,
            ..
        } = &self.folders;
        let fixed = [
            system,
            user,
            cache,
            state,
            &self.project.join(Folders::PROJECT),
        ]
        .map(PathBuf::clone);
        let named = self
            .plugins
            .iter()
            .flat_map(|path| [Some(path.clone()), crate::loading::config_for(path)]);
        let program = match &self.compiler {
            Compiler::Child(program, _) if program.is_absolute() => Some(program.clone()),
            _ => None,
        };
        fixed
            .into_iter()
            .chain(named.flatten())
            .chain(program)
            .collect()
    }
}

/// How long a host will live, which decides what is worth setting up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lifetime {
    /// For an event or two: start fast.
    OneShot,
    /// For many events: keep a pool of instance slots, so that each call is fast.
    Resident,
}

/// Plugins inside the embedder's binary.
#[derive(Clone, Copy, Debug, Default)]
pub struct Bundle {
    /// The plugins, in the order in which they run.
    pub plugins: &'static [BundledPlugin],
    /// Their `tenter.toml`: their grants, and which are off until configured.
    pub config: &'static str,
}

/// One plugin of a [`Bundle`].
#[derive(Clone, Copy, Debug)]
pub struct BundledPlugin {
    /// The name in its manifest.
    pub name: &'static str,
    /// The SHA-256 of `wasm`, worked out ahead so that start-up need not read it.
    pub digest: &'static str,
    /// The component.
    pub wasm: &'static [u8],
}
