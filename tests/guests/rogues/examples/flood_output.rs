//! Prints without end.

use std::io::Write;

use test_rogues::{Outcome, rogue};

rogue!({});

fn act(wild: bool) -> Outcome {
    for _ in 0..if wild { usize::MAX } else { 100 } {
        std::io::stdout().write_all(&[b'.'; 1024])?;
    }
    Ok("done".to_owned())
}
