//! A whole hook process, as an agent starts it, with the log on.

use std::fs;
use std::path::PathBuf;

use crate::harness::{Scratch, patch, plugin};
use crate::process::{Process, in_turns};
use crate::timing::{Samples, at_least, at_most};
use crate::{dist, peer, peer_script};

const HARMLESS: &str = "git status --short";
const HARMFUL: &str = "git reset --hard";
const TURNS: usize = 50;
/// Runs in a turn. Slow programs get fewer, since their times vary less.
const MANY: usize = 20;
const FEW: usize = 2;

pub fn default_guards() {
    let machine = Scratch::cold();
    let passes = |line: &[PathBuf]| Process::shell(&machine, line, HARMLESS);
    let denies = |line: &[PathBuf]| Process::shell(&machine, line, HARMFUL).denying();
    let tenter = [dist("tenter-hook")];
    let bash = [peer_script("hook.sh")];
    let safety_net = [
        "node".into(),
        peer("node_modules/cc-safety-net/dist/bin/cc-safety-net.js"),
        "hook".into(),
        "--coding-cli".into(),
    ];
    let matching = machine_with("no-sudo-rust", "no-sudo", 20);
    let idle = machine_with("no-console-log", "no-console-log", 200);
    #[rustfmt::skip]
    let [floor, passed, bash_passed, net_passed, denied, bash_denied, net_denied, matching, idle, full] = in_turns(TURNS, [
        (passes(&["/bin/true".into()]), MANY),
        (passes(&tenter), MANY),
        (passes(&bash), FEW),
        (passes(&safety_net), FEW),
        (denies(&tenter), MANY),
        (denies(&bash), FEW),
        (denies(&safety_net), FEW),
        (Process::shell(&matching, &tenter, HARMLESS), MANY),
        (Process::shell(&idle, &tenter, HARMLESS), MANY),
        (passes(&[dist("tenter"), "hook".into()]), MANY),
    ]);

    floor.print("/bin/true", "");
    for (call, tenter, bash, safety_net) in [
        ("a harmless call", &passed, bash_passed, net_passed),
        ("a denied call", &denied, bash_denied, net_denied),
    ] {
        let ratio = at_most(tenter.over(&floor), "× /bin/true", 3.75);
        tenter.print(&format!("tenter-hook, {call}"), &ratio);
        bash.print("  bash and jq", &slower(&bash, tenter, 9.0));
        safety_net.print("  cc-safety-net", &slower(&safety_net, tenter, 25.0));
    }
    let ratio = at_most(matching.over(&floor), "× /bin/true", 12.0);
    matching.print("tenter-hook, 20 more Rust guards that match", &ratio);
    let more = idle.median().saturating_sub(passed.median()).as_secs_f64();
    let more = at_most(more * 1e3, "ms more", 1.0);
    idle.print("tenter-hook, 200 more plugins that do not", &more);
    let ratio = format!("{:.2} × /bin/true", full.over(&floor));
    full.print("tenter hook, the full binary", &ratio);

    let mut cold = Samples::default();
    (0..5).for_each(|_| Process::shell(&Scratch::cold(), &tenter, HARMLESS).run(&mut cold));
    let goal = at_most(cold.median().as_secs_f64(), "s", 1.0);
    cold.print("tenter-hook, the first ever, on a cold cache", &goal);
}

pub fn other_languages() {
    let node = ["node".into(), peer_script("no-sudo.cjs")];
    let python = [peer("python/bin/python3"), peer_script("no_sudo.py")];
    for (language, example, script, goal) in [
        ("TypeScript", "no-sudo-ts", node, 10.0),
        ("Python", "no-sudo-python", python, 2.5),
    ] {
        let machine = Scratch::cold();
        let off = |plugin| format!("plugin.{plugin}.enabled = false\n");
        let defaults = ["redact", "shell-guard", "secret-guard", "self-guard"];
        machine.configure(&defaults.map(off).concat());
        let wasm = fs::read(dist(&format!("examples/{example}.wasm"))).unwrap();
        machine.install("no-sudo", wasm);
        let denies = |line: &[PathBuf]| Process::shell(&machine, line, "sudo ls").denying();
        let rows = [(denies(&[dist("tenter-hook")]), MANY), (denies(&script), 5)];
        let [tenter, script] = in_turns(TURNS, rows);
        tenter.print(&format!("tenter-hook, only one {language} guard"), "");
        script.print(
            "  the same guard as a script",
            &slower(&script, &tenter, goal),
        );
    }
}

fn slower(peer: &Samples, tenter: &Samples, goal: f64) -> String {
    at_least(peer.over(tenter), "× as long", goal)
}

/// A machine with this many renamed copies of an example.
fn machine_with(example: &str, name: &str, count: u32) -> Scratch {
    let scratch = Scratch::cold();
    for number in 0..count {
        let new_name = format!("p{number:0width$}", width = name.len() - 1);
        scratch.install(&new_name, patch(plugin(example), name, &new_name));
    }
    scratch
}
