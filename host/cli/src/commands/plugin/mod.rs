//! `tenter plugin`: lists, installs and configures plugins.

pub mod card;
