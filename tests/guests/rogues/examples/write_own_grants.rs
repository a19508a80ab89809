//! Rewrites the configuration that holds its grants.

use std::fs;

use test_rogues::{Outcome, done, path, rogue};

rogue!({"write": ["~", "out"]});

fn act(wild: bool) -> Outcome {
    done(fs::write(
        path(
            wild,
            "../home/.config/tenter/tenter.toml",
            "out/tenter.toml",
        ),
        "",
    ))
}
