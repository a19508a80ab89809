//! `tenter-hook`: the same as `tenter hook`, in a binary small enough to start twice as fast.
//!
//! It has no compiler and no HTTP client, and runs the `tenter` beside it when it needs either.

use std::convert::Infallible;
use std::env;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use pico_args::Arguments;
use tenter_dialects::Hints;
use tenter_hook::Invocation;

fn main() -> ExitCode {
    match invocation(Arguments::from_env()) {
        Ok(invocation) => tenter_hook::run(invocation),
        Err(error) => {
            let _ = writeln!(
                io::stderr(),
                "tenter-hook: {error}. It takes the flags that `tenter hook --help` lists."
            );
            // The status that makes an agent block, since a mistyped flag must not switch guards off.
            ExitCode::from(2)
        }
    }
}

fn invocation(mut arguments: Arguments) -> Result<Invocation, Box<dyn std::error::Error>> {
    let invocation = Invocation {
        hints: Hints {
            agent: arguments.opt_value_from_str("--agent")?,
            event: arguments.opt_value_from_str("--event")?,
        },
        plugins: arguments
            .values_from_fn("--plugins", |path| Ok::<_, Infallible>(PathBuf::from(path)))?,
        deadline: arguments
            .opt_value_from_str("--deadline")?
            .map(Duration::from_secs),
        tenter: env::current_exe()?
            .with_file_name("tenter")
            .with_extension(env::consts::EXE_EXTENSION),
        slim: true,
    };
    match arguments.finish().first() {
        Some(unknown) => Err(format!("unknown argument {unknown:?}").into()),
        None => Ok(invocation),
    }
}
