//! What the tools need from the operating system.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

pub(super) use self::system::{copy_owner, detach, open_found};
