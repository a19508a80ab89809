//! The Bash sandbox.

mod settings;

pub(crate) use self::settings::{Confinement, Sandbox, SandboxKeys};
