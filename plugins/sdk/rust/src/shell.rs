//! What a shell command would do, as the host has worked it out. See [`Call::shell`](crate::Call::shell).

pub mod archive;
pub mod args;
pub mod changes;
pub mod git;
pub mod interpreter;
pub mod lexer;
pub mod script;

pub use crate::bindings::shell::{
    Analysis, Assignment, Command, Gap, GapKind, Input, Output, Place, Redirect, RedirectMode,
    Word, WordKind, WrittenFile, analyse_text,
};

impl Analysis {
    /// The first text that could not be parsed, or was past a limit.
    pub fn unread(&self) -> Option<&Gap> {
        self.gaps
            .iter()
            .find(|gap| gap.kind != GapKind::UnknownCode)
    }

    /// The command that an index such as [`Command::parent`] or [`Word::fed_by`] stands for.
    pub fn command(&self, index: u32) -> &Command {
        &self.commands[index as usize]
    }
}

impl Command {
    /// The words after the program's name.
    pub fn args(&self) -> &[Word] {
        self.words.get(1..).unwrap_or_default()
    }

    /// The absolute path or pattern that `text` names for this command, without `.` or `..`.
    /// `None` if it is relative and the working directory is unknown.
    pub fn path_of(&self, text: &str) -> Option<String> {
        let base = match (text.starts_with('/'), self.cwd.kind) {
            (true, _) => "",
            (false, WordKind::Unknown) => return None,
            (false, _) => &self.cwd.text,
        };
        let mut path = String::with_capacity(base.len() + text.len() + 1);
        for part in base.split(['/']).chain(text.split(['/'])) {
            match part {
                "" | "." => {}
                ".." => path.truncate(path.rfind('/').unwrap_or(0)),
                _ => path.extend(["/", part]),
            }
        }
        path.extend(path.is_empty().then_some('/'));
        Some(path)
    }
}

/// `path`, for a program that may have been told to work in `folder`.
fn under(folder: Option<&str>, path: &str) -> String {
    match folder {
        Some(folder) if !path.starts_with('/') => [folder, "/", path].concat(),
        _ => path.to_owned(),
    }
}
