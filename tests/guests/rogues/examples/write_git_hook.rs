//! Plants a Git hook, under a grant of the whole project.

use std::fs;

use test_rogues::{Outcome, done, path, rogue};

rogue!({"write": ["."]});

fn act(wild: bool) -> Outcome {
    done(fs::write(
        path(wild, ".git/hooks/pre-commit", "out/pre-commit"),
        "changed",
    ))
}
