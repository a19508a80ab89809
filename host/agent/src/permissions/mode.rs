//! What happens to calls that no rule covers.

use std::fmt;
use std::str::FromStr;

use serde::de::IntoDeserializer;
use serde::{Deserialize, Serialize};

/// A permission mode.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Mode {
    /// Reads inside the project run; the person is asked about the rest.
    #[default]
    Default,
    /// What would be asked is denied.
    DontAsk,
    /// Edits inside the project run too.
    AcceptEdits,
    /// Nothing may be changed, whatever the rules allow.
    Plan,
    /// Edits inside the project run, and a small model judges what would be asked.
    Auto,
    /// Everything runs that no hook, deny rule or ask rule stops.
    BypassPermissions,
}

impl Mode {
    /// The name in flags, settings and hook payloads.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Default => "default",
            Self::DontAsk => "dontAsk",
            Self::AcceptEdits => "acceptEdits",
            Self::Plan => "plan",
            Self::Auto => "auto",
            Self::BypassPermissions => "bypassPermissions",
        }
    }

    /// Whether it lets calls run unasked that `default` would not.
    pub fn loosens(self) -> bool {
        self.width() > Self::Default.width()
    }

    /// The mode of a subagent that asks for `wanted`. It can be narrower, and never wider.
    #[must_use]
    pub fn narrowed_to(self, wanted: Option<Self>) -> Self {
        wanted
            .filter(|wanted| wanted.width() < self.width())
            .unwrap_or(self)
    }

    fn width(self) -> u8 {
        match self {
            Self::Plan => 0,
            Self::DontAsk => 1,
            Self::Default => 2,
            Self::AcceptEdits => 3,
            Self::Auto => 4,
            Self::BypassPermissions => 5,
        }
    }
}

impl FromStr for Mode {
    type Err = serde::de::value::Error;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        Self::deserialize(name.into_deserializer())
    }
}

impl fmt::Display for Mode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}
