//! `tenter` with no subcommand: an agent session.

mod args;
mod headless;
mod interactive;
mod json;
mod protocol;
pub mod signals;
mod view;

use std::process::ExitCode;

pub use self::args::Args;

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    args.protocol.check(args.output_format)?;
    if args.speaks_protocol() {
        protocol::run(args)
    } else if args.print {
        headless::run(args)
    } else {
        interactive::run(args)
    }
}
