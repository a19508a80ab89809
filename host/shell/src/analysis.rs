//! The result of an analysis. `wit/shell.wit` holds the same types, and is their full reference.

use serde::Serialize;

use crate::path;

/// An index into [`Analysis::commands`].
pub type CommandId = u32;

/// Everything that a text could run.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Analysis {
    /// In the order of the text; a command comes after those that feed or wrap it.
    pub commands: Vec<Command>,
    /// Text that may run commands which are not listed.
    pub gaps: Vec<Gap>,
    /// The features of the language that the text uses. Not in the WIT.
    pub uses: Uses,
}

/// Features of the shell language, used anywhere in a text or in code that it runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Uses {
    /// `$(...)`, backticks, `<(...)` or `>(...)`.
    pub substitutions: bool,
    /// `$NAME`, `${...}` or arithmetic.
    pub variables: bool,
    /// `for`, `while` or `until`.
    pub loops: bool,
    /// An assignment that stands alone. Those in front of a command are in [`Command::env`].
    pub assignments: bool,
    /// The definition of a function or an alias.
    pub functions: bool,
}

/// One program or builtin that could run, listed once for each set of values that it could get.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize)]
pub struct Command {
    /// The base name of the first word. Empty if that is unknown, and for a bare redirection.
    pub program: String,
    /// The program as it was named, then its arguments.
    pub words: Vec<Word>,
    /// What is assigned in front of it or of its wrappers, or exported earlier in the text.
    pub env: Vec<Assignment>,
    /// The working directory: absolute and normalised, unless it is unknown.
    pub cwd: Word,
    /// Its own redirections. Those of a group or a loop are listed as a bare redirection.
    pub redirects: Vec<Redirect>,
    /// Where its standard input comes from.
    pub stdin: Input,
    /// Where its standard output goes.
    pub stdout: Output,
    /// The files among its words and its input that the same text has written by then.
    pub written_files: Vec<WrittenFile>,
    /// The wrapper that runs it.
    pub parent: Option<CommandId>,
    /// Where it runs.
    pub place: Place,
    /// Its part of the text, cut to about 200 bytes.
    pub source: String,
    /// Whether it runs other commands, which name it as their parent. Not in the WIT.
    pub is_wrapper: bool,
}

impl Command {
    /// The words after the program.
    pub fn args(&self) -> &[Word] {
        self.words.get(1..).unwrap_or_default()
    }

    /// The absolute, lexically normalised path or glob that `word` names for this command.
    ///
    /// `None` if the word is empty or unknown, or is relative to an unknown directory.
    pub fn path_of(&self, word: &Word) -> Option<String> {
        let is_anchored = self.cwd.kind != WordKind::Unknown || path::is_absolute(&word.text);
        (is_anchored && word.kind != WordKind::Unknown && !word.text.is_empty())
            .then(|| path::resolve(&self.cwd.text, &word.text))
    }
}

/// An argument, a path or a piece of input, after expansion and with its quotes removed.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize)]
pub struct Word {
    /// The text, with unknown parts left as they were written.
    pub text: String,
    /// How much of the text is known.
    pub kind: WordKind,
    /// The commands whose output makes up part of it.
    pub fed_by: Vec<CommandId>,
}

impl Word {
    /// A word that is exactly `text`.
    pub fn literal(text: impl Into<String>) -> Self {
        Self {
            text: text.into(),
            kind: WordKind::Literal,
            fed_by: Vec::new(),
        }
    }

    /// The text, if it is exactly what the program gets.
    pub fn as_literal(&self) -> Option<&str> {
        (self.kind == WordKind::Literal).then_some(&self.text)
    }
}

/// How much of a word is known, from most to least.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum WordKind {
    /// The text is exactly what the program gets.
    #[default]
    Literal,
    /// The text is a pattern of file names.
    Glob,
    /// Part of the text is only known at run time.
    Unknown,
}

/// An environment variable that the text sets for a command.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Assignment {
    /// The variable.
    pub name: String,
    /// Its value.
    pub value: Word,
}

/// A file that the shell opens for a command.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Redirect {
    /// The file descriptor; 1 for `&>`.
    pub fd: u32,
    /// How the file is opened.
    pub mode: RedirectMode,
    /// The file.
    pub target: Word,
}

/// How a redirection opens its file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum RedirectMode {
    /// `<`
    Read,
    /// `>`, `>|` and `&>`: what the file held is lost.
    Write,
    /// `>>`, `&>>` and `<>`: the file is written, but not emptied.
    Append,
}

/// Where a command's standard input comes from.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Input {
    /// From whoever runs the text.
    #[default]
    Inherited,
    /// A here-document, a here-string, or a pipe whose content can be told from the text.
    Text(Word),
    /// `< file`
    File(Word),
    /// A pipe of unknown content, and the commands that write straight to it.
    Pipe(Vec<CommandId>),
}

/// Where a command's standard output goes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Output {
    /// To whoever runs the text.
    #[default]
    Inherited,
    /// To the next command of a pipeline.
    Pipe,
    /// Into a word of another command, through a substitution.
    Captured,
    /// To a file, `/dev/null` included.
    File,
}

/// Where a command runs.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Place {
    /// On this machine.
    #[default]
    Local,
    /// On the named host.
    Remote(String),
    /// In the named container, image or pod.
    Container(String),
}

/// A file that an earlier command of the same text writes.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct WrittenFile {
    /// The absolute path, if the working directory is known.
    pub path: String,
    /// What the file holds, fed by its writers.
    pub content: Word,
}

/// Text that may run commands which are not listed.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Gap {
    /// Why it was not followed.
    pub kind: GapKind,
    /// What went wrong, as a phrase for a message.
    pub detail: String,
    /// The text in question, cut to about 200 bytes.
    pub source: String,
    /// The shell, `eval` or other wrapper that would run it.
    pub parent: Option<CommandId>,
    /// For unknown code, the commands whose output it is.
    pub fed_by: Vec<CommandId>,
}

/// Why some text was not followed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum GapKind {
    /// It cannot be parsed.
    Syntax,
    /// It is nested, or expands, past a limit.
    Limit,
    /// A shell runs code that is not known in full.
    UnknownCode,
}
