//! Why a plugin may not do something, and what would let it.

use crate::{Grants, Standing};

/// Why a capability was refused.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// The manifest does not ask for it. This entry would.
    NotWanted(&'static str, String),
    /// The operator has not granted it. This entry would.
    NotGranted(&'static str, String),
    /// No grant allows it, for this reason.
    Never(&'static str),
}

impl Refusal {
    /// The reason and the mend, as the end of a sentence.
    pub fn explain(&self, plugin: &str, standing: Standing) -> String {
        match self {
            Refusal::Never(reason) => (*reason).to_owned(),
            _ if standing == Standing::Stranger => {
                "it is not trusted; see `tenter trust`".to_owned()
            }
            Refusal::NotGranted(key, entry) => {
                format!(
                    "it lacks a grant; run `{}`",
                    Grants::of(key, entry).command(plugin)
                )
            }
            Refusal::NotWanted(key, entry) => format!(
                "its manifest does not want that; add {entry:?} to `wants.{key}`, rebuild, and run `{}`",
                Grants::of(key, entry).command(plugin)
            ),
        }
    }
}
