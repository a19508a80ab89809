//! A thousand reloads under concurrent calls. It has a process to itself, to count what that holds.

#![cfg(target_os = "linux")]

#[expect(
    dead_code,
    unused_imports,
    reason = "only a part of the harness is needed"
)]
#[path = "all/harness/mod.rs"]
mod harness;

use std::fs;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::SeqCst};

use harness::{Scratch, patch, plugin};
use tenter_runtime::Host;
use tenter_runtime::policy::Verdict;

const RELOADS: u32 = 1000;
const BUILDS: u32 = 5;

#[derive(Default)]
struct Progress {
    /// The reloads whose file has been written, and those that are known to be in force.
    written: AtomicU32,
    in_force: AtomicU32,
    done: AtomicBool,
}

/// Open descriptors, memory mappings, and anonymous memory in KiB.
fn holdings() -> [usize; 3] {
    let status = fs::read_to_string("/proc/self/status").unwrap();
    let anonymous = status
        .lines()
        .find_map(|line| line.strip_prefix("RssAnon:"))
        .unwrap();
    [
        fs::read_dir("/proc/self/fd").unwrap().count(),
        fs::read_to_string("/proc/self/maps")
            .unwrap()
            .lines()
            .count(),
        anonymous.trim().trim_end_matches(" kB").parse().unwrap(),
    ]
}

async fn call_until_done(scratch: Arc<Scratch>, host: Host, progress: Arc<Progress>) -> u32 {
    let mut calls = 0;
    while !progress.done.load(SeqCst) {
        let oldest = progress.in_force.load(SeqCst);
        let reason = host.dispatch(&scratch.shell_call("sudo ls")).await.reason();
        let newest = progress.written.load(SeqCst);
        assert!(
            (oldest..=newest)
                .any(|reload| reason.ends_with(&format!("build {}.", reload % BUILDS))),
            "{reason:?} between {oldest} and {newest}"
        );
        assert_eq!(
            host.dispatch(&scratch.shell_call("ls")).await.verdict,
            Verdict::Pass
        );
        calls += 2;
        tokio::task::yield_now().await;
    }
    calls
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn no_verdict_is_wrong_or_lost_and_nothing_grows() {
    let scratch = Arc::new(Scratch::new());
    let builds: Vec<_> = (0..BUILDS)
        .map(|build| {
            patch(
                plugin("no-sudo-rust"),
                "Do without it.",
                &format!("It is build {build}."),
            )
        })
        .collect();
    let file = scratch.install("guard", &builds[0]);
    let host = Host::open(scratch.options()).unwrap();
    let _watcher = host.watch().unwrap();
    let progress = Arc::new(Progress::default());
    let callers: Vec<_> = (0..4)
        .map(|_| {
            tokio::spawn(call_until_done(
                scratch.clone(),
                host.clone(),
                progress.clone(),
            ))
        })
        .collect();

    let mut warm = holdings();
    for reload in 1..=RELOADS {
        progress.written.store(reload, SeqCst);
        let wasm = &builds[(reload % BUILDS) as usize];
        if reload % 2 == 0 {
            fs::write(&file, wasm).unwrap();
        } else {
            fs::rename(scratch.write("next.wasm", wasm), &file).unwrap();
        }
        host.refresh().await;
        progress.in_force.store(reload, SeqCst);
        let reason = host.dispatch(&scratch.shell_call("sudo ls")).await.reason();
        assert!(
            reason.ends_with(&format!("build {}.", reload % BUILDS)),
            "{reason:?} after reload {reload}"
        );
        if reload == RELOADS / 5 {
            warm = holdings();
        }
    }
    let end = holdings();
    progress.done.store(true, SeqCst);
    for caller in callers {
        assert!(caller.await.unwrap() > 0);
    }
    // Calls in flight hold a few of each. One leaked for each reload would be 800, and megabytes.
    for (index, slack) in [16, 100, 6 << 10].into_iter().enumerate() {
        assert!(
            end[index] <= warm[index] + slack,
            "descriptors, mappings and KiB grew from {warm:?} to {end:?}"
        );
    }
}
