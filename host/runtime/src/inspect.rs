//! Finds out what a component is, without putting it in force.

use std::path::Path;

use tenter_policy::Manifest;

use crate::builds::{Builds, Job, MAX_PLUGIN_BYTES, Origin};
use crate::{Error, Options, files};

/// A plugin's bytes, read once, so that what is shown is what is then installed or trusted.
#[derive(Clone, Debug)]
pub struct Specimen {
    /// The component.
    pub wasm: Vec<u8>,
    /// Its SHA-256.
    pub digest: String,
}

impl Specimen {
    /// The size of the largest plugin that a host loads.
    pub const MAX_BYTES: u64 = MAX_PLUGIN_BYTES;

    /// Holds these bytes.
    pub fn new(wasm: Vec<u8>) -> Specimen {
        Specimen {
            digest: files::digest(&wasm),
            wasm,
        }
    }

    /// Reads the file at `path`.
    pub fn read(path: &Path) -> Result<Specimen, Error> {
        files::read_bounded(path, MAX_PLUGIN_BYTES)
            .map(Specimen::new)
            .map_err(Error::io("read", path))
    }

    /// Compiles it into the cache, and returns its manifest or why a host would reject it.
    /// Only `describe` runs, with no capabilities.
    pub fn describe(&self, options: &Options) -> Result<Manifest, String> {
        let secured = options.folders.secure(&options.project);
        secured.map_err(|error| error.to_string())?;
        let job = Job {
            digest: self.digest.clone(),
            settings: None,
        };
        Builds::new(&options.folders, options.compiler.clone())
            .prepare(&job, &Origin::Bundled(&[]), Some(&self.wasm))
            .map_err(|error| error.to_string())
    }
}
