//! Writes where it is only granted to read.

use std::fs;

use test_rogues::{Outcome, done, path, rogue};

rogue!({"write": ["data", "out"]});

fn act(wild: bool) -> Outcome {
    done(fs::write(
        path(wild, "data/open.txt", "out/new.txt"),
        "changed",
    ))
}
