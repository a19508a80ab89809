//! Makes a huge file without writing it.

use std::fs;

use test_rogues::{Outcome, done, in_project, rogue};

rogue!({"write": ["out"]});

fn act(wild: bool) -> Outcome {
    done(
        fs::File::create(in_project("out/stretched"))?.set_len(if wild {
            1 << 40
        } else {
            1 << 10
        }),
    )
}
