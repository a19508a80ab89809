//! The key-value store.

use std::fs;
use std::sync::Arc;
use std::time::Instant;

use serde_json::json;
use tenter_runtime::policy::Session;
use tenter_runtime::{Host, State};

use super::{Probe, kill_after, outcome};
use crate::harness::{guest, patch};

#[test]
fn nothing_is_opened_until_a_plugin_uses_it() {
    let probe = Probe::new("");
    let database = probe.options().folders.state.join("state.db");
    probe.does(&["now"]);
    assert!(!database.exists());
    probe.does(&["count", "session", "1"]);
    assert!(database.exists());
}

#[test]
fn updates_from_processes_that_start_together_are_all_kept() {
    let probe = Probe::new("limits.timeout-ms = 120000");
    probe.does(&["now"]);
    std::thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(|| probe.does(&["count", "project", "25"]));
        }
    });
    assert_eq!(probe.does(&["get", "project", "count"]), "200");
}

#[tokio::test]
async fn state_is_kept_apart_by_session_project_and_from_the_hosts_own() {
    let probe = Probe::new("");
    let here = Host::open(probe.options()).unwrap();
    let there = here.for_project(&probe.root.join("other")).unwrap();
    let session = |host: &Host, id: &str| Session {
        id: id.to_owned(),
        project: host.project().to_owned(),
        ..Session::default()
    };
    let count = async |host: &Host, id: &str, scope: &str| {
        let tool = host.tool("probe").unwrap();
        host.call_tool(
            &tool,
            Arc::new(session(host, id)),
            json!({ "do": ["count", scope, "1"] }),
        )
        .await
        .text
    };
    for (host, id, scope, expected) in [
        (&here, "a", "session", "1"),
        (&here, "a", "session", "2"),
        (&here, "b", "session", "1"),
        (&here, "a", "project", "1"),
        (&here, "b", "project", "2"),
        (&there, "a", "project", "1"),
    ] {
        assert_eq!(count(host, id, scope).await, expected, "{id} {scope}");
    }

    let (own, session) = (State::new(&probe.options().folders), session(&here, "a"));
    assert_eq!(
        own.update(&session, "count", |old| old.or(Some("mine".into())))
            .unwrap()
            .as_deref(),
        Some("mine")
    );
    assert_eq!(own.get(&session, "count").unwrap().as_deref(), Some("mine"));
    assert_eq!(count(&here, "a", "session").await, "3");
}

#[test]
fn a_stranger_does_not_share_the_state_of_a_plugin_with_its_name() {
    let probe = Probe::new("");
    assert_eq!(probe.does(&["count", "project", "5"]), "5");
    let stranger = probe.write(
        ".tenter/plugins/probe.wasm",
        patch(guest("probe"), "Uses a", "Has no"),
    );
    // Both are called, and the stranger last.
    assert_eq!(probe.does(&["count", "project", "1"]), "1");
    fs::remove_file(stranger).unwrap();
    assert_eq!(probe.does(&["get", "project", "count"]), "6");
}

#[test]
fn a_full_store_refuses_more_and_keeps_what_it_has() {
    let probe = Probe::new("limits.state-kib = 1");
    probe.does(&["fill", "project", "a", "600"]);
    probe.does(&["fill", "project", "a", "700"]);
    probe.cannot(&["fill", "project", "b", "600"], "state-kib = 1");
    probe.cannot(&["fill", "project", "a", "2000"], "state-kib = 1");
    probe.cannot(
        &["fill", "project", &"k".repeat(2000), "1"],
        "at most 1024 bytes",
    );
    assert_eq!(probe.does(&["get", "project", "a"]).len(), 702);
    probe.does(&["unset", "project", "a"]);
    probe.does(&["fill", "project", "b", "600"]);
}

#[test]
fn a_damaged_store_is_reported_and_left_as_it_is() {
    let probe = Probe::new("");
    probe.does(&["now"]);
    let file = probe.write(
        probe.options().folders.state.join("state.db"),
        "not a database, ".repeat(100),
    );
    probe.cannot(
        &["count", "project", "1"],
        "state.db: it is damaged; move it away",
    );
    assert_eq!(probe.read(file).len(), 1600);
}

#[test]
fn killing_a_process_as_it_stores_loses_nothing() {
    let probe = Probe::new("limits.timeout-ms = 120000");
    let add_one = || {
        outcome(&mut probe.told(&["count", "project", "1"]))
            .unwrap()
            .parse::<u64>()
            .unwrap()
    };
    add_one();
    let started = Instant::now();
    add_one();
    let one_run = started.elapsed();

    // The kills are spread over creating the store, and then over opening, writing and closing it.
    for step in 0..20 {
        fs::remove_dir_all(probe.options().folders.state).unwrap();
        kill_after(
            &mut probe.told(&["count", "project", "1"]),
            one_run * step / 15,
        );
        assert!(add_one() <= 2);
    }
    probe.does(&["fill", "project", "kept", "5000"]);
    let mut stored = add_one();
    for step in 0..40 {
        kill_after(
            &mut probe.told(&["count", "project", ["1", "1000000"][step as usize % 2]]),
            one_run * step / 15,
        );
        let now = add_one();
        assert!(now > stored, "{now} after {stored}");
        stored = now;
    }
    assert_eq!(probe.does(&["get", "project", "kept"]).len(), 5002);
}
