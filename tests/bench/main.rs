//! `make bench`: times each path on the release build, beside its peers in the same run.
//!
//! Arguments pick groups by name: `make bench ONLY="dispatch hook"`.

#[expect(
    dead_code,
    unused_imports,
    reason = "only a part of the harness is needed"
)]
#[path = "../all/harness/mod.rs"]
mod harness;

mod dispatch;
mod extism;
mod hook;
mod large;
mod memory;
mod policy;
mod process;
mod search;
mod serve;
mod session;
mod shell;
mod timing;

use std::path::PathBuf;

const GROUPS: &[(&str, fn())] = &[
    ("dispatch", dispatch::fresh_calls),
    ("reload", dispatch::dropped_plugins),
    ("shell", shell::analyses),
    ("hook", hook::default_guards),
    ("languages", hook::other_languages),
    ("large", large::payloads),
    ("large", session::sizes),
    ("log", large::full_log),
    ("serve", serve::load),
    ("policy", policy::tests_and_replays),
    ("session", session::beside_claude_code),
    ("search", search::beside_ripgrep),
];

fn main() {
    let only: Vec<String> = std::env::args()
        .skip(1)
        .filter(|argument| !argument.starts_with('-'))
        .collect();
    for name in &only {
        assert!(
            GROUPS.iter().any(|(group, _)| group == name),
            "there is no group {name}"
        );
    }
    timing::print_heading();
    for (name, group) in GROUPS {
        if only.is_empty() || only.iter().any(|chosen| chosen == name) {
            println!();
            group();
        }
    }
}

/// A file that `make dist` or `make examples` built.
fn dist(name: &str) -> PathBuf {
    existing(&format!("dist/{name}"))
}

/// A file that `peers/install` put in place.
fn peer(name: &str) -> PathBuf {
    existing(&format!("target/peers/{name}"))
}

fn peer_script(name: &str) -> PathBuf {
    existing(&format!("tests/bench/peers/{name}"))
}

fn existing(path: &str) -> PathBuf {
    let path = harness::repository().join(path);
    assert!(path.exists(), "{path:?} is missing; `make bench` makes it");
    path
}
