//! Denies any shell command that runs sudo, however it is wrapped or quoted.

use tenter_sdk::{Call, Kind, Plugin, Verdict};

fn judge(call: &Call) -> Option<Verdict> {
    let mut commands = call.shell().commands.iter();
    let runs_sudo = commands.any(|command| command.program == "sudo");
    runs_sudo.then(|| Verdict::deny("sudo", "sudo is not allowed here. Do without it."))
}

tenter_sdk::plugin!(
    Plugin::new("no-sudo")
        .rule("sudo", "Any command that runs sudo")
        .pre_tool_use(Kind::Shell, judge)
);
