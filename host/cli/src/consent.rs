//! What loosens a policy needs a person: at a terminal, or one who wrote `--yes`.

use std::io::{self, IsTerminal, Write};

use anyhow::{bail, ensure};

use crate::output;
use crate::ui::{BOLD, paint};

/// The flags of every command that may ask first.
#[derive(Clone, Copy, Debug, Default, clap::Args)]
pub struct Consent {
    /// Do not ask. Without a terminal, whatever loosens the policy needs this
    #[arg(long, short)]
    pub yes: bool,
    /// Print the result as JSON; what a person should see goes to standard error
    #[arg(long)]
    pub json: bool,
}

impl Consent {
    /// Where to write for a person.
    pub fn screen(self) -> Box<dyn Write> {
        // Nobody should be asked about something that was sent down a pipe.
        if self.json || !(self.yes || io::stdout().is_terminal()) && can_ask() {
            Box::new(output::aside())
        } else {
            Box::new(output::styled())
        }
    }

    /// Fails unless the person agrees.
    pub fn ask(self, question: &str) -> anyhow::Result<()> {
        if self.yes {
            return Ok(());
        }
        if !can_ask() {
            bail!("nothing was changed: this needs a person, so run it in a terminal or add --yes");
        }
        write!(anstream::stderr(), "{} [y/N] ", paint(BOLD, question))?;
        let mut answer = String::new();
        io::stdin().read_line(&mut answer)?;
        let agreed = matches!(answer.trim().to_lowercase().as_str(), "y" | "yes");
        ensure!(agreed, "nothing was changed");
        Ok(())
    }

    /// Prints the result: `json` if that was asked for, or else `line`.
    pub fn conclude(self, line: &str, json: &serde_json::Value) -> io::Result<()> {
        if self.json {
            writeln!(output::verbatim(), "{json}")
        } else {
            writeln!(
                output::verbatim(),
                "{}",
                tenter_runtime::policy::text::printable(line)
            )
        }
    }
}

fn can_ask() -> bool {
    io::stdin().is_terminal() && io::stderr().is_terminal()
}
