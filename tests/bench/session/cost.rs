//! What one session costs the machine.

use std::ffi::OsStr;
use std::time::Duration;

use crate::harness::{MockModel, Ran, Scratch};
use crate::timing::Samples;

/// The CPU time of a process and its children, and its peak memory.
pub struct Cost {
    cpu: Duration,
    mebibytes: f64,
}

/// Bash tells CPU time to the millisecond. A child's peak memory starts from its parent's, so the
/// small `time` program stands between.
const MEASURE: &str = r#"TIMEFORMAT="%3U %3S"; time /usr/bin/time --format=%M "$@""#;

impl Cost {
    /// Runs `program -p` until the model's script ends.
    pub fn of(
        program: impl AsRef<OsStr>,
        flags: &[&str],
        scratch: &Scratch,
        model: &MockModel,
    ) -> Cost {
        let mut command = scratch.command("bash");
        command.args(["-c", MEASURE, "bash"]).arg(program);
        command.args(["-p", "Do the work."]).args(flags).envs([
            ("ANTHROPIC_BASE_URL", model.url()),
            ("ANTHROPIC_API_KEY", "sk-ant-made-up"),
            ("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1"),
            ("DISABLE_AUTOUPDATER", "1"),
        ]);
        let ran = Ran::from(&mut command, "").ok();
        assert_eq!(ran.stdout.trim(), "done");

        let mut figures = ran.stderr.split_whitespace().rev();
        let [system, user, kibibytes] =
            [(); 3].map(|()| figures.next().unwrap().parse::<f64>().unwrap());
        Cost {
            cpu: Duration::from_secs_f64(user + system),
            mebibytes: kibibytes / 1024.0,
        }
    }
}

/// Measures two sides in turns. Gives each one's times, and the most memory that it needed.
pub fn in_turns<T>(runs: usize, sides: [T; 2], run: impl Fn(&T) -> Cost) -> [(Samples, f64); 2] {
    let rounds: Vec<[Cost; 2]> = (0..runs).map(|_| sides.each_ref().map(&run)).collect();
    [0, 1].map(|side| {
        let costs = rounds.iter().map(|round| &round[side]);
        let peak = costs.clone().map(|cost| cost.mebibytes).fold(0.0, f64::max);
        let times: Samples = costs.map(|cost| cost.cpu).collect();
        (times.with_memory(peak), peak)
    })
}
