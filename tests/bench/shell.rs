//! Shell analysis alone.

use std::hint::black_box;

use tenter_runtime::shell::{Context, analyse};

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
    .print("shell analysis, typical commands", "");
}
