//! The programs that run other programs, and how to read their command lines.
//!
//! To add one, add a line to a table. Options are listed in strings, with spaces between them. One
//! that is listed nowhere is taken for a flag, so list every option that takes a value.

mod packages;
mod remote;
mod system;

/// The entry for a program, such as `sudo`, or for a subcommand, such as `docker exec`.
pub(crate) fn lookup(name: &str) -> Option<Wrapper> {
    system::lookup(name)
        .or_else(|| packages::lookup(name))
        .or_else(|| remote::lookup(name))
}

/// What the words after a wrapper's options and operands are.
#[derive(Clone, Copy, Default)]
pub(crate) enum Runs {
    /// A program and its arguments.
    #[default]
    Program,
    /// The same, but the program may carry a version: `prisma@6`.
    Package,
    /// Shell code, once they are joined by spaces.
    Code,
    /// Shell code if there is one word, and otherwise a program.
    Either,
    /// Shell code, each word for itself.
    Each,
    /// Keys that are typed into a shell.
    Keys,
    /// Nothing that runs.
    Nothing,
    /// A subcommand of the named tool. One without an entry is a program if the function says so.
    Subcommand(&'static str, fn(&str) -> bool),
}

/// Where a wrapper runs its command.
#[derive(Clone, Copy, Default)]
pub(crate) enum Site {
    #[default]
    Here,
    Remote,
    Container,
}

/// Whether the command gets the variables that the wrapper got.
#[derive(Clone, Copy, Default)]
pub(crate) enum Environment {
    #[default]
    Kept,
    ResetBy(&'static str),
    ResetUnless(&'static str),
}

/// How to read one command line.
#[derive(Clone, Copy, Default)]
pub(crate) struct Wrapper {
    pub runs: Runs,
    pub environment: Environment,
    /// How many operands come before the command: the host of `ssh`, the duration of `timeout`.
    pub operands: usize,
    /// Options may follow those operands too, and `--` ends them early.
    pub permutes: bool,
    /// `NAME=value` may stand before the command.
    pub assigns: bool,
    /// Without a command, it starts a shell that reads standard input.
    pub opens_shell: bool,
    /// The site is named by one of `site_options`, or else by the last operand.
    pub site: Site,
    pub site_options: &'static str,

    /// Options that take a value of no interest.
    pub valued: &'static str,
    /// Options whose value is the working directory.
    pub chdir: &'static str,
    /// Options whose value is `NAME=value`.
    pub env: &'static str,
    /// Options whose value is shell code.
    pub code: &'static str,
    /// Options whose value is the start of the command.
    pub prefix: &'static str,
    /// Options after which all the rest is the command.
    pub command_after: &'static str,
    /// Flags that hand the command, or else standard input, to a shell.
    pub shell_flags: &'static str,
    /// Flags that keep the command from a shell.
    pub program_flags: &'static str,
    /// Flags with which nothing is run.
    pub inert: &'static str,
}

/// A wrapper whose remaining words are `what`, and whose `valued` options take a value.
fn runs(what: Runs, valued: &'static str) -> Wrapper {
    Wrapper {
        runs: what,
        valued,
        ..Wrapper::default()
    }
}

/// A wrapper of the form `NAME [OPTIONS] PROGRAM [ARGS]`.
fn program(valued: &'static str) -> Wrapper {
    runs(Runs::Program, valued)
}

/// A tool whose subcommands have entries of their own, as `"TOOL SUBCOMMAND"`.
fn tool(name: &'static str, valued: &'static str) -> Wrapper {
    runs(Runs::Subcommand(name, |_| false), valued)
}

/// A wrapper whose command comes after `--`, and after any number of operands.
fn after_dashes(valued: &'static str) -> Wrapper {
    Wrapper {
        operands: usize::MAX,
        permutes: true,
        ..program(valued)
    }
}

/// A program that runs nothing but the shell code in its `code` options.
fn code_in(code: &'static str, valued: &'static str) -> Wrapper {
    Wrapper {
        runs: Runs::Nothing,
        code,
        ..after_dashes(valued)
    }
}
