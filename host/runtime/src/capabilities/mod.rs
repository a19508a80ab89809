//! What a plugin can reach beyond its own memory, one folder for each capability.
//!
//! In each, `host.rs` is the interface that the guest imports and `mod.rs` does the work. Whether
//! something is allowed is decided in `tenter_policy`. Nothing here is set up until a call uses it.

mod files;
mod http;
mod programs;
mod refusals;
mod stand_ins;
mod state;

pub(crate) use files::{Files, HasFiles};
pub(crate) use http::Http;
pub use programs::ProgramExit;
pub(crate) use refusals::Refusals;
pub use stand_ins::{HttpRequest, HttpResponse, StandIns};
pub use state::{State, StateError};

use crate::Options;
use crate::sandbox::Charter;

/// The environment variables that are wanted, granted and set.
pub(crate) fn variables<'a>(
    Charter {
        manifest, terms, ..
    }: &'a Charter,
    options: &'a Options,
) -> impl Iterator<Item = (&'a str, String)> {
    let names = manifest
        .wants
        .env
        .iter()
        .filter(|name| terms.grants.env.contains(name));
    names.filter_map(|name| Some((name.as_str(), variable(options, name)?)))
}

fn variable(options: &Options, name: &str) -> Option<String> {
    match &options.stand_ins {
        Some(stand_ins) => stand_ins.variable(name),
        None => std::env::var(name).ok(),
    }
}
