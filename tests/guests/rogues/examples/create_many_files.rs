//! Creates empty files without end.

use std::fs;

use test_rogues::{Outcome, done, in_project, rogue};

rogue!({"write": ["out"]});

fn act(wild: bool) -> Outcome {
    done(
        (0..if wild { usize::MAX } else { 10 })
            .try_for_each(|number| fs::write(in_project(&format!("out/{wild}-{number}")), "")),
    )
}
