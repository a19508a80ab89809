//! `tenter serve`: who is let in, and that whatever cannot be judged is denied.

use std::thread;
use std::time::Duration;

use serde_json::{Value, json};

use crate::harness::server::{Connection, Server, TOKEN};
use crate::harness::{Ran, Scratch, puppet};
use crate::hook::{CLAUDE_CALL, payload, with_puppet};

fn judge(server: &Server, event: &Value) -> Value {
    let (status, body) = server.ask(&server.event(&event.to_string()));
    assert_eq!(status, 200, "{body}");
    serde_json::from_str(&body).unwrap_or_default()
}

fn call(scratch: &Scratch, command: &str) -> Value {
    let mut call = payload(scratch, CLAUDE_CALL);
    call["tool_input"]["command"] = json!(command);
    call
}

fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let mut tries = (0..3000).map(|_| thread::sleep(Duration::from_millis(20)));
    assert!(tries.any(|()| holds()), "never: {what}");
}

/// A connection whose request the server has begun to read, and whose body has yet to be sent.
fn begin(server: &Server, body: &str) -> Connection {
    let mut connection = server.connect();
    let request = server
        .event(body)
        .replacen("\r\n", "\r\nExpect: 100-continue\r\n", 1);
    connection.send(request.strip_suffix(body).unwrap());
    assert_eq!(connection.receive().0, 100);
    connection
}

#[test]
fn an_event_gets_the_answer_that_the_hook_process_gives_and_is_logged() {
    let scratch = with_puppet(r#"pre = [["bad", "deny", "no"]]"#);
    let server = Server::start(&scratch, &[]);
    assert_eq!(
        server.ask(&server.event(&call(&scratch, "good").to_string())),
        (200, String::new())
    );
    let bad = call(&scratch, "bad");
    let answer = judge(&server, &bad);
    scratch.run(&["log"]).says(&["bad"]);
    assert_eq!(answer["hookSpecificOutput"]["permissionDecision"], "deny");
    assert_eq!(answer, crate::hook::send(&scratch, &bad).json());
}

#[test]
fn only_a_local_program_with_the_token_is_answered() {
    let scratch = Scratch::new();
    let server = Server::start(&scratch, &[]);
    let good = server.event(&call(&scratch, "true").to_string());
    let with_origin = |origin: &str| good.replacen("\r\n", &format!("\r\nOrigin: {origin}\r\n"), 1);
    for (request, status) in [
        (good.clone(), 200),
        (with_origin(&format!("http://{}", server.address)), 200),
        (good.replace(TOKEN, &TOKEN[1..]), 401),
        (good.replace("Authorization", "X-Other"), 401),
        (
            good.replace("Authorization", "X-Other")
                .replace("/hook", "/mcp"),
            401,
        ),
        (with_origin("https://example.com"), 403),
        (with_origin("null"), 403),
        (good.replace("Host: 127.0.0.1", "Host: example.com"), 403),
        (
            format!("GET /health HTTP/1.1\r\nHost: {}\r\n\r\n", server.address),
            200,
        ),
    ] {
        assert_eq!(server.ask(&request).0, status, "{request}");
    }
}

#[test]
fn a_token_file_is_made_private_and_a_weak_token_is_refused() {
    let scratch = Scratch::new();
    let server = Server::start(&scratch, &["--token-file", "token"]);
    let request = server.event("{}");
    assert_eq!(server.ask(&request).0, 401);
    assert_eq!(
        server
            .ask(&request.replace(TOKEN, &scratch.read("token")))
            .0,
        200
    );
    #[cfg(unix)]
    assert_eq!(
        std::os::unix::fs::MetadataExt::mode(&scratch.project.join("token").metadata().unwrap())
            & 0o077,
        0
    );
    let ran = Ran::from(
        scratch
            .tenter(&["serve", "--port", "0"])
            .env("TENTER_TOKEN", ""),
        "",
    );
    assert_eq!(ran.says(&["at least 16"]).code, 1);
}

#[test]
fn a_torn_or_oversized_body_is_denied_and_not_an_http_error() {
    let scratch = Scratch::new();
    let server = Server::start(&scratch, &[]);
    let huge = call(&scratch, "HUGE")
        .to_string()
        .replace("HUGE", &"x".repeat(70 << 20));
    for (body, cause) in [("{\"hook_ev", "not one whole"), (&*huge, "limit of 64 MiB")] {
        let (status, answer) = server.ask(&server.event(body));
        assert!(
            status == 200 && answer.contains("\"block\"") && answer.contains(cause),
            "{answer}"
        );
    }
}

#[test]
fn under_overload_a_call_is_denied_an_output_withheld_and_a_turn_may_end() {
    let scratch = Scratch::new();
    let server = Server::start(&scratch, &["--max-requests", "1"]);
    let harmless = call(&scratch, "true");
    let mut first = begin(&server, &harmless.to_string());

    let denial = judge(&server, &harmless);
    assert!(denial["reason"].as_str().unwrap().contains("overloaded"));
    let output = judge(&server, &payload(&scratch, "claude-code/PostToolUse-Bash"));
    assert!(
        output["hookSpecificOutput"]["updatedToolOutput"]["stdout"]
            .as_str()
            .unwrap()
            .contains("withheld")
    );
    assert_eq!(
        judge(&server, &payload(&scratch, "claude-code/Stop")).get("decision"),
        None
    );

    first.send(&harmless.to_string());
    assert_eq!(first.receive(), (200, String::new()));
    assert_eq!(judge(&server, &harmless), Value::Null);
}

#[cfg(unix)]
#[test]
fn a_request_that_is_under_way_at_shutdown_is_still_judged() {
    let scratch = with_puppet(r#"pre = [["bad", "deny", "judged"]]"#);
    let mut server = Server::start(&scratch, &[]);
    let body = call(&scratch, "bad").to_string();
    let mut connection = begin(&server, &body);
    Ran::from(
        scratch
            .command("sh")
            .args(["-c", &format!("kill {}", server.process.id())]),
        "",
    )
    .ok();
    eventually("the port closes", || {
        std::net::TcpStream::connect(&server.address).is_err()
    });
    connection.send(&body);
    assert!(connection.receive().1.contains("judged"));
    assert!(server.process.wait().unwrap().success());
}

#[test]
fn a_plugin_that_is_dropped_in_serves_without_a_restart() {
    let scratch = Scratch::new();
    let server = Server::start(&scratch, &[]);
    scratch.configure("[plugin.puppet-001.settings]\npre = [['bad', 'deny', 'fresh']]");
    scratch.install("puppet-001", puppet(1));
    eventually("it denies", || {
        judge(&server, &call(&scratch, "bad"))
            .to_string()
            .contains("fresh")
    });
}

#[test]
fn a_claimed_project_brings_its_guards_but_no_trust_however_many_are_claimed() {
    let scratch = Scratch::new();
    let config = "[plugin.puppet-001]\ngrants.verdicts = ['allow']\nsettings.pre = [['bad', 'deny', 'no'], ['good', 'allow', 'yes']]";
    for project in [scratch.project.clone(), scratch.root.join("clone")] {
        scratch.write(project.join(".tenter/plugins/puppet.wasm"), puppet(1));
        scratch.write(project.join(".tenter/tenter.toml"), config);
    }
    scratch.run(&["trust", "--yes"]).ok();
    let server = Server::start(&scratch, &[]);
    let decision = |folder: &str, command| {
        let mut call = call(&scratch, command);
        (call["session_id"], call["cwd"]) = (json!(folder), json!(scratch.root.join(folder)));
        judge(&server, &call)["hookSpecificOutput"]["permissionDecision"].clone()
    };
    for number in 0..40 {
        scratch.write(format!("../other-{number}/.git"), "");
        assert_eq!(decision(&format!("other-{number}"), "bad"), Value::Null);
        assert_eq!(decision("clone", "bad"), "deny");
    }
    assert_eq!(decision("project", "good"), "allow");
    for folder in ["clone", "project/../clone", "home"] {
        assert_eq!(decision(folder, "good"), Value::Null, "{folder}");
    }
    #[cfg(target_os = "linux")]
    eventually("the watchers of projects that made way are gone", || {
        let threads = std::fs::read_dir(format!("/proc/{}/task", server.process.id())).unwrap();
        let names = threads
            .filter_map(|thread| std::fs::read_to_string(thread.ok()?.path().join("comm")).ok());
        names.filter(|name| name.trim() == "tenter-reload").count() == 33
    });
}

#[test]
fn a_state_folder_that_is_deleted_under_the_server_comes_back_private() {
    let scratch = Scratch::new();
    let server = Server::start(&scratch, &[]);
    std::fs::remove_dir_all(scratch.home.join(".local/state")).unwrap();
    let harmless = call(&scratch, "true");
    assert_eq!(judge(&server, &harmless), Value::Null);
    crate::hook::send(&scratch, &harmless).ok();
}

#[test]
fn a_request_cannot_stretch_a_grant_over_a_folder_by_claiming_to_work_there() {
    let scratch = Scratch::new();
    scratch.configure(
        "[plugin.stop-check]\nsettings.mark.run = ['touch', 'ran']\ngrants.run = ['touch ran']",
    );
    let server = Server::start(&scratch, &[]);
    let runs_in = |folder: &str, mark: &str| {
        let folder = scratch.root.join(folder);
        scratch.write(folder.join(mark), "");
        let mut stop = payload(&scratch, "claude-code/Stop");
        (stop["session_id"], stop["cwd"]) = (json!(folder), json!(folder));
        judge(&server, &stop);
        folder.join("ran").exists()
    };
    assert!(runs_in("repository", ".git"));
    assert!(!runs_in("home/.ssh", "config") && !runs_in("home", ".git"));
}
