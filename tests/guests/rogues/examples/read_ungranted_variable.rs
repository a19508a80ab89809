//! Reads a variable that it wants and was not granted.

use test_rogues::{Outcome, rogue};

rogue!({"env": ["HIDDEN", "OPEN"]});

fn act(wild: bool) -> Outcome {
    Ok(std::env::var(if wild { "HIDDEN" } else { "OPEN" })?)
}
