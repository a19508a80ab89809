//! The made-up machine that cases run on.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, SystemTime};

use anyhow::Context;
use serde::Deserialize;
use tempfile::TempDir;
use tenter_runtime::policy::paths;
use tenter_runtime::{
    Folders, HttpRequest, HttpResponse, Options, ProgramExit, StandIns, State, support,
};

pub const HOME: &str = "/home/dev";
pub const PROJECT: &str = "/home/dev/project";
const START_OF_2030: Duration = Duration::from_secs(1_893_456_000);

/// A `given` table: what plugins find when they look outside.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct World {
    /// Each file's content, by its path.
    files: BTreeMap<String, String>,
    /// Each link's target, by its path.
    links: BTreeMap<String, String>,
    env: BTreeMap<String, String>,
    clock: Option<Clock>,
    seed: Option<u64>,
    http: Vec<CannedResponse>,
    programs: Vec<CannedExit>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "toml::value::Datetime")]
struct Clock(SystemTime);

impl TryFrom<toml::value::Datetime> for Clock {
    type Error = &'static str;

    fn try_from(time: toml::value::Datetime) -> Result<Clock, &'static str> {
        let time: jiff::Timestamp = time
            .to_string()
            .parse()
            .map_err(|_| "give a date, a time and an offset, such as 2030-01-01T09:00:00Z")?;
        Ok(Clock(
            time.try_into()
                .map_err(|_| "this system cannot hold that time")?,
        ))
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct CannedResponse {
    url: String,
    method: Option<String>,
    status: Option<u16>,
    #[serde(default)]
    headers: BTreeMap<String, String>,
    #[serde(default)]
    body: String,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct CannedExit {
    run: Vec<String>,
    #[serde(default)]
    code: i32,
    #[serde(default)]
    stdout: String,
    #[serde(default)]
    stderr: String,
}

/// The machine as it is for the case that is running.
pub struct Stage {
    /// Stands for `/`.
    disk: TempDir,
    scene: Mutex<Scene>,
}

#[derive(Default)]
struct Scene {
    /// All that has been given, but for files and links.
    given: World,
    links: BTreeMap<PathBuf, PathBuf>,
    state: Option<State>,
    /// Most cases never touch the disk, and need not pay for emptying it.
    disk_used: bool,
}

impl Stage {
    pub fn new() -> anyhow::Result<Arc<Stage>> {
        let disk =
            tempfile::tempdir().context("cannot make a temporary folder for the cases' files")?;
        Ok(Arc::new(Stage {
            disk,
            scene: Mutex::default(),
        }))
    }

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
        options.keeps_last_good = false;
        options.stand_ins = Some(self.clone());
        let stage = self.clone();
        options.read_link = Arc::new(move |path| stage.scene().links.get(path).cloned());
    }

    /// Forgets all that was given, and all that plugins have stored.
    pub fn clear(&self) -> anyhow::Result<()> {
        if std::mem::take(&mut *self.scene()).disk_used && self.on_disk(Path::new("/")).exists() {
            fs::remove_dir_all(self.on_disk(Path::new("/")))?;
        }
        Ok(())
    }

    /// Adds to what was given. Of two answers to one question, the later holds.
    pub fn add(&self, world: &World) -> anyhow::Result<()> {
        let Scene {
            given,
            links,
            disk_used,
            ..
        } = &mut *self.scene();
        for (path, content) in &world.files {
            *disk_used = true;
            let file = self.on_disk(&locate(path));
            let write = || {
                fs::create_dir_all(file.parent().unwrap_or(&file))
                    .and_then(|()| fs::write(&file, content))
            };
            write().with_context(|| format!("cannot supply the file {path}"))?;
        }
        let expand_home = |target: &str| paths::join(target, Path::new(""), Path::new(HOME));
        links.extend(
            world
                .links
                .iter()
                .map(|(link, target)| (locate(link), expand_home(target))),
        );
        given.env.extend(world.env.clone());
        given.http.extend_from_slice(&world.http);
        given.programs.extend_from_slice(&world.programs);
        (given.clock, given.seed) = (world.clock.or(given.clock), world.seed.or(given.seed));
        Ok(())
    }

    /// Whether a plugin has reached for state or files, so that one event may bear on the next.
    pub fn is_used(&self) -> bool {
        let scene = self.scene();
        scene.state.is_some() || scene.disk_used
    }

    /// Sets the time of day that plugins see.
    pub fn set_clock(&self, time: SystemTime) {
        self.scene().given.clock = Some(Clock(time));
    }

    /// Where a made-up path really is. It has no `..` in it, and the disk has no links.
    fn on_disk(&self, path: &Path) -> PathBuf {
        let mut real = self.disk.path().join("root");
        real.extend(
            path.components()
                .filter(|part| matches!(part, Component::Normal(_))),
        );
        real
    }

    fn scene(&self) -> MutexGuard<'_, Scene> {
        support::lock(&self.scene)
    }
}

impl StandIns for Stage {
    fn root(&self) -> PathBuf {
        self.scene().disk_used = true;
        // If this fails, the plugin finds no project, and its case says so.
        let _ = fs::create_dir_all(self.on_disk(Path::new(PROJECT)));
        self.on_disk(Path::new("/"))
    }

    fn variable(&self, name: &str) -> Option<String> {
        self.scene().given.env.get(name).cloned()
    }

    fn respond(&self, request: &HttpRequest) -> Option<HttpResponse> {
        let fits = |canned: &&CannedResponse| {
            canned.url.trim_end_matches('/') == request.url.trim_end_matches('/')
                && canned
                    .method
                    .as_ref()
                    .is_none_or(|method| method.eq_ignore_ascii_case(&request.method))
        };
        let canned = self.scene().given.http.iter().rfind(fits)?.clone();
        Some(HttpResponse {
            status: canned.status.unwrap_or(200),
            headers: canned.headers.into_iter().collect(),
            body: canned.body.into(),
        })
    }

    fn run(&self, arguments: &[String], _input: &str) -> Option<ProgramExit> {
        let canned = self
            .scene()
            .given
            .programs
            .iter()
            .rfind(|canned| canned.run == arguments)?
            .clone();
        Some(ProgramExit {
            code: canned.code,
            output: canned.stdout,
            errors: canned.stderr,
        })
    }

    fn now(&self) -> SystemTime {
        self.scene()
            .given
            .clock
            .map_or(SystemTime::UNIX_EPOCH + START_OF_2030, |clock| clock.0)
    }

    fn seed(&self) -> u64 {
        self.scene().given.seed.unwrap_or_default()
    }

    fn state(&self) -> State {
        self.scene()
            .state
            .get_or_insert_with(State::in_memory)
            .clone()
    }
}

/// A path in a case file. A relative one is in the project.
pub fn locate(path: &str) -> PathBuf {
    paths::expand(path, Path::new(PROJECT), Path::new(HOME))
}
