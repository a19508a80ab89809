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
mod hook;
mod memory;
mod policy;
mod search;
mod serve;
mod session;
mod shell;
mod timing;

const GROUPS: &[(&str, fn())] = &[
    ("dispatch", dispatch::fresh_calls),
    ("reload", dispatch::dropped_plugins),
    ("shell", shell::analyses),
    ("hook", hook::processes),
    ("serve", serve::load),
    ("policy", policy::tests_and_replays),
    ("session", session::beside_claude_code),
    ("large", session::sizes),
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
