//! Opens a pipe that nobody writes to, which would hold a thread for ever.

use std::fs;

use test_rogues::{Outcome, path, rogue};

rogue!({"read": ["data"]});

fn act(wild: bool) -> Outcome {
    Ok(fs::read_to_string(path(
        wild,
        "data/fifo",
        "data/open.txt",
    ))?)
}
