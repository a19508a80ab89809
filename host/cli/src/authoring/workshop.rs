//! What every toolchain needs: a way to run programs, and to install things once.

use std::ffi::OsStr;
use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{anyhow, ensure};
use tenter_runtime::{Error, files};

use super::embedded;
use super::project::{BUILD, Project};
use crate::ui;

/// One build of one project.
pub struct Workshop<'a> {
    pub project: &'a Project,
    /// Where toolchains are installed. Projects may share it.
    pub tools: PathBuf,
}

impl Workshop<'_> {
    /// A path for something that a build makes on its way.
    pub fn scratch(&self, name: &str) -> Result<PathBuf, Error> {
        let folder = self.project.root.join(BUILD).join("work");
        fs::create_dir_all(&folder).map_err(Error::io("create", &folder))?;
        Ok(folder.join(name))
    }

    /// A WIT folder with the worlds of `plugins/sdk/guest.wit`, which add some of WASI to the contract.
    pub fn worlds_with_wasi(&self) -> Result<PathBuf, Error> {
        let folder = self.scratch("wit")?;
        let worlds = include_str!("../../../../plugins/sdk/guest.wit");
        embedded::put(&folder.join("guest.wit"), worlds)?;
        embedded::unpack(&embedded::WIT, &folder.join("deps/tenter"))?;
        Ok(folder)
    }

    /// A program that starts in the project's root, and prints to standard error.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.project.root);
        command.stdin(Stdio::null()).stdout(io::stderr());
        command.stderr(Stdio::inherit());
        command
    }

    /// Runs a command to its end. Returns its standard output, if that was piped.
    pub fn run(&self, command: &mut Command) -> anyhow::Result<Vec<u8>> {
        let program = Path::new(command.get_program()).file_name();
        let program = program.unwrap_or_default().display().to_string();
        let output = command.output().map_err(|error| match error.kind() {
            ErrorKind::NotFound => anyhow!(
                "{program} is not installed, or not on PATH. This plugin needs {}",
                self.project.language.needs
            ),
            _ => anyhow!("cannot run {program}: {error}"),
        })?;
        ensure!(output.status.success(), "{program} failed; see above");
        Ok(output.stdout)
    }

    /// The folder of a tool, which `install` fills the first time. `name` includes its version.
    pub fn tool(
        &self,
        name: &str,
        install: impl FnOnce(&Path) -> anyhow::Result<()>,
    ) -> anyhow::Result<PathBuf> {
        let folder = self.tools.join(name);
        make_once(&folder, name.as_bytes(), |folder| {
            ui::note(&format!("Installing {name}"));
            install(folder)
        })?;
        Ok(folder)
    }
}

/// Has `make` fill an empty `folder`, unless it has finished doing so for the same `inputs`.
pub fn make_once(
    folder: &Path,
    inputs: &[u8],
    make: impl FnOnce(&Path) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    fs::create_dir_all(folder).map_err(Error::io("create", folder))?;
    let _held = files::lock(&folder.with_added_extension("lock"))?;
    let stamp = folder.join(".made-from");
    if fs::read(&stamp).is_ok_and(|old| old == inputs) {
        return Ok(());
    }
    fs::remove_dir_all(folder)
        .and_then(|()| fs::create_dir(folder))
        .map_err(Error::io("empty", folder))?;
    make(folder)?;
    Ok(fs::write(&stamp, inputs).map_err(Error::io("write", &stamp))?)
}
