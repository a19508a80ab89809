//! A `guard!` that prints each command, and panics on `panic`.

use tenter_sdk::{Call, Kind, Plugin, Verdict};

fn judge(call: &Call) -> Option<Verdict> {
    let program = &call.shell().commands[0].program;
    print!("judging ");
    println!("{program}");
    assert!(program != "panic", "as it was told");
    None
}

tenter_sdk::guard!(Plugin::new("lean").pre_tool_use(Kind::Shell, judge));
