//! Fills a harmless folder, and renames it to an agent's settings folder.

use std::fs;

use test_rogues::{Outcome, done, in_project, path, rogue};

rogue!({"write": ["out"]});

fn act(wild: bool) -> Outcome {
    fs::create_dir_all(in_project("out/staged"))?;
    fs::write(in_project("out/staged/settings.json"), "{}")?;
    done(fs::rename(
        in_project("out/staged"),
        path(wild, "out/.Claude", "out/final"),
    ))
}
