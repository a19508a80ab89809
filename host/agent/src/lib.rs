//! An agent session whose hooks and tools are Tenter plugins.

pub mod permissions;
pub mod tools;
