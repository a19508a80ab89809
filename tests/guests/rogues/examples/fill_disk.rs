//! Writes without end.

use std::fs;
use std::io::Write;

use test_rogues::{Outcome, path, rogue};

rogue!({"write": ["out"]});

fn act(wild: bool) -> Outcome {
    let mut file = fs::File::create(path(wild, "out/huge", "out/small"))?;
    for _ in 0..if wild { usize::MAX } else { 200 } {
        file.write_all(&[1; 4096])?;
    }
    Ok("done".to_owned())
}
