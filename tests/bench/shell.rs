//! Shell analysis, and the default guards on inputs far above the usual size.

use std::hint::black_box;
use std::sync::Arc;

use tenter_runtime::policy::{Event, Moment, Verdict};
use tenter_runtime::shell::{Context, analyse};
use tenter_runtime::{Host, Options};

use crate::harness::Scratch;
use crate::timing::Samples;

const CONTEXT: Context<'_> = Context {
    cwd: "/home/dev/project",
    home: "/home/dev",
    temp: "/tmp",
};

const TYPICAL: &[&str] = &[
    "git status --short",
    "cd web && npm run build 2>&1 | tail -20",
    "grep -rn \"fn main\" src --include='*.rs' | head",
    "git add -A && git commit -m \"Fix the parser's error message\"",
    "find . -name '*.pyc' -not -path './.venv/*' -delete",
    "RUST_LOG=debug cargo test -p parser -- --nocapture > /tmp/log.txt",
];

pub fn analyses() {
    let mut commands = TYPICAL.iter().cycle();
    Samples::of(20_000, || {
        drop(black_box(analyse(commands.next().unwrap(), &CONTEXT)))
    })
    .print("shell analysis, typical commands", "goal 30 µs");

    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()
        .unwrap();
    let scratch = Scratch::new();
    let host = Host::open(Options {
        bundle: tenter_bundled::BUNDLE,
        ..scratch.options()
    })
    .unwrap();
    let scaling = |path: &str, bytes: usize, event: &dyn Fn(usize) -> Event| {
        let [small, large] = [bytes / 10, bytes].map(|bytes| {
            let event = event(bytes);
            Samples::of(10, || {
                assert_eq!(
                    runtime.block_on(host.dispatch(&event)).verdict,
                    Verdict::Pass
                )
            })
        });
        large.print(
            path,
            &format!("{:.1} × a tenth of the size", large.over(&small)),
        );
    };
    let lines = |bytes: usize, line: &dyn Fn(usize) -> String| {
        (0..bytes / line(1000).len()).map(line).collect::<String>()
    };
    let source =
        |number| format!("    let value_{number} = compute(&input[{number}..], \"a label\")?;\n");
    scaling("default guards, a 1 MB here-document", 1 << 20, &|bytes| {
        scratch.shell_call(&format!(
            "cat > a.rs <<'END'\n{}END\n",
            lines(bytes, &source)
        ))
    });
    scaling("default guards, 1 MB of commands", 1 << 20, &|bytes| {
        scratch.shell_call(&lines(bytes, &|number| {
            format!("grep -c \"item {number}\" src/module_{number}.rs | sort -n\n")
        }))
    });
    scaling("default guards, a 10 MB output", 10 << 20, &|bytes| {
        let before = scratch.shell_call("cat a.rs");
        let call = Arc::clone(before.call().unwrap());
        Event {
            moment: Moment::PostToolUse {
                call,
                output: lines(bytes, &source).into(),
                failed: false,
            },
            ..before
        }
    });
}
