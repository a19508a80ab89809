//! A session of `Read` calls, beside Claude Code.

use std::path::Path;

use super::cost::{Cost, in_turns};
use super::{read_of_new_file, warm_scratch};
use crate::harness::{MockModel, repository};
use crate::timing::at_least;

pub fn beside_claude_code() {
    let claude = repository().join("target/agents/node_modules/.bin/claude");
    assert!(claude.exists(), "`make bench` installs Claude Code");
    let programs = [Path::new(env!("CARGO_BIN_EXE_tenter")), &claude];
    for (calls, runs) in [(50, 7), (500, 3)] {
        let [(ours, our_peak), (theirs, their_peak)] =
            in_turns(runs, programs, |program| session(program, calls));
        theirs.print(&format!("Claude Code, CPU time of {calls} Read calls"), "");
        ours.print(
            &format!("tenter -p, CPU time of {calls} Read calls"),
            &format!(
                "{}; {}",
                at_least(theirs.over(&ours), "× less time", 20.0),
                at_least(their_peak / our_peak, "× less memory", 4.0)
            ),
        );
    }
}

fn session(program: &Path, calls: usize) -> Cost {
    let scratch = warm_scratch();
    let turns = (0..calls).map(|part| read_of_new_file(&scratch, part));
    let model = MockModel::start(turns.collect());
    Cost::of(program, &[], &scratch, &model)
}
