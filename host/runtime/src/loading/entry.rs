//! Examines one plugin file: which build it is, or why it is rejected.

use std::path::Path;
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use tenter_policy::{Manifest, Terms};

use super::survey::{Sighting, Stamp};
use crate::builds::{BuildError, Builds, Job, MAX_PLUGIN_BYTES, Origin};
use crate::{BundledPlugin, files};

/// A bad file that changed this recently may be a copy in progress, and is given time to finish.
const COPY_PAUSE: Duration = Duration::from_millis(400);
const LONGEST_COPY: Duration = Duration::from_secs(10);

/// A component that passed every check.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Build {
    pub(super) digest: Arc<str>,
    pub(super) manifest: Arc<Manifest>,
}

impl Build {
    /// Checks the settings against it and runs its `init`. Returns the job whose code then serves.
    pub(super) fn configure(
        &self,
        builds: &Builds,
        origin: &Origin,
        terms: &Terms,
    ) -> Result<Job, BuildError> {
        let mut job = Job {
            digest: self.digest.to_string(),
            settings: None,
        };
        let requires_settings = self
            .manifest
            .settings
            .as_ref()
            .is_some_and(|schema| schema.get("required").is_some());
        if terms.enabled && (self.manifest.init || requires_settings || !terms.settings.is_empty())
        {
            job.settings = Some(terms.settings.clone());
            let configured = builds.prepare(&job, origin, None)?;
            let has_snapshot = self.manifest.init && !configured.init;
            job.settings.take_if(|_| !has_snapshot);
        }
        Ok(job)
    }
}

/// Gives the terms under which the plugin of a name would run.
pub(super) type TermsOf<'a> = &'a (dyn Fn(&str) -> Terms + Sync);

/// What is known of one file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Entry {
    /// The identity of the file that was examined. Without one it is examined again.
    pub(super) stamp: Option<Stamp>,
    /// The last good build at this path.
    pub(super) good: Option<Build>,
    /// Why the file as it is now was rejected.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) rejection: Option<String>,
}

/// Something to look up, under a key that is unique in its index.
pub(super) enum Item {
    Bundled(BundledPlugin),
    File(Sighting),
}

impl Entry {
    /// Whether looking again at the same file could give another result.
    pub(super) fn is_final(&self) -> bool {
        self.stamp.is_some() || self.rejection.is_none()
    }

    pub(super) fn describes(&self, item: &Item) -> bool {
        match item {
            Item::Bundled(plugin) => self
                .good
                .as_ref()
                .is_some_and(|build| *build.digest == *plugin.digest),
            Item::File(file) => self.stamp.is_some() && self.stamp == file.stamp,
        }
    }
}

pub(super) fn examine(
    builds: &Builds,
    item: &Item,
    last_good: Option<Build>,
    terms_of: TermsOf<'_>,
) -> Entry {
    let (stamp, outcome, last_good) = match item {
        Item::Bundled(plugin) => (
            None,
            build(
                builds,
                plugin.digest,
                &Origin::Bundled(plugin.wasm),
                plugin.wasm,
            ),
            None,
        ),
        Item::File(file) => {
            let (stamp, outcome) = examine_file(builds, &file.path);
            let origin = Origin::File(file.path.clone());
            let configure =
                |build: &Build| build.configure(builds, &origin, &terms_of(&build.manifest.name));
            let outcome = outcome.and_then(|build| {
                match last_good.as_ref().map(|last| (last, configure(&build))) {
                    // No lasting refusal, since other settings may suit it.
                    Some((last, Err(why))) if configure(last).is_ok() => {
                        Err(BuildError::Unavailable(format!(
                            "it does not start with today's settings ({why})"
                        )))
                    }
                    _ => Ok(build),
                }
            });
            (stamp, outcome, last_good)
        }
    };
    match outcome {
        Ok(build) => Entry {
            stamp,
            good: Some(build),
            rejection: None,
        },
        Err(BuildError::Refused(why)) => Entry {
            stamp,
            good: last_good,
            rejection: Some(why),
        },
        Err(BuildError::Unavailable(why)) => Entry {
            stamp: None,
            good: last_good,
            rejection: Some(why),
        },
    }
}

fn examine_file(builds: &Builds, path: &Path) -> (Option<Stamp>, Result<Build, BuildError>) {
    let started = Instant::now();
    loop {
        let stamp = Stamp::of(path);
        let settled = stamp.filter(|stamp| stamp.is_settled());
        let outcome = files::read_bounded(path, MAX_PLUGIN_BYTES)
            .map_err(|error| BuildError::Unavailable(format!("it cannot be read ({error})")))
            .and_then(|wasm| {
                build(
                    builds,
                    &files::digest(&wasm),
                    &Origin::File(path.to_owned()),
                    &wasm,
                )
            });
        let still_arriving = || stamp.is_some_and(|stamp| changes_soon(path, stamp));
        if outcome.is_ok() || started.elapsed() > LONGEST_COPY || !still_arriving() {
            return (settled, outcome);
        }
    }
}

fn changes_soon(path: &Path, stamp: Stamp) -> bool {
    while Stamp::of(path) == Some(stamp) {
        if stamp.age() > COPY_PAUSE {
            return false;
        }
        thread::sleep(Duration::from_millis(10));
    }
    true
}

fn build(builds: &Builds, digest: &str, origin: &Origin, wasm: &[u8]) -> Result<Build, BuildError> {
    let manifest = builds.prepare(
        &Job {
            digest: digest.to_owned(),
            settings: None,
        },
        origin,
        Some(wasm),
    )?;
    Ok(Build {
        digest: digest.into(),
        manifest: Arc::new(manifest),
    })
}
