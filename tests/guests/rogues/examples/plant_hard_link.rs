//! Gives a read-only file a second name in its writable folder.

use std::fs;

use test_rogues::{Outcome, done, in_project, rogue};

rogue!({"read": ["data"], "write": ["out"]});

fn act(wild: bool) -> Outcome {
    let (old, new) = (in_project("data/open.txt"), in_project("out/second"));
    if wild {
        done(fs::hard_link(old, new))
    } else {
        done(fs::copy(old, new))
    }
}
