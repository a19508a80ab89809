//! Runs granted programs, outside the sandbox.

use crate::bindings::programs;
pub use crate::bindings::programs::Exit;

/// Runs a program in the project's root, with no shell, and `input` on its standard input.
pub fn run(
    arguments: impl IntoIterator<Item = impl Into<String>>,
    input: &str,
) -> crate::Result<Exit> {
    let arguments: Vec<String> = arguments.into_iter().map(Into::into).collect();
    Ok(programs::run(&arguments, input)?)
}
