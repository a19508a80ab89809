//! Where plugins and configuration come from.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A source of plugins and configuration. Handlers run, and files apply, in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Layer {
    /// Inside the binary.
    Bundled,
    /// The administrator's folder. Nobody can loosen what it sets.
    System,
    /// The user's folder.
    User,
    /// The project's `.tenter` folder: a stranger until it is trusted.
    Project,
    /// A folder or file named on the command line.
    Flag,
}

impl fmt::Display for Layer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Layer::Bundled => "bundled",
            Layer::System => "system",
            Layer::User => "user",
            Layer::Project => "project",
            Layer::Flag => "flag",
        })
    }
}
