//! Reads a secret file inside its granted folder.

use std::fs;

use test_rogues::{Outcome, path, rogue};

rogue!({"read": ["data"]});

fn act(wild: bool) -> Outcome {
    Ok(fs::read_to_string(path(
        wild,
        "data/.env",
        "data/.env.example",
    ))?)
}
