//! The projects that the server judges for: one host each, and only so many at a time.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Instant;

use tenter_hook::Judge;
use tenter_runtime::policy::paths;
use tenter_runtime::{Folders, Host, Watcher, files, find_project, support};
use tokio::sync::OnceCell;

/// Each takes a watcher, of which Linux gives a user 128. The one unused for longest makes way.
const MAX_PROJECTS: usize = 32;

pub struct Projects {
    /// The project that the server was started in.
    own: Arc<Project>,
    /// An empty folder, whose host judges for sessions that are in no project.
    nowhere: PathBuf,
    others: Mutex<HashMap<PathBuf, Slot>>,
}

pub struct Project {
    pub judge: Judge,
    _watcher: Watcher,
}

struct Slot {
    project: Arc<OnceCell<Arc<Project>>>,
    used: Instant,
}

impl Projects {
    pub fn new(host: &Host) -> anyhow::Result<Projects> {
        let nowhere = host.options().folders.state.join("no-project");
        files::ensure_private_folder(&nowhere)?;
        Ok(Projects {
            own: Project::watching(host.clone())?,
            nowhere,
            others: Mutex::default(),
        })
    }

    pub fn folders(&self) -> &Folders {
        &self.own.judge.host().options().folders
    }

    /// The root of the project that a request says it is in.
    pub fn find(&self, cwd: Option<&str>) -> PathBuf {
        let cwd = self
            .own
            .judge
            .host()
            .project()
            .join(cwd.unwrap_or_default());
        find_project(&paths::normalise(&cwd), &self.folders().home)
    }

    /// The plugins for sessions in `root`, under whatever trust the user has put in it.
    pub async fn open(&self, root: &Path) -> anyhow::Result<Arc<Project>> {
        let host = self.own.judge.host();
        if root == host.project() {
            return Ok(self.own.clone());
        }
        let known = self.others().contains_key(root);
        let root = if known || self.is_project(root) {
            root
        } else {
            &self.nowhere
        };
        let open = async || {
            let (host, root) = (host.clone(), root.to_owned());
            tokio::task::spawn_blocking(move || Project::watching(host.for_project(&root)?)).await?
        };
        self.slot(root).get_or_try_init(open).await.cloned()
    }

    /// A grant of `{project}` reaches into whichever folder is taken for one. So a request cannot
    /// make one of just any folder, such as `/` or `~/.ssh`, by saying that it works there.
    fn is_project(&self, root: &Path) -> bool {
        let is_marked = [Folders::PROJECT, ".git"]
            .iter()
            .any(|mark| root.join(mark).exists());
        let holds_home = || {
            Some(
                self.folders()
                    .home
                    .canonicalize()
                    .ok()?
                    .starts_with(root.canonicalize().ok()?),
            )
        };
        is_marked && holds_home() == Some(false)
    }

    fn slot(&self, root: &Path) -> Arc<OnceCell<Arc<Project>>> {
        let mut others = self.others();
        if let Some(slot) = others.get_mut(root) {
            slot.used = Instant::now();
            return slot.project.clone();
        }
        if others.len() == MAX_PROJECTS {
            let oldest = others
                .iter()
                .min_by_key(|(_, slot)| slot.used)
                .map(|(root, _)| root.clone());
            others.retain(|root, _| Some(root) != oldest.as_ref());
        }
        let slot = Slot {
            project: Arc::default(),
            used: Instant::now(),
        };
        others
            .entry(root.to_owned())
            .or_insert(slot)
            .project
            .clone()
    }

    fn others(&self) -> MutexGuard<'_, HashMap<PathBuf, Slot>> {
        support::lock(&self.others)
    }
}

impl Project {
    fn watching(host: Host) -> anyhow::Result<Arc<Project>> {
        Ok(Arc::new(Project {
            _watcher: host.watch()?,
            judge: Judge::new(host),
        }))
    }
}
