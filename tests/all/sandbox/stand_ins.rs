//! A host whose plugins see a made-up machine.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, SystemTime};

use serde_json::json;
use tenter_runtime::{Host, HttpRequest, HttpResponse, Options, ProgramExit, StandIns, State};

use super::Probe;
use super::server::Server;

struct MadeUp {
    root: PathBuf,
    number: AtomicU64,
    state: State,
}

impl StandIns for MadeUp {
    fn root(&self) -> PathBuf {
        self.root.clone()
    }

    fn variable(&self, name: &str) -> Option<String> {
        Some(name.to_lowercase())
    }

    fn respond(&self, request: &HttpRequest) -> Option<HttpResponse> {
        request.url.ends_with("/canned").then(|| HttpResponse {
            status: 201,
            ..HttpResponse::default()
        })
    }

    fn run(&self, arguments: &[String], _: &str) -> Option<ProgramExit> {
        (arguments[1] == "canned").then(|| ProgramExit {
            code: 7,
            ..ProgramExit::default()
        })
    }

    fn now(&self) -> SystemTime {
        SystemTime::UNIX_EPOCH + Duration::from_secs(self.seed())
    }

    fn seed(&self) -> u64 {
        self.number.load(Ordering::Relaxed)
    }

    fn state(&self) -> State {
        self.state.clone()
    }
}

#[tokio::test]
async fn stand_ins_replace_all_that_is_real_and_grants_still_apply() {
    let (server, ungranted) = (Server::start(), Server::start());
    let probe = Probe::new(&format!(
        r#"grants = {{ write = ["/srv"], http = ["{}"], run = ["touch *"], env = ["WANTED"] }}"#,
        server.address
    ));
    let root = probe.root.join("made-up");
    probe.write(root.join("srv/a"), "made up");
    probe.write(root.join("opt/a"), "ungranted");
    let made_up = Arc::new(MadeUp {
        root: root.clone(),
        number: 1.into(),
        state: State::in_memory(),
    });
    let host = Host::open(Options {
        stand_ins: Some(made_up.clone()),
        ..probe.options()
    })
    .unwrap();
    let tool = host.tool("probe").unwrap();
    let call = async |words: &[&str]| {
        host.call_tool(&tool, probe.shell_call("").session, json!({ "do": words }))
            .await
            .text
    };

    for (words, expected) in [
        (&["read", "/srv/a"][..], "made up"),
        (&["read", "/../opt/a"], "lacks a grant"),
        (&["send", "GET", &server.url("/canned"), ""], "201"),
        (
            &["send", "GET", &server.url("/other"), ""],
            "the test gives no response",
        ),
        (
            &["send", "GET", &ungranted.url("/canned"), ""],
            "lacks a grant",
        ),
        (&["run", "", "touch", "canned"], "7||"),
        (&["run", "", "touch", "other"], "the test gives no result"),
        (&["run", "", "ls", "canned"], "lacks a grant"),
        (&["variables"], "WANTED=wanted;"),
        (&["count", "project", "2"], "2"),
        (&["get", "project", "count"], "2"),
    ] {
        let text = call(words).await;
        assert!(text.contains(expected), "{words:?}: {text}");
    }
    let first = call(&["random"]).await;
    assert_eq!(call(&["random"]).await, first);
    made_up.number.store(86_400, Ordering::Relaxed);
    assert_ne!(call(&["random"]).await, first);
    assert_eq!(call(&["now"]).await, "86400");

    assert!(server.requests().is_empty() && !probe.project.join("other").exists());
    assert!(!probe.options().folders.state.join("state.db").exists());
}
