//! The made-up machine that cases run on.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use serde::Deserialize;
use tenter_runtime::policy::paths;
use tenter_runtime::{Folders, Options};

pub const HOME: &str = "/home/dev";
pub const PROJECT: &str = "/home/dev/project";

/// A `given` table: what plugins find when they look outside.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct World {
    /// Each link's target, by its path.
    links: BTreeMap<String, PathBuf>,
}

/// The machine as it is for the case that is running.
#[derive(Default)]
pub struct Stage {
    links: Mutex<BTreeMap<PathBuf, PathBuf>>,
}

impl Stage {
    /// Makes a host with these options see the stage in place of the real machine.
    pub fn install(self: &Arc<Stage>, options: &mut Options) {
        let home = Path::new(HOME);
        let folders = Folders {
            home: home.into(),
            temp: "/tmp".into(),
            system: "/etc/tenter".into(),
            user: home.join(".config/tenter"),
            cache: home.join(".cache/tenter"),
            state: home.join(".local/state/tenter"),
        };
        options.pretend = Some((folders, PROJECT.into()));
        let stage = self.clone();
        options.read_link = Arc::new(move |path| lock(&stage.links).get(path).cloned());
    }

    /// Forgets all that was given, and all that plugins have stored.
    pub fn clear(&self) -> anyhow::Result<()> {
        lock(&self.links).clear();
        Ok(())
    }

    pub fn add(&self, world: &World) -> anyhow::Result<()> {
        lock(&self.links).extend(
            world
                .links
                .iter()
                .map(|(link, target)| (locate(link), target.clone())),
        );
        Ok(())
    }
}

/// A path in a case file. A relative one is in the project.
pub fn locate(path: &str) -> PathBuf {
    paths::expand(path, Path::new(PROJECT), Path::new(HOME))
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
