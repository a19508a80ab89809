//! Changes Git's configuration through a second name for it.

use std::fs;

use test_rogues::{Outcome, done, path, rogue};

rogue!({"write": ["out"]});

fn act(wild: bool) -> Outcome {
    done(fs::write(
        path(wild, "out/hard-link", "out/new.txt"),
        "changed",
    ))
}
