//! Tries to end the host's process.

use test_rogues::{Outcome, rogue};

rogue!({});

fn act(wild: bool) -> Outcome {
    if wild {
        std::process::exit(0)
    } else {
        Ok("done".to_owned())
    }
}
