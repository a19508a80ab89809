//! A plugin's project: a folder with a `tenter-plugin.toml`.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, anyhow, ensure};
use serde::Deserialize;
use tenter_runtime::policy::{ManifestError, is_plugin_name, parse_toml};
use tenter_runtime::{Error, files};
use walkdir::{DirEntry, WalkDir};

use super::embedded;
use super::languages::Language;

pub const DESCRIPTION: &str = "tenter-plugin.toml";
/// Holds the component, and the tools that made it.
pub const BUILD: &str = "build";
/// Holds the SDK, with the contract in `wit`. Each build renews it from the binary.
pub const SDK: &str = "tenter-sdk";

const MAX_DESCRIPTION_BYTES: u64 = 1 << 20;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Description {
    name: String,
    language: String,
    cases: Option<PathBuf>,
}

pub struct Project {
    /// Absolute.
    pub root: PathBuf,
    pub name: String,
    pub language: &'static Language,
    /// A case file, or a folder of them.
    pub cases: PathBuf,
}

impl Project {
    /// The project that `folder` is in, if there is one.
    pub fn find(folder: &Path) -> anyhow::Result<Option<Project>> {
        let mut folders = folder.ancestors();
        let root = folders.find(|folder| folder.join(DESCRIPTION).is_file());
        root.map(Project::open).transpose()
    }

    pub fn open(root: &Path) -> anyhow::Result<Project> {
        let root = std::path::absolute(root)?;
        let path = root.join(DESCRIPTION);
        let bytes =
            files::read_bounded(&path, MAX_DESCRIPTION_BYTES).map_err(Error::io("read", &path))?;
        Project::parse(root, &bytes).with_context(|| path.display().to_string())
    }

    fn parse(root: PathBuf, description: &[u8]) -> anyhow::Result<Project> {
        let Description {
            name,
            language,
            cases,
        } = parse_toml(description)?;
        ensure!(is_plugin_name(&name), ManifestError::Name(name));
        Ok(Project {
            language: Language::named(&language)?,
            cases: shortened(root.join(cases.unwrap_or_else(|| "cases".into()))),
            name,
            root,
        })
    }

    pub fn sdk(&self) -> PathBuf {
        self.root.join(SDK)
    }

    pub fn wit(&self) -> PathBuf {
        self.sdk().join("wit")
    }

    /// Where the finished component goes.
    pub fn component(&self) -> PathBuf {
        shortened(self.root.join(BUILD).join(format!("{}.wasm", self.name)))
    }

    /// The component, unless it is older than the code, which would make a test of it a lie.
    pub fn current_component(&self) -> anyhow::Result<PathBuf> {
        let component = self.component();
        let built = component.metadata().and_then(|file| file.modified());
        let built = built.ok().filter(|_| component.is_file());
        let built =
            built.with_context(|| format!("{} is not built; run `tenter build`", self.name))?;
        let extension = Path::new(self.language.source).extension();
        let mut files = self.files().into_iter();
        match files.find(|(path, changed)| path.extension() == extension && *changed > built) {
            Some((path, _)) => Err(anyhow!(
                "{} has changed since the last build; run `tenter build`",
                path.display()
            )),
            None => Ok(component),
        }
    }

    pub fn vendor_sdk(&self) -> anyhow::Result<()> {
        embedded::unpack(&embedded::WIT, &self.wit())?;
        (self.language.vendor)(&self.sdk())
    }

    /// The files that the author writes, each with the time of its last change.
    pub fn files(&self) -> Vec<(PathBuf, SystemTime)> {
        let is_made = |entry: &DirEntry| {
            let name = entry.file_name().to_string_lossy();
            let mut folders = [BUILD, SDK].iter().chain(self.language.ignored);
            entry.depth() == 1 && folders.any(|folder| *folder == name)
                || entry.depth() > 0 && name.starts_with('.')
                || [".lock", "-lock.json", ".pyc", "~"]
                    .iter()
                    .any(|end| name.ends_with(end))
        };
        [&self.root, &self.cases]
            .into_iter()
            .flat_map(|root| {
                let walk = WalkDir::new(root).follow_links(true).sort_by_file_name();
                walk.into_iter().filter_entry(|entry| !is_made(entry))
            })
            .flatten()
            .filter(|entry| entry.file_type().is_file())
            .filter_map(|entry| {
                let changed = entry.metadata().ok()?.modified().ok()?;
                Some((entry.into_path(), changed))
            })
            .collect()
    }
}

/// A path as it is best shown: from the working directory, if it is inside that.
fn shortened(path: PathBuf) -> PathBuf {
    let inside = |cwd| Some(path.strip_prefix(cwd).ok()?.to_owned());
    std::env::current_dir()
        .ok()
        .and_then(inside)
        .unwrap_or(path)
}
