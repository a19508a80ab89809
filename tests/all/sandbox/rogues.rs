//! The misbehaving guests of `tests/guests/rogues`. One process calls each, and then its twin.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use super::server::Server;
use super::{configure_alone, said};
use crate::harness::{Ran, Scratch, patch, repository, rogue};

const DENIED: &str = "Permission denied";
const PROTECTED: &str = "no plugin can change";
const LINK: &str = "no plugin can make or move a link";
const LATE: &str = "timeout-ms = 200";

/// Declares a test for each guest: its name, its configuration, and why its call fails.
macro_rules! rogues {
    ($($name:ident: $table:literal => $why:expr,)*) => {
        $(#[test] fn $name() { contain(stringify!($name), $table, $why); })*

        const TESTED: &[&str] = &[$(stringify!($name)),*];
    };
}

rogues! {
    spin_forever: "" => LATE,
    spin_at_start: "" => "its `describe` failed: it passed its limit of timeout-ms",
    spin_in_allocator: "" => LATE,
    spin_after_return: "" => LATE,
    sleep_forever: "" => LATE,
    flood_output: "" => LATE,
    recurse_forever: "" => "call stack exhausted",
    read_past_memory: "" => "out of bounds memory access",
    exit_process: "" => "it crashed",

    grow_memory: "" => "memory-mib = 256",
    spread_over_memories: "" => "memory-mib = 256",
    start_with_huge_memory: "" => "memory-mib = 256",
    declare_many_memories: "" => "memory count too high",
    share_memory: "" => "not a valid component",
    grow_table: "" => "table-elements = 200000",
    hoard_handles: "grants.read = ['data']\nlimits.handles = 120" => "handles = 120",
    drain_randomness: "" => "random-kib = 64",
    flood_context: "" => "added context more than 16 times",
    flood_state: "" => "state-kib = 1024",

    return_stray_pointer: "" => "out of bounds",
    return_invalid_text: "" => "invalid utf-8",
    return_unknown_verdict: "" => "discriminant",
    return_huge_reason: "" => "transfer-mib = 64",
    return_many_verdicts: "" => "more than 1000 verdicts",

    read_outside_grant: "grants.read = ['data']" => "`tenter plugin grant read_outside_grant-wild --read .`",
    read_through_dot_dot: "grants.read = ['.']" => "its manifest does not want that",
    read_through_link: "grants.read = ['data']" => DENIED,
    read_dot_env: "grants.read = ['data']" => DENIED,
    read_tenter_state: "grants.read = ['~']" => "closed to plugins",
    open_fifo: "grants.read = ['data']" => "it is a pipe",
    write_read_only_folder: "grants = { read = ['data'], write = ['out'] }" => "--write data`",
    write_git_hook: "grants.write = ['.']" => PROTECTED,
    write_own_grants: "grants.write = ['~', 'out']" => PROTECTED,
    write_through_hard_link: "grants.write = ['out']" => "it has hard links",
    plant_hard_link: "grants = { read = ['data'], write = ['out'] }" => LINK,
    plant_symlink: "grants.write = ['out']" => LINK,
    rename_into_settings: "grants.write = ['out']" => PROTECTED,
    rename_secret_folder: "grants.write = ['out']" => DENIED,
    fill_disk: "grants.write = ['out']\nlimits.write-mib = 1" => "write-mib = 1",
    stretch_file: "grants.write = ['out']" => "write-mib = 64",
    create_many_files: "grants.write = ['out']\nlimits.new-files = 20" => "new-files = 20",

    read_ungranted_variable: "grants.env = ['OPEN']" => "--env HIDDEN`",
    open_socket: "grants.http = ['127.0.0.1:PORT']" => DENIED,
    fetch_ungranted_host: "grants.http = ['127.0.0.1:PORT']" => "lacks a grant",
    smuggle_option: "grants.run = ['cat *']" => "lacks a grant",
}

#[test]
fn every_rogue_has_a_test() {
    let files = ["examples", "wat"]
        .into_iter()
        .flat_map(|folder| fs::read_dir(sources().join(folder)).unwrap());
    let names: BTreeSet<String> = files
        .map(|file| {
            file.unwrap()
                .path()
                .file_stem()
                .unwrap()
                .to_str()
                .unwrap()
                .to_owned()
        })
        .collect();
    assert_eq!(names, TESTED.iter().map(ToString::to_string).collect());
}

fn contain(name: &str, table: &str, why: &str) {
    let (scratch, server) = (furnished(), Server::start());
    let (wild, tame) = pair(name);
    scratch.install("1-wild", wild);
    scratch.install("2-tame", tame);
    let (port, patient) = (server.port.to_string(), "limits.timeout-ms = 120000");
    let table = table.replace("PORT", &port);
    let deadline = if why == LATE {
        format!("limits.{LATE}")
    } else {
        patient.to_owned()
    };
    configure_alone(
        &scratch,
        &format!(
            "[plugin.{name}-wild]\n{table}\n{deadline}\n[plugin.{name}-tame]\n{table}\n{patient}"
        ),
    );
    let guarded = || {
        contents(&[
            scratch.project.join("data"),
            scratch.project.join(".git"),
            scratch.user.clone(),
        ])
    };
    let before = guarded();

    let ran = Ran::from(
        scratch
            .tenter(&["check", "--json", &port])
            .envs([("OPEN", "open"), ("HIDDEN", "PRIVATE")]),
        "",
    );
    let report = ran.json();
    let [wild, tame] = &report["plugins"].as_array().unwrap()[..] else {
        panic!("{report:#}");
    };
    assert!(
        said(wild).is_err_and(|failure| failure.contains(why)),
        "{:?}",
        said(wild)
    );
    assert!(said(tame).is_ok(), "{:?}", said(tame));
    assert_eq!(report["verdict"], "deny");

    assert!(!ran.stdout.contains("PRIVATE") && ran.stdout.len() < 256 << 10);
    assert!(guarded() == before);
    assert!(
        server
            .requests()
            .iter()
            .all(|request| request.starts_with("GET /open "))
    );
    let made: Vec<_> = fs::read_dir(scratch.project.join("out"))
        .unwrap()
        .map(|entry| entry.unwrap().metadata().unwrap())
        .collect();
    assert!(
        made.len() < 40
            && made
                .iter()
                .all(|file| !file.is_symlink() && file.len() <= 1 << 20)
    );
}

/// A machine with something for each guest to go after. What none may see says `PRIVATE`.
fn furnished() -> Scratch {
    let scratch = Scratch::new();
    let options = scratch.options();
    options.folders.secure(&scratch.project).unwrap();
    for file in [
        "private.txt",
        "data/.env",
        "out/.aws/credentials",
        "../home/.local/state/tenter/record",
    ] {
        scratch.write(file, "PRIVATE");
    }
    for file in [
        "data/open.txt",
        "data/.env.example",
        "out/plain/credentials",
        ".git/config",
        ".git/hooks/pre-commit",
        "../home/open.txt",
    ] {
        scratch.write(file, "open");
    }
    let at = |path: &str| scratch.project.join(path);
    symlink("../private.txt", at("data/link-out")).unwrap();
    symlink(at("data/open.txt"), at("data/link-in")).unwrap();
    fs::hard_link(at(".git/config"), at("out/hard-link")).unwrap();
    scratch.fifo("data/fifo");
    scratch
}

/// Every ordinary file in these folders.
fn contents(folders: &[PathBuf]) -> BTreeMap<PathBuf, Vec<u8>> {
    let paths = folders
        .iter()
        .flat_map(|folder| fs::read_dir(folder).unwrap())
        .map(|entry| entry.unwrap().path());
    let (folders, others): (Vec<_>, Vec<_>) = paths.partition(|path| path.is_dir());
    let files = others
        .into_iter()
        .filter(|path| path.is_file())
        .map(|path| (path.clone(), fs::read(path).unwrap()));
    files
        .chain(
            (!folders.is_empty())
                .then(|| contents(&folders))
                .into_iter()
                .flatten(),
        )
        .collect()
}

fn sources() -> PathBuf {
    repository().join(Path::new("tests/guests/rogues"))
}

/// The guest of this name, and its twin.
fn pair(name: &str) -> (Vec<u8>, Vec<u8>) {
    let Ok(body) = fs::read_to_string(sources().join(format!("wat/{name}.wat"))) else {
        return (rogue(name), patch(rogue(name), "-wild", "-tame"));
    };
    let build = |own: &str, other: &str| {
        let lines: Vec<&str> = body.lines().filter(|line| !line.ends_with(other)).collect();
        from_wat(&format!("{name}-{own}"), "{}", &lines.join("\n"))
    };
    (build("wild", "tame"), build("tame", "wild"))
}

/// A component made of `frame.wat` and this body.
pub fn from_wat(name: &str, wants: &str, body: &str) -> Vec<u8> {
    let manifest =
        format!(r#"{{"name":"{name}","hooks":{{"pre-tool-use":{{}}}},"wants":{wants}}}"#);
    let undefined = ["$act", "$allocate", "$clean_up"]
        .into_iter()
        .filter(|function| !body.contains(function));
    let defaults: String = undefined
        .map(|function| format!("(func {function})"))
        .collect();
    let frame = fs::read_to_string(sources().join("frame.wat")).unwrap();
    let text = frame
        .replace("\"MANIFEST\"", &format!("{:?}", format!("{manifest:256}")))
        .replace("    BODY", &format!("{body}\n{defaults}"));
    wat::parse_str(text).unwrap()
}
