//! Stops shell commands that destroy work, data or infrastructure.

use tenter_sdk::{Call, Kind, Plugin, Verdict};

fn judge(call: &Call) -> Option<Verdict> {
    let commands = &call.shell().commands;
    let reset = commands.iter().find(|command| {
        let has = |word: &str| command.args().iter().any(|arg| arg.text == word);
        command.program == "git" && has("reset") && has("--hard")
    })?;
    let reason = format!(
        "`{}` discards uncommitted work. Use `git stash` instead.",
        reset.source
    );
    Some(Verdict::deny("git.reset-hard", reason))
}

tenter_sdk::plugin!(
    Plugin::new("shell-guard")
        .rule("git.reset-hard", "Discarding all uncommitted work")
        .pre_tool_use(Kind::Shell, judge)
);
