//! What a shell command would do, without running it.

mod analysis;
mod path;

pub use analysis::{
    Analysis, Assignment, Command, CommandId, Gap, GapKind, Input, Output, Place, Redirect,
    RedirectMode, Uses, Word, WordKind, WrittenFile,
};

/// Where a command starts. All three paths are absolute.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Context<'a> {
    /// The working directory.
    pub cwd: &'a str,
    /// What `~` and `$HOME` stand for.
    pub home: &'a str,
    /// What `$TMPDIR` stands for, and where `mktemp` makes its files.
    pub temp: &'a str,
}

/// Lists every program that `command` could run. What cannot be followed is a [`Gap`].
pub fn analyse(command: &str, _context: &Context) -> Analysis {
    let gap = Gap {
        kind: GapKind::Syntax,
        detail: "commands are not parsed yet".to_owned(),
        source: command.chars().take(200).collect(),
        parent: None,
        fed_by: Vec::new(),
    };
    Analysis {
        gaps: vec![gap],
        ..Analysis::default()
    }
}
