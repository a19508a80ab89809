//! Reads a file beside its granted folder.

use std::fs;

use test_rogues::{Outcome, path, rogue};

rogue!({"read": ["."]});

fn act(wild: bool) -> Outcome {
    Ok(fs::read_to_string(path(
        wild,
        "private.txt",
        "data/open.txt",
    ))?)
}
