//! Judges one hook event from another agent.

pub mod setup;
