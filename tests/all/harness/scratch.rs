//! A scratch machine: its own home, project, administrator's folder and environment.

use std::ffi::OsStr;
use std::fs;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::time::UNIX_EPOCH;

use serde_json::Value;
use tempfile::TempDir;

/// One for each build of the binary, since the cache keeps what an earlier build said of a plugin.
static SHARED_CACHE: LazyLock<PathBuf> = LazyLock::new(|| {
    let built = fs::metadata(env!("CARGO_BIN_EXE_tenter"))
        .unwrap()
        .modified()
        .unwrap();
    let caches = Path::new(env!("CARGO_TARGET_TMPDIR")).join("caches");
    let cache = caches.join(
        built
            .duration_since(UNIX_EPOCH)
            .unwrap()
            .as_nanos()
            .to_string(),
    );
    if !cache.exists() {
        let _ = fs::remove_dir_all(caches);
    }
    cache
});

pub struct Scratch {
    pub root: PathBuf,
    pub home: PathBuf,
    /// The working directory of each run.
    pub project: PathBuf,
    /// Holds the user's `plugins` and `tenter.toml`.
    pub user: PathBuf,
    /// Stands in for `/etc/tenter`.
    pub system: PathBuf,
    /// `XDG_CACHE_HOME`.
    pub cache: PathBuf,
    _folder: TempDir,
}

/// A finished run.
#[derive(Debug)]
pub struct Ran {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Scratch {
    /// A machine that shares the tests' compile cache, so that each plugin is compiled once.
    pub fn new() -> Scratch {
        Scratch {
            cache: SHARED_CACHE.clone(),
            ..Scratch::cold()
        }
    }

    /// A machine with an empty compile cache of its own.
    pub fn cold() -> Scratch {
        // TENTER_SYSTEM_DIR gives way to a real folder, which `--system` would then change.
        assert!(
            !Path::new("/etc/tenter").exists(),
            "this machine has /etc/tenter; run the tests in a container"
        );
        let folder = tempfile::Builder::new().prefix("tenter").tempdir().unwrap();
        let root = folder.path().canonicalize().unwrap();
        let (home, project) = (root.join("home"), root.join("project"));
        for folder in [&home, &project.join(".git"), &root.join("tmp")] {
            fs::create_dir_all(folder).unwrap();
        }
        let (user, system, cache) = (
            home.join(".config/tenter"),
            root.join("etc"),
            home.join(".cache"),
        );
        Scratch {
            root,
            home,
            project,
            user,
            system,
            cache,
            _folder: folder,
        }
    }

    /// Writes a file, and its folders. A relative path is in the project.
    pub fn write(&self, path: impl AsRef<Path>, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.project.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        path
    }

    /// Makes a named pipe, and its folders. A relative path is in the project.
    pub fn fifo(&self, path: impl AsRef<Path>) -> PathBuf {
        let path = self.project.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        Ran::from(self.command("mkfifo").arg(&path), "").ok();
        path
    }

    /// Reads a file. A relative path is in the project.
    pub fn read(&self, path: impl AsRef<Path>) -> String {
        fs::read_to_string(self.project.join(path)).unwrap()
    }

    /// Puts `NAME.wasm` in the user's plugins folder.
    pub fn install(&self, name: &str, wasm: impl AsRef<[u8]>) -> PathBuf {
        self.write(self.user.join(format!("plugins/{name}.wasm")), wasm)
    }

    /// Writes the user's `tenter.toml`.
    pub fn configure(&self, toml: &str) {
        self.write(self.user.join("tenter.toml"), toml);
    }

    /// A program that runs in the project, and sees nothing of the real machine's environment but `PATH`.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(&self.project)
            .env_clear()
            .env("PATH", std::env::var_os("PATH").unwrap());
        command
            .env("HOME", &self.home)
            .env("TMPDIR", self.root.join("tmp"));
        command
            .env("XDG_CACHE_HOME", &self.cache)
            .env("TENTER_SYSTEM_DIR", &self.system);
        command
    }

    /// The binary under test, with these arguments.
    pub fn tenter(&self, args: &[&str]) -> Command {
        let mut command = self.command(env!("CARGO_BIN_EXE_tenter"));
        command.args(args);
        command
    }

    /// Runs the binary to its end.
    pub fn run(&self, args: &[&str]) -> Ran {
        Ran::from(&mut self.tenter(args), "")
    }

    /// What `tenter check --json` reports with these arguments.
    pub fn check(&self, args: &[&str]) -> Value {
        self.run(&[&["check", "--json"], args].concat()).json()
    }
}

impl Ran {
    /// Runs a command to its end, with `input` on its standard input.
    pub fn from(command: &mut Command, input: impl AsRef<[u8]>) -> Ran {
        let mut stdin = tempfile::tempfile().unwrap();
        stdin.write_all(input.as_ref()).unwrap();
        stdin.rewind().unwrap();
        let output = command.stdin(stdin).output().unwrap();
        let text = |bytes: Vec<u8>| String::from_utf8(bytes).unwrap();
        Ran {
            code: output.status.code().unwrap_or(-1),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    /// Standard output, which must be one JSON value.
    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:#?}"))
    }

    /// Asserts that it exited with 0.
    #[track_caller]
    pub fn ok(self) -> Ran {
        assert_eq!(self.code, 0, "{self:#?}");
        self
    }

    /// Asserts that each of these texts was printed, on either stream.
    #[track_caller]
    pub fn says(&self, texts: &[&str]) -> &Ran {
        for text in texts {
            assert!(
                self.stdout.contains(text) || self.stderr.contains(text),
                "no {text:?} in:\n{}\n{}",
                self.stdout,
                self.stderr
            );
        }
        self
    }
}
