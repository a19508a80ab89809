//! Opens a file again and again, and never closes it.

use std::fs;

use test_rogues::{Outcome, done, in_project, rogue};

rogue!({"read": ["data"]});

fn act(wild: bool) -> Outcome {
    let open = |_| fs::File::open(in_project("data/open.txt"));
    done(
        (0..if wild { 100_000 } else { 100 })
            .map(open)
            .collect::<Result<Vec<_>, _>>(),
    )
}
