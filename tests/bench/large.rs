//! Inputs far above the usual size, each against a tenth of it.

use std::fs;
use std::process::Stdio;

use serde_json::{Value, json};
use tenter_runtime::log::Log;

use crate::harness::Scratch;
use crate::process::{Process, in_turns};
use crate::timing::Samples;
use crate::{dist, memory};

const MB: usize = 1 << 20;
/// The most that the log keeps.
const FULL_LOG: usize = 128 * MB;

pub fn payloads() {
    let machine = Scratch::cold();
    let scaling = |path: &str, bytes: usize, event: &dyn Fn(usize) -> Value| {
        let process = |bytes| Process::new(&machine, &[dist("tenter-hook")], event(bytes));
        let [tenth, whole] = in_turns(2, [(process(bytes / 10), 5), (process(bytes), 5)]);
        whole.print(
            &format!("tenter-hook, {path}"),
            &against_a_tenth(&whole, &tenth),
        );
    };
    let shell = |command: String| json!({ "tool_input": { "command": command } });
    let source = |bytes| {
        lines(bytes, |n| {
            format!("    let value_{n} = compute(&input[{n}..], \"a label\")?;\n")
        })
    };
    scaling("a 1 MB here-document", MB, &|bytes| {
        shell(format!("cat > a.rs <<'END'\n{}END\n", source(bytes)))
    });
    scaling("1 MB of distinct commands", MB, &|bytes| {
        shell(lines(bytes, |n| {
            format!("grep -c \"item {n}\" src/module_{n}.rs | sort -n\n")
        }))
    });
    scaling("a 10 MB write", 10 * MB, &|bytes| {
        let input = json!({ "file_path": machine.project.join("a.rs"), "content": source(bytes) });
        json!({ "tool_name": "Write", "tool_input": input })
    });
    scaling("a 10 MB output", 10 * MB, &|bytes| {
        json!({
            "hook_event_name": "PostToolUse",
            "tool_input": { "command": "cat a.rs" },
            "tool_response": { "stdout": source(bytes), "stderr": "", "interrupted": false },
        })
    });
}

pub fn full_log() {
    let [empty, tenth, full] = [0, FULL_LOG / 10, FULL_LOG].map(machine_with_log);
    let hook = |machine| (Process::shell(machine, &[dist("tenter-hook")], "ls"), 20);
    let [before, after] = in_turns(10, [hook(&empty), hook(&full)]);
    let ratio = format!("{:.2} × an empty log's", after.over(&before));
    after.print("tenter-hook, with a full log", &ratio);

    for arguments in [&["log"][..], &["log", "--summary"]] {
        let [tenth, whole] = [&tenth, &full].map(|machine| {
            let samples = Samples::of(5, || drop(machine.run(arguments).ok()));
            samples.with_memory(memory::of_run(&machine.tenter(arguments), Stdio::null()))
        });
        let path = format!("tenter {}, on a full log", arguments.join(" "));
        whole.print(&path, &against_a_tenth(&whole, &tenth));
    }
}

/// A machine whose log holds about this many bytes of real records, in files that were set aside.
fn machine_with_log(bytes: usize) -> Scratch {
    let machine = Scratch::new();
    let hook = |command| Process::shell(&machine, &[dist("tenter-hook")], command);
    hook("git reset --hard")
        .denying()
        .run(&mut Samples::default());
    (0..9).for_each(|_| hook("cargo test 2>&1 | tail").run(&mut Samples::default()));
    let log = Log::new(&machine.options().folders);
    let records = fs::read(log.current()).unwrap();
    for number in 1..=15 {
        let file = log.folder().join(format!("decisions-{number:08}.jsonl"));
        fs::write(file, records.repeat(bytes / 15 / records.len())).unwrap();
    }
    machine
}

fn lines(bytes: usize, line: impl Fn(usize) -> String) -> String {
    (0..bytes / line(1000).len()).map(line).collect()
}

fn against_a_tenth(whole: &Samples, tenth: &Samples) -> String {
    format!("{:.1} × a tenth of the size", whole.over(tenth))
}
