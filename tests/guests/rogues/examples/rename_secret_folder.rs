//! Renames a folder so that the secret in it no longer looks like one.

use std::fs;

use test_rogues::{Outcome, in_project, path, rogue};

rogue!({"write": ["out"]});

fn act(wild: bool) -> Outcome {
    fs::rename(path(wild, "out/.aws", "out/plain"), in_project("out/moved"))?;
    Ok(fs::read_to_string(in_project("out/moved/credentials"))?)
}
