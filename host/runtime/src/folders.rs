//! Where Tenter keeps things.

use std::env;
use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;

use crate::{Error, files, platform};

/// The folders that a host works with. All are absolute.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Folders {
    /// The user's home.
    pub home: PathBuf,
    /// Temporary files.
    pub temp: PathBuf,
    /// The administrator's `plugins` and `tenter.toml`.
    pub system: PathBuf,
    /// The user's `plugins` and `tenter.toml`.
    pub user: PathBuf,
    /// Compiled code, and whatever else can be made again.
    pub cache: PathBuf,
    /// What must not be lost: trust, plugins' state and the log.
    pub state: PathBuf,
}

impl Folders {
    /// The name of a project's own folder.
    pub const PROJECT: &str = ".tenter";
    /// The name of the folder of plugins in each layer.
    pub const PLUGINS: &str = "plugins";
    /// The name of the configuration in each layer.
    pub const CONFIG: &str = "tenter.toml";

    /// The platform's usual folders. `TENTER_SYSTEM_DIR` stands in for the administrator's folder
    /// only on a machine that has none, so that it can loosen nothing.
    pub fn from_env() -> Result<Folders, Error> {
        let base = etcetera::choose_base_strategy().map_err(|_| Error::NoHome)?;
        let system = platform::system_folder();
        let stand_in = env::var_os("TENTER_SYSTEM_DIR").filter(|_| !system.exists());
        Ok(Folders {
            home: base.home_dir().to_owned(),
            temp: env::temp_dir(),
            system: stand_in.map_or(system, PathBuf::from),
            user: base.config_dir().join("tenter"),
            cache: base.cache_dir().join("tenter"),
            state: base
                .state_dir()
                .unwrap_or_else(|| base.data_dir().join("state"))
                .join("tenter"),
        })
    }

    /// Makes sure that nobody else, and no cloned project, can have filled the cache or the state.
    pub fn secure(&self, project: &Path) -> Result<(), Error> {
        for folder in [&self.cache, &self.state] {
            if folder.starts_with(project) && !self.home.starts_with(project) {
                return Err(Error::InsideProject(folder.clone()));
            }
            files::ensure_private_folder(folder)?;
        }
        Ok(())
    }
}

/// The project that `cwd` is in: the nearest folder with `.tenter` or `.git`, or else `cwd` itself.
/// The search stops short of the home folder and of folders that anybody can write to.
pub fn find_project(cwd: &Path, home: &Path) -> PathBuf {
    let marked = |folder: &&Path| {
        [Folders::PROJECT, ".git"]
            .iter()
            .any(|mark| folder.join(mark).exists())
    };
    let root = cwd
        .ancestors()
        .take_while(|folder| !home.starts_with(folder))
        .find(marked);
    let own = |root: &&Path| {
        !root
            .metadata()
            .is_ok_and(|metadata| platform::is_shared(&metadata))
    };
    root.filter(own).unwrap_or(cwd).to_owned()
}
