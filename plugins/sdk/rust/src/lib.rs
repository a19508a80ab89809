//! Write a Tenter plugin in Rust.
