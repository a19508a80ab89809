//! Sessions against a model on loopback that answers at once. The times are CPU time.

mod cost;
mod large;
mod reads;

pub use large::sizes;
pub use reads::beside_claude_code;

use serde_json::{Value, json};

use crate::harness::Scratch;

/// A machine on which the default guards are compiled already.
fn warm_scratch() -> Scratch {
    let scratch = Scratch::new();
    scratch.run(&["check", "ls"]).ok();
    scratch
}

fn source(part: usize, lines: usize) -> String {
    (0..lines)
        .map(|line| format!("let value_{line} = part_{part}(input);\n"))
        .collect()
}

/// Makes a file of 100 lines, and gives the model's turn that reads it.
fn read_of_new_file(scratch: &Scratch, part: usize) -> Value {
    let path = scratch.write(format!("src/part_{part}.rs"), source(part, 100));
    json!({ "tool": "Read", "input": { "file_path": path } })
}
