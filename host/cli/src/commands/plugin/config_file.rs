//! One layer's files, changed under a lock so that a kill at any point loses nothing.

use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow};
use tenter_runtime::policy::{Config, Layer, PluginTable};
use tenter_runtime::{Error, Folders, Options, Trust, files};

use super::document;
use super::layer::root_of;
use crate::links;

const MAX_CONFIG_BYTES: u64 = 1 << 20;

/// A layer's `tenter.toml`, locked until this is dropped.
pub struct ConfigFile {
    pub layer: Layer,
    pub path: PathBuf,
    /// Whether it may loosen: all but a project's file that has changes nobody has reviewed.
    pub trusted: bool,
    text: Option<String>,
    config: Config,
    trust: Option<Trust>,
    _lock: File,
}

impl ConfigFile {
    pub fn lock(layer: Layer, options: &Options) -> anyhow::Result<ConfigFile> {
        let root = root_of(layer, options);
        let path = root.join(Folders::CONFIG);
        let locks = options.folders.state.join("locks");
        let lock = files::lock(&locks.join(files::name_for(&links::resolve(&path))))?;
        let mut trust = None;
        if layer == Layer::Project {
            links::ensure_inside(&path, &options.project)?;
            links::ensure_inside(&root.join(Folders::PLUGINS), &options.project)?;
            trust = Some(Trust::load(&options.folders, &options.project)?);
        }

        let bytes = match files::read_bounded(&path, MAX_CONFIG_BYTES) {
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            read => Some(read.map_err(Error::io("read", &path))?),
        };
        let config = Config::parse(bytes.as_deref().unwrap_or_default());
        let config =
            config.map_err(|why| anyhow!("{} is broken: {why}. Mend it first", path.display()))?;
        let seen = trust.as_ref().zip(bytes.as_ref());
        Ok(ConfigFile {
            layer,
            trusted: seen.is_none_or(|(trust, bytes)| trust.covers(&path, bytes)),
            path,
            text: bytes.map(String::from_utf8).transpose()?,
            config,
            trust,
            _lock: lock,
        })
    }

    /// The file's table for a plugin; empty if it has none.
    pub fn table(&self, name: &str) -> PluginTable {
        self.config.plugin.get(name).cloned().unwrap_or_default()
    }

    /// Writes a plugin's table, and says whether that changed anything.
    pub fn write(&mut self, name: &str, table: &PluginTable) -> anyhow::Result<bool> {
        if *table == self.table(name) {
            return Ok(false);
        }
        let text = document::with_table(self.text.as_deref().unwrap_or(""), name, table)
            .with_context(|| format!("cannot edit {}", self.path.display()))?;
        if self.text.is_none() && self.layer != Layer::User {
            files::replace_readably(&self.path, text.as_bytes())?;
        } else {
            files::write_atomically(&self.path, text.as_bytes())?;
        }
        if let Some(trust) = self.trust.as_mut().filter(|_| self.trusted) {
            trust.update([(self.path.as_path(), Some(text.as_bytes()))])?;
        }
        self.config = Config::parse(text.as_bytes())?;
        self.text = Some(text);
        Ok(true)
    }

    /// Puts a plugin's file in this layer, or deletes it. In a project the trust follows.
    pub fn put_plugin(&mut self, path: &Path, wasm: Option<&[u8]>) -> anyhow::Result<()> {
        // Trust comes first, so that no host meets the new file as a stranger.
        if let Some(trust) = &mut self.trust {
            trust.update([(path, wasm)])?;
        }
        Ok(match wasm {
            Some(wasm) => files::replace_readably(path, wasm),
            None => fs::remove_file(path).map_err(Error::io("delete", path)),
        }?)
    }
}
