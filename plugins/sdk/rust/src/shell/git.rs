//! Finds git's subcommand behind its own options.

use super::args::Args;
use super::{Command, Word};

/// git's own options that take a value.
pub const VALUED: &str =
    "-C -c --git-dir --work-tree --namespace --config-env --super-prefix --attr-source";

/// A run of git.
#[derive(Debug)]
pub struct Git<'a> {
    /// The subcommand, such as `push`.
    pub name: &'a str,
    /// The subcommand's arguments.
    pub words: &'a [Word],
    folder: Option<&'a str>,
}

impl Command {
    /// What it does, if it is git and has a subcommand.
    pub fn git(&self) -> Option<Git<'_>> {
        if self.program != "git" {
            return None;
        }
        let (options, rest) = Args::leading(self.args(), VALUED);
        let (name, words) = rest.split_first()?;
        Some(Git {
            name: &name.text,
            words,
            folder: options.value("-C"),
        })
    }
}

impl Git<'_> {
    /// A path among its arguments, as seen from the command's working directory.
    pub fn path(&self, text: &str) -> String {
        super::under(self.folder, text)
    }
}
