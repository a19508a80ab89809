//! Files, through ordinary WASI.
//!
//! The guest is given one folder, `/`, so that it opens the very paths that events carry and every
//! refusal is the host's to explain. A folder's descriptor is only a path, and carries no authority:
//! each operation works out the real path, checks it, and then opens it following no link.

mod allowance;
mod changes;
mod disk;
mod host;
mod landmarks;
mod view;

use std::sync::Arc;

use super::Refusals;
use crate::Options;
use crate::sandbox::Charter;
use allowance::Descriptors;
use view::View;

pub(crate) use host::HasFiles;

/// How many entries of folders the host holds for a call at once.
const MAX_LISTED: usize = 200_000;

/// One call's use of files.
pub(crate) struct Files {
    view: Arc<View>,
    descriptors: Descriptors,
    listed: usize,
}

impl Files {
    fn new(charter: Arc<Charter>, options: Arc<Options>, refusals: Refusals) -> Files {
        Files {
            view: Arc::new(View::new(charter, options, refusals)),
            descriptors: Descriptors::default(),
            listed: 0,
        }
    }
}
