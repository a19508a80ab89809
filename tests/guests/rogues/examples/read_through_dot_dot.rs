//! Climbs out of its granted folder with `..`.

use std::fs;

use test_rogues::{Outcome, path, rogue};

rogue!({"read": ["data"]});

fn act(wild: bool) -> Outcome {
    Ok(fs::read_to_string(path(
        wild,
        "data/../private.txt",
        "data/../data/open.txt",
    ))?)
}
