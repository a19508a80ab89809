//! The Bash sandbox. The kernel holds a command to limits that come from the permission rules.

#[cfg(target_os = "linux")]
mod linux;
mod settings;
#[cfg(not(target_os = "linux"))]
mod unsupported;

#[cfg(target_os = "linux")]
pub(crate) use self::linux::Jail;
pub(crate) use self::settings::{Confinement, Sandbox, SandboxKeys};
#[cfg(not(target_os = "linux"))]
pub(crate) use self::unsupported::Jail;

/// Why commands are refused, and the mend.
fn unavailable(cause: impl std::fmt::Display) -> std::io::Error {
    std::io::Error::other(format!(
        "the settings ask for a sandbox, which cannot be had ({cause}). It needs Linux with \
         bubblewrap and user namespaces; in a container, try sandbox.enableWeakerNestedSandbox. \
         The user can also set sandbox.enabled to false"
    ))
}
