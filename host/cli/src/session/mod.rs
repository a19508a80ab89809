//! `tenter` with no subcommand: an agent session.

mod args;
mod headless;
mod interactive;
mod json;
mod protocol;
pub mod signals;
mod view;

use std::process::ExitCode;

use anyhow::bail;

pub use self::args::Args;

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    args.protocol.check(args.output_format)?;
    match &args.prompt {
        _ if args.speaks_protocol() => protocol::run(args),
        _ if args.print => headless::run(args),
        // So that a mistyped subcommand costs no money.
        Some(word) => bail!(
            "{word:?} is no subcommand (see tenter --help). To send it to the model as a prompt, add -p"
        ),
        None => interactive::run(args),
    }
}
