//! Python: componentize-py snapshots CPython with the plugin imported.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, io};

use anyhow::Context;
use include_dir::{Dir, include_dir};
use serde::Deserialize;

use super::Language;
use crate::authoring::embedded;
use crate::authoring::workshop::{Workshop, make_once};

const COMPONENTIZE: &str =
    include_str!("../../../../../plugins/sdk/python/requirements.txt").trim_ascii();
/// The CPython inside that version of componentize-py.
const GUEST_VERSION: &str = "3.14";
const SYSTEM_PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };
const VENV_PYTHON: &str = if cfg!(windows) {
    "Scripts/python.exe"
} else {
    "bin/python"
};
static SDK: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../plugins/sdk/python/src");

pub static PYTHON: Language = Language {
    name: "python",
    aliases: &["py"],
    needs: "Python 3.10 or later, with its venv module",
    source: "main.py",
    guard: include_str!("../../../../../examples/no-sudo-python/main.py"),
    tool: include_str!("../../../../../plugins/templates/python/tool.py"),
    project: &include_dir!("$CARGO_MANIFEST_DIR/../../plugins/templates/python/project"),
    ignored: &["__pycache__"],
    vendor: |sdk| Ok(embedded::unpack(&SDK, sdk)?),
    build,
};

#[derive(Default, Deserialize)]
#[serde(default)]
struct PyProject {
    project: Metadata,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Metadata {
    dependencies: Vec<String>,
}

fn build(workshop: &Workshop) -> anyhow::Result<PathBuf> {
    let venv = install_tool(workshop, COMPONENTIZE)?;
    let packages = install_dependencies(workshop, &venv)?;
    let wit = workshop.worlds_with_wasi()?;
    let componentize_py = || {
        let mut command = python(workshop, &venv);
        // Its own launcher holds an absolute path, and stops working when the project is moved.
        command.args(["-c", "import componentize_py; componentize_py.script()"]);
        command
            .args(["--quiet", "--world", "python", "--wit-path"])
            .arg(&wit);
        command
    };

    // These are for editors and type checkers. A build makes its own.
    let version = [COMPONENTIZE, env!("CARGO_PKG_VERSION")].concat();
    make_once(
        &workshop.scratch("bindings")?,
        version.as_bytes(),
        |folder| {
            workshop
                .run(componentize_py().arg("bindings").arg(folder))
                .map(drop)
        },
    )?;

    let component = workshop.scratch("plugin.wasm")?;
    let mut command = componentize_py();
    command
        .args(["componentize", "tenter._exports", "--output"])
        .arg(&component);
    for folder in [&workshop.project.sdk(), &workshop.project.root, &packages] {
        command.arg("--python-path").arg(folder);
    }
    workshop
        .run(&mut command)
        .context("the plugin did not build")?;
    Ok(component)
}

/// Installs a package from PyPI, given as `name==version`, and returns its environment.
pub(super) fn install_tool(workshop: &Workshop, pinned: &str) -> anyhow::Result<PathBuf> {
    workshop.tool(&pinned.replace("==", "-"), |venv| {
        workshop.run(
            workshop
                .command(SYSTEM_PYTHON)
                .args(["-I", "-m", "venv"])
                .arg(venv),
        )?;
        workshop
            .run(pip_install(workshop, venv).arg(pinned))
            .map(drop)
    })
}

/// Installs what `pyproject.toml` depends on, and returns the folder.
fn install_dependencies(workshop: &Workshop, venv: &Path) -> anyhow::Result<PathBuf> {
    let PyProject { project } = match fs::read(workshop.project.root.join("pyproject.toml")) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => PyProject::default(),
        read => toml::from_slice(&read?).context("cannot read pyproject.toml")?,
    };
    let packages = workshop.scratch("packages")?;
    make_once(
        &packages,
        project.dependencies.join("\n").as_bytes(),
        |folder| {
            if project.dependencies.is_empty() {
                return Ok(());
            }
            let mut pip = pip_install(workshop, venv);
            pip.args([
                "--platform",
                "any",
                "--python-version",
                GUEST_VERSION,
                "--no-compile",
            ]);
            pip.arg("--target")
                .arg(folder)
                .arg("--")
                .args(&project.dependencies);
            let installed = workshop.run(&mut pip).map(drop);
            installed.context("cannot install the dependencies; each needs a wheel in pure Python")
        },
    )?;
    Ok(packages)
}

/// The toolchain's Python. It sees no other packages, so a build is the same on every machine.
pub(super) fn python(workshop: &Workshop, venv: &Path) -> Command {
    let mut python = workshop.command(venv.join(VENV_PYTHON));
    python.arg("-I").env("VIRTUAL_ENV", venv);
    python
}

fn pip_install(workshop: &Workshop, venv: &Path) -> Command {
    let mut pip = python(workshop, venv);
    pip.args(["-m", "pip", "install", "--quiet", "--only-binary=:all:"]);
    pip.arg("--disable-pip-version-check");
    pip
}
