//! What a shell command would do, without running it.
//!
//! [`analyse`] parses the text (`syntax`), then walks it as bash would (`walk`), but down every
//! branch at once (`state`) and with holes in place of what only a run could tell (`holes`).
//! It reads no file and no environment variable, and remembers nothing between calls.
//!
//! ```
//! let context = tenter_shell::Context { cwd: "/srv/app", home: "/home/me", temp: "/tmp" };
//! let analysis = tenter_shell::analyse("d=logs; cd ~ && sudo rm -r $d", &context);
//! let rm = &analysis.commands[2];
//! assert_eq!(rm.path_of(&rm.words[2]).as_deref(), Some("/home/me/logs"));
//! ```

mod analysis;
mod braces;
mod choices;
mod escapes;
mod fields;
mod holes;
mod limits;
mod options;
mod path;
mod pattern;
mod state;
mod syntax;
mod table;
mod walk;
mod wrappers;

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
pub fn analyse(command: &str, context: &Context) -> Analysis {
    walk::analyse(command, context)
}
