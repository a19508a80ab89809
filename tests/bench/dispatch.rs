//! The host inside another program: one dispatch, and a dropped plugin's way to its first verdict.

use serde_json::json;
use tenter_runtime::policy::Verdict;
use tenter_runtime::{Host, Options};
use tokio::runtime::{Builder, Runtime};

use crate::harness::{Scratch, patch, plugin};
use crate::timing::{Samples, at_least, at_most};
use crate::{extism, memory};

fn runtime() -> Runtime {
    Builder::new_current_thread().enable_all().build().unwrap()
}

pub fn fresh_calls() {
    let runtime = runtime();
    let scratch = Scratch::new();
    let dispatches = |host: &Host, command: &str, expected: Verdict| {
        let event = scratch.shell_call(command);
        let dispatch = || assert_eq!(runtime.block_on(host.dispatch(&event)).verdict, expected);
        Samples::of(20_000, dispatch).with_memory(memory::own())
    };
    let defaults = Host::open(Options {
        bundle: tenter_bundled::BUNDLE,
        ..scratch.options()
    })
    .unwrap();
    scratch.install("no-sudo", plugin("no-sudo-rust"));
    let one_guard = Host::open(scratch.options()).unwrap();

    // Tenter's rows come first, so that their memory holds nothing of Extism's.
    let calls = [
        ("passed", "git status --short", Verdict::Pass),
        ("denied", "sudo make install", Verdict::Deny),
    ];
    let rows = calls.map(|(_, command, verdict)| dispatches(&one_guard, command, verdict));
    dispatches(&defaults, "git status --short", Verdict::Pass)
        .print("dispatch to the default guards, passed", "");
    let extism = extism::Guard::compile();
    for ((outcome, command, verdict), tenter) in calls.into_iter().zip(rows) {
        let call = json!({ "command": command }).to_string();
        let peer = Samples::of(5_000, || {
            assert_eq!(extism.denies(&call), verdict == Verdict::Deny)
        });
        tenter.print(&format!("dispatch to one Rust guard, {outcome}"), "");
        peer.print(
            "  Extism's fresh call",
            &at_least(peer.over(&tenter), "× as long", 10.0),
        );
    }
}

pub fn dropped_plugins() {
    let runtime = runtime();
    let scratch = Scratch::cold();
    let host = Host::open(scratch.options()).unwrap();
    let _watcher = host.watch().unwrap();
    let mut rosters = host.subscribe();
    let event = scratch.shell_call("sudo ls");
    let mut samples = Samples::default();
    for build in 0..20 {
        // Each is a file that was never seen before, so each is compiled.
        let mark = format!("build {build:02}.");
        let wasm = patch(plugin("no-sudo-rust"), "thout it.", &mark);
        samples.time(|| {
            scratch.install("no-sudo", &wasm);
            runtime.block_on(async {
                while !host.dispatch(&event).await.reason().ends_with(&mark) {
                    rosters.changed().await.unwrap();
                }
            });
        });
    }
    let goal = at_most(samples.median().as_secs_f64() * 1e3, "ms", 250.0);
    samples.print("dropped Rust plugin to its first verdict", &goal);
}
