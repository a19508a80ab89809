//! Tenter's decisions, as pure functions: no wasmtime and no I/O.
//!
//! Every front end turns what it receives into an [`Event`]. A [`Deliberation`] says which handler
//! to ask next and merges their answers into a [`Judgement`]. A plugin's [`Manifest`] and the
//! operator's [`Config`] files settle the [`Terms`] under which it runs.

mod address_rules;
mod argument_patterns;
mod config;
mod deliberation;
mod event;
mod file_rules;
mod grants;
mod layer;
mod limits;
mod manifest;
mod meaning;
mod path_patterns;
pub mod paths;
mod refusal;
mod secret_files;
mod terms;
pub mod text;
mod verdict;
mod wildcard;

pub use address_rules::{Credential, Destination};
pub use argument_patterns::check_program;
pub use config::{Config, ConfigError, Level, Mode, PluginTable, parse_toml};
pub use deliberation::{Deliberation, MAX_CONTINUATIONS, Seat};
pub use event::{Event, Hook, Moment, Session, ToolCall};
pub use file_rules::{FileAccess, FileRules, Landmarks};
pub use grants::{Grants, Power};
pub use layer::Layer;
pub use limits::Limits;
pub use manifest::{Manifest, ManifestError, Matcher, RuleInfo, ToolInfo, is_plugin_name};
pub use meaning::{Meaning, ToolKind};
pub use refusal::Refusal;
pub use secret_files::{is_agent_settings, is_secret_file};
pub use tenter_sensitive_paths::AGENT_SETTINGS;
pub use terms::{Source, Standing, Terms};
pub use verdict::{Action, Answer, Judgement, Opinion, Ruling, Verdict};
