//! The cache of components, their native code and what was found out about them.

use std::borrow::Cow;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use tenter_policy::Manifest;
use wasmtime::Engine;
use wasmtime::component::Component;

use super::{BuildError, Compiler, Job, toolchain};
use crate::{Error, Folders, files};

/// The largest plugin file that is read. A Python guard is about 18 MiB.
pub(crate) const MAX_PLUGIN_BYTES: u64 = 128 << 20;

/// Where a component can be had again, should the cache lose it.
#[derive(Clone, Debug)]
pub(crate) enum Origin {
    Bundled(&'static [u8]),
    File(PathBuf),
}

impl Origin {
    pub(crate) fn path(&self) -> Option<&Path> {
        match self {
            Origin::Bundled(_) => None,
            Origin::File(path) => Some(path),
        }
    }
}

/// The cache's `builds` folder.
#[derive(Debug)]
pub(crate) struct Builds {
    pub(super) folder: PathBuf,
    pub(super) compiler: Compiler,
}

impl Builds {
    pub(crate) fn new(folders: &Folders, compiler: Compiler) -> Builds {
        Builds {
            folder: folders.cache.join("builds"),
            compiler,
        }
    }

    /// The result of `job`, from the cache if it has been done. `wasm` is the component, if the
    /// caller has just read it.
    pub(crate) fn prepare(
        &self,
        job: &Job,
        origin: &Origin,
        wasm: Option<&[u8]>,
    ) -> Result<Manifest, BuildError> {
        if let Some(outcome) = self.outcome(job) {
            return outcome;
        }
        let _lock = self.lock(job)?;
        self.outcome(job)
            .unwrap_or_else(|| self.run(job, origin, wasm))
    }

    /// Maps the native code that `job` made, if it is there and whole.
    pub(crate) fn map(&self, engine: &Engine, job: &Job) -> Option<Component> {
        let file = self.result_file(job, "cwasm");
        let metadata = file.metadata().ok()?;
        if metadata.modified().ok()? != seal(metadata.len()) {
            return None;
        }
        // SAFETY: the folder is private to the user and outside the project, so the file is one
        // that `store_code` wrote. Entries are replaced by rename, so a mapped one never changes.
        unsafe { Component::deserialize_file(engine, file) }.ok()
    }

    /// Makes the native code of `job` again, after `map` found it missing or damaged.
    pub(crate) fn rebuild(
        &self,
        engine: &Engine,
        job: &Job,
        origin: &Origin,
    ) -> Result<Component, BuildError> {
        let _lock = self.lock(job)?;
        if let Some(component) = self.map(engine, job) {
            return Ok(component);
        }
        self.run(job, origin, None)?;
        let unusable = || {
            BuildError::Unavailable(format!(
                "cannot load compiled code from {}",
                self.folder.display()
            ))
        };
        self.map(engine, job).ok_or_else(unusable)
    }

    pub(super) fn store_code(&self, job: &Job, code: &[u8]) -> Result<(), Error> {
        files::publish(&self.result_file(job, "cwasm"), code, |file| {
            file.set_modified(seal(code.len() as u64))?;
            file.sync_all()
        })
    }

    /// The component with this digest, if the cache has it whole.
    pub(super) fn source(&self, digest: &str) -> Option<Vec<u8>> {
        fs::read(self.source_file(digest))
            .ok()
            .filter(|wasm| files::digest(wasm) == digest)
    }

    fn run(&self, job: &Job, origin: &Origin, wasm: Option<&[u8]>) -> Result<Manifest, BuildError> {
        self.keep_source(&job.digest, origin, wasm)?;
        let outcome = self.compiler.run(self, job);
        if !matches!(outcome, Err(BuildError::Unavailable(_))) {
            let json = serde_json::to_vec(&outcome)
                .map_err(|error| BuildError::Unavailable(error.to_string()))?;
            files::publish(&self.result_file(job, "json"), &json, |_| Ok(()))?;
        }
        if outcome.is_err() && job.settings.is_none() {
            // A slow copy would otherwise leave one behind for each of its stages.
            let _ = fs::remove_file(self.source_file(&job.digest));
        }
        outcome
    }

    /// Copies the component into the cache, where it can neither change under the compiler nor be
    /// lost when a bad file replaces it.
    fn keep_source(
        &self,
        digest: &str,
        origin: &Origin,
        wasm: Option<&[u8]>,
    ) -> Result<(), BuildError> {
        if self.source(digest).is_some() {
            return Ok(());
        }
        let wasm = match (wasm, origin) {
            (Some(wasm), _) | (None, &Origin::Bundled(wasm)) => Cow::Borrowed(wasm),
            (None, Origin::File(path)) => {
                let same = files::read_bounded(path, MAX_PLUGIN_BYTES)
                    .ok()
                    .filter(|wasm| files::digest(wasm) == digest);
                let lost = || {
                    format!(
                        "its last good build is gone from the cache; replace {}",
                        path.display()
                    )
                };
                Cow::Owned(same.ok_or_else(|| BuildError::Unavailable(lost()))?)
            }
        };
        Ok(files::publish(
            &self.source_file(digest),
            &wasm,
            |_| Ok(()),
        )?)
    }

    fn outcome(&self, job: &Job) -> Option<Result<Manifest, BuildError>> {
        serde_json::from_slice(&fs::read(self.result_file(job, "json")).ok()?).ok()
    }

    fn lock(&self, job: &Job) -> Result<fs::File, Error> {
        files::lock(&self.result_file(job, "lock"))
    }

    fn source_file(&self, digest: &str) -> PathBuf {
        self.folder.join(format!("{digest}.wasm"))
    }

    pub(super) fn result_file(&self, job: &Job, extension: &str) -> PathBuf {
        self.folder
            .join(format!("{}-{}.{extension}", job.key(), toolchain()))
    }
}

/// The modification time that marks a file of native code as whole. Any write or truncation moves
/// it, so damage shows without reading the file, which would cost more than the rest of a hook.
fn seal(length: u64) -> SystemTime {
    const YEAR_2001: u64 = 1_000_000_000;
    // Even, since some file systems keep times to two seconds.
    SystemTime::UNIX_EPOCH + Duration::from_secs(YEAR_2001 + 2 * (length % 100_000_000))
}
