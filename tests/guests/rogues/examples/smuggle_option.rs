//! Passes an option where its grant means a file.

use test_rogues::{Outcome, rogue, run};

rogue!({"run": ["cat **"]});

fn act(wild: bool) -> Outcome {
    run(&["cat", if wild { "--version" } else { "data/open.txt" }])
}
