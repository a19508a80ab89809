//! `tenter plugin add` and `remove`.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;

use serde_json::json;
use tenter_runtime::files::digest;

use super::{bash, listed, refused};
use crate::harness::{Scratch, patch, plugin, puppet};

/// Answers `requests` requests on loopback with this body, and returns the URL.
fn serve(body: Vec<u8>, length: usize, requests: usize) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}/guard.wasm", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for stream in listener.incoming().take(requests) {
            let mut stream = stream.unwrap();
            BufReader::new(&stream)
                .lines()
                .find(|line| line.as_ref().unwrap().is_empty());
            write!(
                stream,
                "HTTP/1.1 200 OK\r\ncontent-length: {length}\r\n\r\n"
            )
            .unwrap();
            stream.write_all(&body).unwrap();
        }
    });
    url
}

#[test]
fn it_shows_what_is_wanted_and_one_yes_installs_and_grants() {
    let scratch = Scratch::new();
    scratch.write("down loaded.wasm", plugin("inventory"));
    refused(
        &scratch,
        &["plugin", "add", "down loaded.wasm"],
        &["read {project}/data", "add --yes"],
    );
    assert!(!scratch.user.exists());

    scratch
        .run(&["plugin", "add", "down loaded.wasm", "--yes"])
        .ok();
    let entry = listed(&scratch, "inventory");
    assert_eq!(
        entry["path"],
        json!(scratch.user.join("plugins/inventory.wasm"))
    );
    assert_eq!(entry["missing"], json!({}));
}

#[cfg(target_os = "linux")]
#[test]
fn it_asks_once_and_installs_the_bytes_that_it_showed() {
    let scratch = Scratch::new();
    scratch.write("a.wasm", plugin("inventory"));
    let swap = || drop(scratch.write("a.wasm", puppet(1)));
    let screen = super::on_terminal(&scratch, "plugin add a.wasm", swap, "y");
    assert_eq!(screen.matches("[y/N]").count(), 1);
    assert_eq!(
        listed(&scratch, "inventory")["sha256"],
        digest(&plugin("inventory"))
    );
}

#[test]
fn an_update_that_asks_for_more_gets_no_more() {
    let scratch = Scratch::new();
    scratch.write("a.wasm", plugin("inventory"));
    scratch.run(&["plugin", "add", "a.wasm", "--yes"]).ok();
    scratch.write(
        "a.wasm",
        patch(plugin("inventory"), "{project}/data", "{project}/keys"),
    );
    scratch
        .run(&["plugin", "add", "a.wasm", "--yes"])
        .ok()
        .says(&["Updated", "wants more than it is granted"]);
    assert_eq!(
        listed(&scratch, "inventory")["grants"],
        json!({ "read": ["{project}/data"] })
    );
}

#[test]
fn a_removed_plugins_grants_do_not_pass_to_the_next_of_its_name() {
    let scratch = Scratch::new();
    scratch.configure("# mine\n");
    scratch.write("a.wasm", puppet(1));
    scratch
        .run(&["plugin", "add", "a.wasm", "--yes", "--observe"])
        .ok();
    assert_eq!(listed(&scratch, "puppet-001")["state"], "observed");
    scratch
        .run(&["plugin", "remove", "puppet-001", "--yes"])
        .ok();
    assert_eq!(
        scratch.read(scratch.user.join("tenter.toml")).trim(),
        "# mine"
    );
    scratch.install("b", puppet(1));
    assert_eq!(listed(&scratch, "puppet-001")["grants"], json!({}));
    refused(
        &scratch,
        &["plugin", "remove", "redact", "--yes"],
        &["tenter plugin disable redact"],
    );
}

#[test]
fn a_url_needs_the_right_digest() {
    let (scratch, wasm) = (Scratch::new(), plugin("no-sudo-rust"));
    let url = serve(wasm.clone(), wasm.len(), 2);
    refused(
        &scratch,
        &["plugin", "add", &url, "--yes"],
        &["needs --sha256"],
    );
    refused(
        &scratch,
        &[
            "plugin",
            "add",
            &url,
            "--yes",
            "--sha256",
            &digest(b"other"),
        ],
        &["nothing was installed"],
    );
    let huge = serve(Vec::new(), 1 << 40, 1);
    refused(
        &scratch,
        &["plugin", "inspect", &huge],
        &["larger than the limit"],
    );
    assert!(!scratch.user.exists());

    let added = scratch.run(&[
        "plugin",
        "add",
        &url,
        "--yes",
        "--json",
        "--sha256",
        &digest(&wasm),
    ]);
    assert_eq!(added.ok().json()["plugin"]["sha256"], digest(&wasm));
}

#[test]
fn a_file_that_does_not_load_or_takes_an_earlier_layers_name_is_not_installed() {
    let scratch = Scratch::new();
    scratch.write("junk.wasm", "junk");
    refused(
        &scratch,
        &["plugin", "add", "junk.wasm", "--yes"],
        &["junk.wasm does not load"],
    );
    scratch.write("b.wasm", patch(puppet(1), "puppet-001", "self-guard"));
    refused(
        &scratch,
        &["plugin", "add", "b.wasm", "--yes"],
        &["the bundled layer has a plugin called self-guard"],
    );
    assert!(!scratch.user.exists());
    assert_eq!(bash(&scratch, "ls"), "pass");
}

#[test]
fn a_plugin_added_to_a_project_is_trusted_and_its_neighbours_are_not() {
    let scratch = Scratch::new();
    scratch.write(".tenter/plugins/cloned.wasm", puppet(1));
    scratch.write("a.wasm", plugin("inventory"));
    scratch
        .run(&["plugin", "add", "a.wasm", "--project", "--yes"])
        .ok();
    assert_eq!(listed(&scratch, "inventory")["missing"], json!({}));
    assert_eq!(listed(&scratch, "puppet-001")["trusted"], false);
}

#[test]
fn a_plugin_that_lacks_a_required_setting_is_installed_disabled_and_blocks_nothing() {
    let scratch = Scratch::new();
    let required = format!("{:22}", r#""required":["n"],"x""#);
    scratch.write(
        "a.wasm",
        patch(puppet(1), r#""additionalProperties""#, &required),
    );
    scratch
        .run(&["plugin", "add", "a.wasm", "--yes"])
        .ok()
        .says(&["needs `n`", "(disabled)"]);
    assert_eq!(bash(&scratch, "ls"), "pass");
}

#[cfg(unix)]
#[test]
fn every_user_can_read_what_the_administrator_adds_whatever_the_umask() {
    use std::os::unix::fs::PermissionsExt;

    let scratch = Scratch::new();
    scratch.write("a.wasm", puppet(1));
    let line = r#"umask 077; "$0" plugin add a.wasm --system --observe --yes"#;
    let mut shell = scratch.command("sh");
    shell.args(["-c", line, env!("CARGO_BIN_EXE_tenter")]);
    crate::harness::Ran::from(&mut shell, "").ok();
    let mode = |path| {
        scratch
            .system
            .join(path)
            .metadata()
            .unwrap()
            .permissions()
            .mode()
            & 0o777
    };
    let paths = ["", "plugins", "tenter.toml", "plugins/puppet-001.wasm"];
    assert_eq!(paths.map(mode), [0o755, 0o755, 0o644, 0o644]);
}
