//! A plugin's own project: its files, its language, and the toolchain that builds it.

mod component;
pub mod embedded;
pub mod languages;
pub mod project;
pub mod workshop;
