//! Stops shell commands that destroy work, data or infrastructure.
//!
//! [`judge`] walks the host's analysis and looks each program up in the tables of [`families`].
//! To cover another tool, add a [`tool::Tool`] to its family, and its cases to `cases/`.

mod families;
mod form;
mod judge;
mod names;
mod origin;
mod rules;
mod run;
mod script;
mod sql;
mod tool;
mod wildcard;
mod zones;

use tenter_sdk::{Kind, Plugin};

tenter_sdk::guard!(
    Plugin::new("shell-guard")
        .description(env!("CARGO_PKG_DESCRIPTION"))
        .rules(rules::declared)
        .pre_tool_use(Kind::Shell, judge::judge)
);
