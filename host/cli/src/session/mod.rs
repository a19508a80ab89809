//! `tenter` with no subcommand: an agent session.

mod args;
mod headless;
mod interactive;
mod json;
mod prompt;
mod protocol;
mod view;

use std::process::ExitCode;
use std::time::Duration;

pub use self::args::Args;

/// How long hooks and tools get to tidy up after a signal.
const SHUTDOWN_GRACE: Duration = Duration::from_secs(5);

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    args.protocol.check(args.output_format)?;
    if args.speaks_protocol() {
        // It refuses unsupported flags itself, since the SDKs raise only what a message says.
        return protocol::run(args);
    }
    args.protocol.check_supported()?;
    if args.print {
        headless::run(args)
    } else {
        interactive::run(args)
    }
}
