//! The host inside another program: one dispatch, and a dropped plugin's way to its first verdict.

use tenter_runtime::policy::Verdict;
use tenter_runtime::{Host, Options};
use tokio::runtime::{Builder, Runtime};

use crate::harness::{Scratch, patch, plugin};
use crate::timing::Samples;

fn runtime() -> Runtime {
    Builder::new_current_thread().enable_all().build().unwrap()
}

pub fn fresh_calls() {
    let runtime = runtime();
    let scratch = Scratch::new();
    let dispatches = |host: &Host, command: &str, expected: Verdict| {
        let event = scratch.shell_call(command);
        Samples::of(20_000, || {
            assert_eq!(runtime.block_on(host.dispatch(&event)).verdict, expected)
        })
    };

    let defaults = Host::open(Options {
        bundle: tenter_bundled::BUNDLE,
        ..scratch.options()
    })
    .unwrap();
    scratch.install("no-sudo", plugin("no-sudo-rust"));
    let one_guard = Host::open(scratch.options()).unwrap();
    let note = "goal 15 µs; fresh instance and shell analysis included";
    dispatches(&one_guard, "git status --short", Verdict::Pass)
        .print("dispatch to one Rust guard, passed", note);
    dispatches(&one_guard, "sudo make install", Verdict::Deny)
        .print("dispatch to one Rust guard, denied", note);
    dispatches(&defaults, "git status --short", Verdict::Pass)
        .print("dispatch to the default guards, passed", "");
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
    samples.print(
        "dropped Rust plugin to its first verdict",
        "goal 250 ms; compiling included",
    );
}
