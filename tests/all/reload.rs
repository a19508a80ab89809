//! Changes on disk reach a running host through its watcher alone.

use std::fs;
use std::io::Write;
use std::time::Duration;

use tenter_runtime::policy::Verdict;
use tenter_runtime::{Host, Notice, Watcher};

use crate::harness::{Scratch, patch, plugin, puppet};

struct Live {
    scratch: Scratch,
    host: Host,
    _watcher: Watcher,
}

/// `no-sudo`, with a reason that ends in this build's number.
fn build(number: u32) -> Vec<u8> {
    patch(
        plugin("no-sudo-rust"),
        "Do without it.",
        &format!("It is build {number}."),
    )
}

impl Live {
    fn new(prepare: impl FnOnce(&Scratch)) -> Live {
        let scratch = Scratch::new();
        prepare(&scratch);
        let host = Host::open(scratch.options()).unwrap();
        Live {
            _watcher: host.watch().unwrap(),
            scratch,
            host,
        }
    }

    async fn reason(&self) -> String {
        self.host
            .dispatch(&self.scratch.shell_call("sudo ls"))
            .await
            .reason()
    }

    /// Waits for reloads until `holds`.
    async fn until(&self, holds: impl AsyncFn() -> bool) {
        let mut rosters = self.host.subscribe();
        while !holds().await {
            tokio::time::timeout(Duration::from_secs(60), rosters.changed())
                .await
                .expect("no reload came")
                .unwrap();
        }
    }

    async fn until_serving(&self, build: u32) {
        self.until(async || self.reason().await.ends_with(&format!("build {build}.")))
            .await;
    }

    async fn until_silent(&self) {
        self.until(async || self.reason().await.is_empty()).await;
    }
}

#[tokio::test]
async fn a_plugin_arrives_in_a_new_folder_is_replaced_and_leaves_and_each_is_announced_once() {
    let live = Live::new(|_| ());
    let name = || "no-sudo".to_owned();
    let file = live.scratch.install("guard", build(1));
    live.until_serving(1).await;
    assert_eq!(live.host.take_notices(), [Notice::Arrived(name())]);

    fs::write(&file, build(2)).unwrap();
    live.until_serving(2).await;
    assert_eq!(live.host.take_notices(), [Notice::Changed(name())]);

    fs::rename(live.scratch.write("elsewhere.wasm", build(3)), &file).unwrap();
    live.until_serving(3).await;

    fs::remove_dir_all(&live.scratch.user).unwrap();
    live.until_silent().await;
    assert_eq!(live.host.take_notices(), [Notice::Left(name())]);
    assert_eq!(live.host.take_notices(), []);

    live.scratch.install("guard", build(1));
    live.until_serving(1).await;
}

#[tokio::test]
async fn the_old_build_serves_all_through_a_slow_copy() {
    let live = Live::new(|scratch| drop(scratch.install("guard", build(1))));
    let mut file = fs::File::create(live.scratch.user.join("plugins/guard.wasm")).unwrap();
    let wasm = build(2);
    for piece in wasm.chunks(wasm.len() / 8) {
        assert!(live.reason().await.ends_with("build 1."));
        tokio::time::sleep(Duration::from_millis(60)).await;
        file.write_all(piece).unwrap();
    }
    live.until_serving(2).await;
    assert_eq!(live.host.roster().problems, [""; 0]);
}

#[tokio::test]
async fn a_bad_replacement_is_announced_once_and_the_last_good_build_serves() {
    let live = Live::new(|scratch| drop(scratch.install("guard", build(1))));
    live.scratch.install("guard", &build(2)[..9000]);
    live.until(async || !live.host.roster().problems.is_empty())
        .await;
    assert!(
        matches!(&live.host.take_notices()[..], [Notice::Problem(text)] if text.contains("truncated"))
    );
    assert!(live.reason().await.ends_with("build 1."));

    live.scratch.configure("plugin.no-sudo.rules.sudo = 'ask'");
    live.until(async || {
        live.host
            .dispatch(&live.scratch.shell_call("sudo ls"))
            .await
            .verdict
            == Verdict::Ask
    })
    .await;
    assert_eq!(live.host.take_notices(), []);
}

#[cfg(unix)]
#[tokio::test]
async fn a_linked_file_is_followed_to_where_it_is_rebuilt() {
    let live = Live::new(|scratch| {
        fs::create_dir_all(scratch.user.join("plugins")).unwrap();
        std::os::unix::fs::symlink(
            scratch.write("out/deep/guard.wasm", build(1)),
            scratch.user.join("plugins/guard.wasm"),
        )
        .unwrap();
    });
    live.until_serving(1).await;
    fs::remove_dir_all(live.scratch.project.join("out")).unwrap();
    live.until(async || !live.host.roster().problems.is_empty())
        .await;
    assert!(live.reason().await.ends_with("build 1."));
    live.scratch.write("out/deep/guard.wasm", build(2));
    live.until_serving(2).await;
}

#[tokio::test]
async fn an_edited_configuration_and_new_trust_take_effect() {
    let live = Live::new(|scratch| drop(scratch.install("guard", build(1))));
    live.scratch.configure("plugin.no-sudo.enabeld = false");
    live.until(async || live.reason().await.contains("enabeld"))
        .await;
    live.scratch.configure("");
    live.scratch
        .write(".tenter/tenter.toml", "plugin.no-sudo.rules.sudo = 'off'");
    live.until(async || {
        live.host
            .roster()
            .problems
            .iter()
            .any(|problem| problem.contains("tenter trust"))
    })
    .await;
    live.until_serving(1).await;
    live.scratch.run(&["trust", "--yes"]).ok();
    live.until_silent().await;
}

#[tokio::test]
async fn a_running_call_ends_on_the_version_that_it_began_with() {
    let live = Live::new(|scratch| {
        scratch.install("p", puppet(1));
        scratch.configure(
            "plugin.puppet-001.settings.pre = [['', 'sleep', '500'], ['', 'deny', 'the old one']]",
        );
    });
    let remove = async {
        fs::remove_dir_all(&live.scratch.user).unwrap();
        live.until(async || live.host.roster().plugins.is_empty())
            .await;
    };
    let (reason, ()) = tokio::join!(biased; live.reason(), remove);
    assert!(reason.ends_with("the old one"), "{reason}");
}
