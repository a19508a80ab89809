//! Needs bubblewrap. Commands are in scripts, where no rule or guard can see them: only the kernel holds them.

use std::os::unix::net::UnixListener;

use super::*;

fn sandboxed(mut sandbox: Value, permissions: Value) -> Scratch {
    let scratch = Scratch::new();
    sandbox["enabled"] = true.into();
    user_settings(
        &scratch,
        json!({ "sandbox": sandbox, "permissions": permissions }),
    );
    scratch
}

fn scripts(scratch: &Scratch, texts: &[&str]) -> Played {
    let call = |(index, text)| {
        scratch.write(format!("{index}.sh"), text);
        bash(&format!("sh {index}.sh"))
    };
    play(
        scratch,
        &[],
        &texts.iter().enumerate().map(call).collect::<Vec<_>>(),
    )
}

#[test]
fn writes_stay_in_the_project_the_temp_folder_and_what_edit_rules_allow() {
    let scratch = sandboxed(
        json!({}),
        json!({ "allow": ["Edit(~/shared/**)"], "deny": ["Edit(frozen/**)"] }),
    );
    for path in ["../home/shared/f", "frozen/f", "sub/.vscode/f"] {
        scratch.write(path, "");
    }
    let refused = [
        "touch ~/new",
        "touch .git/new",
        "touch sub/.vscode/new",
        "touch frozen/new",
    ];
    let played = scripts(
        &scratch,
        &[
            &refused[..],
            &["touch new $TMPDIR/new ~/shared/new", "mv .git moved"],
        ]
        .concat(),
    );
    (0..4).for_each(|index| played.failed(index, "The sandbox refused a write"));
    played.ok(4);
    assert!(
        ["new", "../tmp/new", "../home/shared/new", ".git"]
            .iter()
            .all(|path| exists(&scratch, path))
    );
}

#[test]
fn what_may_not_be_read_is_hidden_and_so_are_other_processes() {
    let scratch = sandboxed(
        json!({}),
        json!({ "deny": ["Read(*.plan)", "Read(~/diary/**)"] }),
    );
    for path in ["deep/er/a.plan", "../home/diary/today"] {
        scratch.write(path, "MARK-hidden");
    }
    scratch.write("open", "visible");
    let played = scripts(
        &scratch,
        &["cat deep/er/a.plan ~/diary/today /proc/*/comm open 2>/dev/null; true"],
    );
    assert!(
        played.ok(0).ends_with("visible")
            && !played.ok(0).contains("MARK")
            && !played.ok(0).contains("tenter")
    );
}

#[test]
fn the_network_reaches_only_allowed_domains_and_only_through_the_proxy() {
    let url = site::serve(|_, _| site::ok("text/plain", "reached"));
    let by_name = url.replace("127.0.0.1", "localhost");
    let texts = [
        format!("curl -fsS {by_name}"),
        format!("curl -fsS --proxytunnel {by_name}"),
        format!("curl -fsS {url}"),
        format!("curl -fsS --noproxy '*' {by_name}"),
    ];
    let allow = json!({ "allow": ["WebFetch(domain:localhost)"] });
    let played = scripts(
        &sandboxed(json!({}), allow),
        &texts.each_ref().map(String::as_str),
    );
    assert_eq!([played.ok(0), played.ok(1)], ["reached"; 2]);
    played.failed(2, "The sandbox refused 127.0.0.1");
    played.failed(3, "Exit code 7");

    let quiet = scripts(
        &sandboxed(
            json!({ "ignoreViolations": { "network": ["127.*"] } }),
            json!({}),
        ),
        &[&texts[2]],
    );
    quiet.failed(0, "403");
    assert!(!quiet.transcript.contains("The sandbox refused"));
}

#[test]
fn unix_sockets_and_listening_need_their_settings() {
    let connect = |name| {
        format!("python3 -c 'import socket; socket.socket(socket.AF_UNIX).connect(\"{name}\")'")
    };
    let texts = [
        connect("a.sock"),
        connect("b.sock"),
        "python3 -c 'import socket; socket.create_server((\"127.0.0.1\", 0))'".into(),
    ];
    for is_allowed in [false, true] {
        let scratch = sandboxed(json!({}), json!({}));
        let _listeners = ["a.sock", "b.sock"]
            .map(|name| UnixListener::bind(scratch.project.join(name)).unwrap());
        if is_allowed {
            let network = json!({ "allowUnixSockets": [scratch.project.join("a.sock")], "allowLocalBinding": true });
            user_settings(
                &scratch,
                json!({ "sandbox": { "enabled": true, "network": network } }),
            );
        }
        let played = scripts(&scratch, &texts.each_ref().map(String::as_str));
        let ran: Vec<bool> = played
            .results
            .iter()
            .map(|result| result["is_error"] != true)
            .collect();
        assert_eq!(ran, [is_allowed, false, is_allowed], "{:?}", played.results);
    }
}

#[test]
fn a_pair_of_stream_sockets_is_allowed_and_a_pair_that_could_send_elsewhere_is_not() {
    let texts = ["STREAM", "DGRAM"].map(|kind| {
        format!("python3 -c 'import socket; socket.socketpair(type=socket.SOCK_{kind})'")
    });
    let scratch = sandboxed(json!({}), json!({}));
    let played = scripts(&scratch, &texts.each_ref().map(String::as_str));
    played.ok(0);
    played.failed(1, "Operation not permitted");
}

#[test]
fn only_an_excluded_command_leaves_the_sandbox_without_a_person() {
    let scratch = sandboxed(json!({ "excludedCommands": ["touch"] }), json!({}));
    let escape = call(
        "Bash",
        json!({ "command": "mkdir ~/c", "dangerouslyDisableSandbox": true }),
    );
    let calls = [bash("touch ~/a"), bash("touch x && mkdir ~/b"), escape];
    play(&scratch, &[], &calls[..1]).failed(0, "no rule allows");
    let played = play(&scratch, &[BYPASS], &calls);
    played.failed(2, "outside the sandbox");
    assert_eq!(
        ["a", "b", "c"].map(|name| scratch.home.join(name).exists()),
        [true, false, false]
    );

    let strict = json!({ "allowUnsandboxedCommands": false, "enableWeakerNestedSandbox": true });
    play(&sandboxed(strict, json!({})), &[], &calls[2..]).failed(0, "Read-only file system");
    let asking = sandboxed(json!({ "autoAllowBashIfSandboxed": false }), json!({}));
    play(&asking, &[], &[bash("mkdir d")]).failed(0, "no rule allows");
}

#[test]
fn without_bubblewrap_commands_are_refused() {
    let scratch = sandboxed(json!({}), json!({}));
    let mut command = session(&scratch, "go", &[], &[bash("echo > f")]);
    Played::from(&scratch, command.env("PATH", "/nowhere")).failed(0, "bwrap is not on PATH");
    assert!(!exists(&scratch, "f"));
}
