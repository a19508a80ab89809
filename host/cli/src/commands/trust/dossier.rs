//! Reads, once, every file of a project that trust would give authority to.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use serde::Serialize;
use tenter_runtime::{Folders, Specimen, Trust, files, is_plugin_file};
use walkdir::WalkDir;

/// Personal and never committed, so it is no part of the digest that others check.
const PERSONAL: &str = ".claude/settings.local.json";

const MAX_TEXT_BYTES: u64 = 1 << 20;
const MAX_TOTAL_BYTES: usize = 1 << 30;
/// A link to a large tree must not keep the command walking.
const MAX_ENTRIES_IN_A_FOLDER: usize = 50_000;

/// The files, with those that matter most last, where they stay on the screen.
pub struct Dossier(pub Vec<Exhibit>);

/// One file as it was read.
pub struct Exhibit {
    pub path: PathBuf,
    /// Its path in the project, spelled the same on every system.
    pub name: String,
    pub content: Content,
    pub status: Status,
}

pub enum Content {
    Plugin(Specimen),
    Text(Vec<u8>),
}

/// How a file compares with what is trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    New,
    Changed,
    Trusted,
}

impl Dossier {
    pub fn gather(project: &Path, trust: &Trust) -> anyhow::Result<Dossier> {
        let markdown = |name: &Path| name.extension().is_some_and(|end| end == "md");
        let own = project.join(Folders::PROJECT);
        let texts = [
            find(&project.join(".claude/skills"), usize::MAX, |name| {
                name == "SKILL.md"
            })?,
            find(&project.join(".claude/commands"), usize::MAX, markdown)?,
            find(&project.join(".claude/agents"), usize::MAX, markdown)?,
            [".mcp.json", ".claude/settings.json", PERSONAL]
                .iter()
                .map(|name| project.join(name))
                .chain([own.join(Folders::CONFIG)])
                .filter(|path| path.exists())
                .collect(),
        ];
        let texts = texts.into_iter().flatten().map(|path| (path, false));
        let plugins = find(&own.join(Folders::PLUGINS), 1, is_plugin_file)?;

        let mut exhibits = Vec::new();
        let mut total = 0;
        for (path, is_plugin) in texts.chain(plugins.into_iter().map(|path| (path, true))) {
            let exhibit = Exhibit::read(project, path, is_plugin, trust)?;
            total += exhibit.bytes().len();
            ensure!(
                total <= MAX_TOTAL_BYTES,
                "the project's plugins and settings come to more than 1 GiB; remove some"
            );
            exhibits.push(exhibit);
        }
        Ok(Dossier(exhibits))
    }

    /// One SHA-256 for the names and contents of all the shared files.
    pub fn digest(&self) -> String {
        let shared = self.0.iter().filter(|file| file.is_shared());
        let lines = shared.map(|file| format!("{}{}\0", file.digest(), file.name));
        files::digest(lines.collect::<String>().as_bytes())
    }
}

impl Exhibit {
    pub fn bytes(&self) -> &[u8] {
        match &self.content {
            Content::Plugin(specimen) => &specimen.wasm,
            Content::Text(text) => text,
        }
    }

    pub fn digest(&self) -> String {
        match &self.content {
            Content::Plugin(specimen) => specimen.digest.clone(),
            Content::Text(text) => files::digest(text),
        }
    }

    /// Whether the dossier's digest covers it.
    pub fn is_shared(&self) -> bool {
        self.name != PERSONAL
    }

    fn read(project: &Path, path: PathBuf, is_plugin: bool, trust: &Trust) -> anyhow::Result<Self> {
        let content = if is_plugin {
            Content::Plugin(Specimen::read(&path)?)
        } else {
            let text = files::read_bounded(&path, MAX_TEXT_BYTES);
            Content::Text(text.with_context(|| format!("cannot read {}", path.display()))?)
        };
        let mut exhibit = Exhibit {
            name: name_in(project, &path),
            path,
            content,
            status: Status::New,
        };
        exhibit.status = match trust.digest_of(&exhibit.path) {
            None => Status::New,
            Some(digest) if digest == exhibit.digest() => Status::Trusted,
            Some(_) => Status::Changed,
        };
        Ok(exhibit)
    }
}

/// A file's path in the project, with `/` between its parts.
pub fn name_in(project: &Path, path: &Path) -> String {
    let parts = path.strip_prefix(project).unwrap_or(path).iter();
    Vec::from_iter(parts.map(|part| part.to_string_lossy())).join("/")
}

fn find(folder: &Path, depth: usize, fits: fn(&Path) -> bool) -> anyhow::Result<Vec<PathBuf>> {
    let walk = WalkDir::new(folder).follow_links(true).max_depth(depth);
    let mut found = Vec::new();
    for (count, entry) in walk.sort_by_file_name().into_iter().enumerate() {
        ensure!(
            count < MAX_ENTRIES_IN_A_FOLDER,
            "{} holds more than {MAX_ENTRIES_IN_A_FOLDER} files; move what does not belong there",
            folder.display()
        );
        match entry {
            Ok(entry) if !entry.file_type().is_dir() && fits(entry.file_name().as_ref()) => {
                found.push(entry.into_path());
            }
            Ok(_) => {}
            // An absent folder, a dangling link and a loop hold nothing to trust.
            Err(error)
                if error.io_error().is_none_or(|cause| {
                    matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory)
                }) => {}
            Err(error) => return Err(error.into()),
        }
    }
    Ok(found)
}
