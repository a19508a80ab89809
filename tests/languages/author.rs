//! Someone who writes a plugin on a scratch machine, with the real machine's toolchains.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::harness::{Ran, Scratch};

/// What toolchains need to reach their registries. No other variable is handed on.
const PREFIXES: &[&str] = &[
    "CARGO_HOME",
    "NODE_EXTRA_CA_CERTS",
    "NPM_CONFIG_",
    "PIP_",
    "SSL_CERT_",
    "HTTPS_PROXY",
    "NO_PROXY",
    "RUSTUP_",
];

pub struct Author {
    pub machine: Scratch,
    /// The plugin's project.
    pub folder: PathBuf,
}

impl Author {
    /// Runs `tenter new`, in a folder whose name has a space and an accent.
    pub fn starts(name: &str, flags: &[&str]) -> Author {
        let machine = Scratch::new();
        let folder = machine.home.join("my código").join(name);
        let new = ["new", folder.to_str().unwrap()];
        machine.run(&[&new, flags].concat()).ok();
        Author { machine, folder }
    }

    /// Tenter in the plugin's project. All tests share what is downloaded and compiled.
    pub fn tenter(&self, args: &[&str]) -> Command {
        let shared = Path::new(env!("CARGO_TARGET_TMPDIR")).join("languages");
        let tools = shared.join("tools");
        let is_needed = |name: &str| {
            PREFIXES
                .iter()
                .any(|it| name.to_uppercase().starts_with(it))
        };
        let mut command = self.machine.tenter(args);
        command
            .current_dir(&self.folder)
            .envs(env::vars().filter(|(name, _)| is_needed(name)))
            .env("CARGO_TARGET_DIR", self.machine.root.join("target"))
            .env("CARGO_BUILD_BUILD_DIR", shared.join("cargo"))
            .env("GOCACHE", tools.join("go-cache"))
            .env("NPM_CONFIG_CACHE", shared.join("npm"))
            .env("TENTER_TOOLS_DIR", tools);
        command
    }

    pub fn run(&self, args: &[&str]) -> Ran {
        Ran::from(&mut self.tenter(args), "")
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        self.machine.write(self.folder.join(path), content);
    }
}
