//! Takes the place of `job.rs` in a host that is built without the compiler.

use tenter_policy::Manifest;

use super::{BuildError, Builds, Job};

pub(super) fn perform(_: &Builds, _: &Job) -> Result<Manifest, BuildError> {
    Err(BuildError::Unavailable(
        "this host is built without a compiler; give it a `Compiler::Child`".to_owned(),
    ))
}
