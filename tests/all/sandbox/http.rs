//! The `http` capability and its credentials. The rules for addresses are tested in `tenter-policy`.

use super::server::Server;
use super::{Probe, outcome};

const TOKEN: &str = "made-up-token-0123456789";

fn granted(server: &Server, more: &str) -> Probe {
    Probe::new(&format!("grants.http = [{:?}]\n{more}", server.address))
}

#[test]
fn both_interfaces_reach_a_granted_host_and_no_other() {
    let (server, other) = (Server::start(), Server::start());
    let probe = granted(&server, "");
    let answers = [
        probe.does(&["send", "POST", &server.url("/echo"), "hello"]),
        probe.does(&["wasi-post", &server.address, "/echo", "hello"]),
    ];
    for answer in answers {
        assert!(
            answer.starts_with("200\n")
                && answer.contains("POST /echo")
                && answer.ends_with("hello"),
            "{answer}"
        );
    }

    let mend = format!(
        "`tenter plugin grant probe --http {}`",
        tenter_runtime::policy::text::shell_word(&other.address)
    );
    probe.cannot(&["send", "GET", &other.url("/"), ""], &mend);
    probe.cannot(&["wasi-post", &other.address, "/", ""], &mend);
    assert_eq!(other.requests(), [""; 0]);
}

#[test]
fn a_wildcard_does_not_reach_this_machine_but_its_name_does() {
    let server = Server::start();
    let probe = Probe::new(&format!("grants.http = [\"*:{}\"]", server.port));
    let by_name = format!("http://localhost:{}/", server.port);
    for url in [
        &server.url("/"),
        &by_name,
        &format!("http://0x7f.1:{}/", server.port),
    ] {
        probe.cannot(&["send", "GET", url, ""], "lacks a grant");
    }
    assert_eq!(server.requests(), [""; 0]);

    probe.set(&format!("grants.http = [\"localhost:{}\"]", server.port));
    assert!(probe.does(&["send", "GET", &by_name, ""]).ends_with("open"));
}

#[test]
fn no_redirect_proxy_or_host_header_takes_a_request_elsewhere() {
    let (server, proxy) = (Server::start(), Server::start());
    let probe = granted(&server, "");
    let mut check = probe.told(&[
        "send",
        "GET",
        &server.url("/moved"),
        "",
        "Host",
        "other.test",
    ]);
    check.envs(["http_proxy", "HTTP_PROXY", "ALL_PROXY"].map(|name| (name, proxy.url(""))));
    assert!(outcome(&mut check).unwrap().starts_with("302\n"));
    probe.cannot(
        &["send", "CONNECT", &server.url("/"), ""],
        "no plugin can send CONNECT",
    );
    let requests = server.requests();
    assert!(
        requests.len() == 1 && requests[0].contains(&format!("host: {}", server.address)),
        "{requests:?}"
    );
    assert_eq!(proxy.requests(), [""; 0]);
}

#[test]
fn an_endless_or_silent_server_cannot_hold_the_host() {
    let server = Server::start();
    let probe = granted(&server, "limits.http-mib = 1");
    probe.cannot(
        &["send", "GET", &server.url("/endless"), ""],
        "http-mib = 1",
    );
    probe.cannot(
        &["wasi-post", &server.address, "/endless", ""],
        "http-mib = 1",
    );
    let probe = granted(&server, "limits.timeout-ms = 300");
    probe.cannot(
        &["send", "GET", &server.url("/silent"), ""],
        "timeout-ms = 300",
    );
}

#[test]
fn a_credential_reaches_its_host_and_never_the_plugin() {
    let (server, other) = (Server::start(), Server::start());
    let probe = Probe::new(&format!(
        "grants.http = [{0:?}, {1:?}]\ngrants.credentials = [\"{0} Authorization: Bearer $TOKEN\"]",
        server.address, other.address
    ));
    let with_token = |words: &[&str]| outcome(probe.told(words).env("TOKEN", TOKEN));
    for answer in [
        with_token(&[
            "send",
            "GET",
            &server.url("/echo"),
            "",
            "Authorization",
            "mine",
            "Range",
            "bytes=0-3",
        ]),
        with_token(&["wasi-post", &server.address, "/echo", ""]),
    ] {
        assert!(
            answer
                .as_ref()
                .is_ok_and(|text| text.contains("Bearer ****") && !text.contains(TOKEN)),
            "{answer:?}"
        );
    }
    let is_right = |request: &String| {
        request.contains(&format!("authorization: Bearer {TOKEN}\r\n"))
            && !request.contains("mine")
            && !request.contains("range")
    };
    assert_eq!(
        server
            .requests()
            .iter()
            .filter(|request| is_right(request))
            .count(),
        2
    );

    with_token(&["send", "GET", &other.url("/"), ""]).unwrap();
    assert!(!other.requests()[0].contains(TOKEN));
    assert!(
        with_token(&["send", "GET", &server.url("/packed"), ""])
            .unwrap_err()
            .contains("compressed")
    );
    probe.cannot(&["send", "GET", &server.url("/"), ""], "$TOKEN; set it");
}

#[test]
fn a_plugin_cannot_want_a_credential() {
    let probe = Probe::new("");
    probe.install(
        "probe",
        super::rogues::from_wat("greedy", r#"{"credentials":["a.test X-Key: $KEY"]}"#, ""),
    );
    probe
        .run(&["check", "ls"])
        .says(&["`credentials` are the operator's to name"]);
}

#[test]
fn a_grant_that_cannot_be_understood_is_an_error_with_its_line() {
    let probe = Probe::new("");
    probe.configure("[plugin.probe]\ngrants.http = [\"https://api.test/v1\"]");
    probe
        .run(&["check", "ls"])
        .says(&["line 2", "with no path", "verdict: deny"]);
}
