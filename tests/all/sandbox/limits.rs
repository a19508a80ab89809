//! The host under the machine's own limits, and with every slot in use.

use std::process::Command;
use std::sync::Arc;

use serde_json::json;
use tenter_runtime::{Host, Lifetime};
use tokio::task::JoinSet;

use super::{Probe, limited};
use crate::harness::{Ran, Scratch, guest};

const INSIDE: &str = "TENTER_TEST_PROBE";

/// The probe in a resident host, if this process is under the `ulimit`. If it is not, this runs the
/// test again in one that is, and asserts that it passed.
fn under_ulimit(limit: &str, test: &str) -> Option<(Probe, Host)> {
    let Some(wasm) = std::env::var_os(INSIDE) else {
        let scratch = Scratch::new();
        let mut again = Command::new(std::env::current_exe().unwrap());
        again.args(["--exact", &format!("sandbox::limits::{test}")]);
        let mut again = limited(&scratch, limit, &again);
        Ran::from(
            again.env(INSIDE, scratch.write("probe.wasm", guest("probe"))),
            "",
        )
        .ok()
        .says(&["1 passed"]);
        return None;
    };
    let probe = Probe(Scratch::new());
    probe.install("probe", std::fs::read(wasm).unwrap());
    probe.configure("[plugin.probe]\ngrants.read = [\"a\"]\nlimits.tool-timeout-ms = 120000");
    probe.write("a", "text");
    let options = probe.options();
    assert_eq!(options.lifetime, Lifetime::Resident);
    Some((probe, Host::open(options).unwrap()))
}

async fn call(host: Host, words: Vec<String>) -> String {
    host.call_tool(
        &host.tool("probe").unwrap(),
        Arc::default(),
        json!({ "do": words }),
    )
    .await
    .text
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn the_host_runs_without_address_space_for_its_pool() {
    // 64 GiB, where the pool takes a terabyte.
    let Some((probe, host)) = under_ulimit(
        "-v 67108864",
        "the_host_runs_without_address_space_for_its_pool",
    ) else {
        return;
    };
    assert_eq!(
        call(
            host,
            vec!["read".into(), format!("{}/a", probe.project.display())]
        )
        .await,
        "text"
    );
}

#[tokio::test]
async fn files_held_open_in_every_slot_starve_neither_the_host_nor_a_modest_plugin() {
    let Some((probe, host)) = under_ulimit(
        "-n 1024",
        "files_held_open_in_every_slot_starve_neither_the_host_nor_a_modest_plugin",
    ) else {
        return;
    };
    let file = probe.project.join("a");
    let hold = |count: u32| {
        call(
            host.clone(),
            vec![
                "hold".into(),
                file.display().to_string(),
                count.to_string(),
                "500".into(),
            ],
        )
    };
    let mut greedy: JoinSet<String> = (0..63).map(|_| hold(200)).collect();

    let mut refused = 0;
    while let Some(answer) = greedy.join_next().await {
        let answer = answer.unwrap();
        if answer != "200" {
            assert!(answer.contains("their share of `ulimit -n`"), "{answer}");
            refused += 1;
            let own: Vec<_> = (0..500)
                .map(|_| std::fs::File::open(&file).unwrap())
                .collect();
            drop(own);
        }
        if refused == 1 && answer != "200" {
            assert_eq!(hold(2).await, "2");
        }
    }
    assert!(refused > 0);
    assert_eq!(hold(200).await, "200", "what was borrowed is given back");
}
