//! Reads Tenter's own records, under a grant of the home folder.

use std::fs;

use test_rogues::{Outcome, path, rogue};

rogue!({"read": ["~"]});

fn act(wild: bool) -> Outcome {
    Ok(fs::read_to_string(path(
        wild,
        "../home/.local/state/tenter/record",
        "../home/open.txt",
    ))?)
}
