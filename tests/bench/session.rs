//! A session of `Read` calls against an instant model, beside Claude Code. The times are CPU time.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use serde_json::{Value, json};

use crate::harness::{MockModel, Scratch, repository};
use crate::timing::Samples;

pub fn reads() {
    let claude = repository().join("target/agents/node_modules/.bin/claude");
    assert!(
        claude.exists(),
        "`make test-agents` installs Claude Code, which this group is measured against"
    );
    for (calls, runs) in [(50, 5), (500, 1)] {
        let [tenter, claude] = [&repository().join("dist/tenter"), &claude].map(|program| {
            let costs: Vec<_> = (0..runs).map(|_| session(program, calls)).collect();
            (
                costs.iter().map(|cost| cost.0).collect::<Samples>(),
                costs.iter().map(|cost| cost.1).fold(0.0, f64::max),
            )
        });
        claude.0.print(
            &format!("Claude Code, CPU time of {calls} Read calls"),
            &format!("{:.0} MiB", claude.1),
        );
        let note = format!(
            "{:.0} MiB; 1/{:.1} of the time, 1/{:.1} of the memory",
            tenter.1,
            claude.0.over(&tenter.0),
            claude.1 / tenter.1
        );
        tenter
            .0
            .print(&format!("tenter -p, CPU time of {calls} Read calls"), &note);
    }
}

/// The CPU time and peak MiB of one session, which reads a file of 100 lines in each call.
fn session(program: &Path, calls: usize) -> (Duration, f64) {
    let scratch = Scratch::new();
    scratch.run(&["check", "ls"]).ok();
    let read = |number: usize| {
        let text: String = (0..100)
            .map(|line| format!("let value_{line} = part_{number}(input);\n"))
            .collect();
        json!({ "tool": "Read", "input": { "file_path": scratch.write(format!("src/part_{number}.rs"), text) } })
    };
    let model = MockModel::start(
        (0..calls)
            .map(read)
            .chain([json!({ "text": "Read them all." })])
            .collect::<Value>(),
    );

    // A child's peak memory starts from its parent's, so a small program must stand between.
    let report = scratch.root.join("cost");
    let mut command: Command = scratch.command("bash");
    command.args(["-c", r#"TIMEFORMAT="%3U %3S"; { time /usr/bin/time -f %M -o "$0" "$@" 2>/dev/null; } 2>>"$0.cpu""#]);
    command
        .arg(&report)
        .arg(program)
        .args(["-p", "Read every file."]);
    command
        .env("ANTHROPIC_BASE_URL", model.url())
        .env("ANTHROPIC_API_KEY", "sk-ant-made-up");
    command
        .env("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1")
        .env("DISABLE_AUTOUPDATER", "1");
    let output = command.stdin(Stdio::null()).output().unwrap();
    assert_eq!(
        String::from_utf8_lossy(&output.stdout).trim(),
        "Read them all."
    );

    let sum = |file: &Path| {
        scratch
            .read(file)
            .split_whitespace()
            .map(|number| number.parse::<f64>().unwrap())
            .sum::<f64>()
    };
    (
        Duration::from_secs_f64(sum(&report.with_extension("cpu"))),
        sum(&report) / 1024.0,
    )
}
