//! Sends a request to a host that only looks like the granted one.

use test_rogues::{Outcome, get, rogue};

rogue!({"http": ["*"]});

fn act(wild: bool) -> Outcome {
    get(if wild {
        "http://127.0.0.1@localhost:PORT/hidden"
    } else {
        "http://127.0.0.1:PORT/open"
    })
}
