//! `dist/tenter-hook` answers as `tenter hook` does, though it has no compiler and no HTTP client.

#[expect(
    dead_code,
    unused_imports,
    reason = "only a part of the harness is needed"
)]
#[path = "all/harness/mod.rs"]
mod harness;
#[expect(dead_code, reason = "only one of its pages is needed")]
#[path = "all/sandbox/server.rs"]
mod server;

use harness::{Ran, Scratch, guest, puppet, repository};
use serde_json::{Value, json};

fn hook(scratch: &Scratch, flags: &[&str], tool: &str, input: Value) -> Ran {
    let payload = json!({ "session_id": "s", "cwd": scratch.project, "hook_event_name": "PreToolUse", "tool_name": tool, "tool_input": input });
    Ran::from(
        scratch
            .command(repository().join("dist/tenter-hook"))
            .args(flags),
        payload.to_string(),
    )
}

fn shell(scratch: &Scratch, flags: &[&str], command: &str) -> Ran {
    hook(scratch, flags, "Bash", json!({ "command": command }))
}

#[test]
fn it_has_its_sibling_compile_and_then_passes_and_denies() {
    let scratch = Scratch::cold();
    assert_eq!(shell(&scratch, &[], "git status").ok().stdout, "");
    assert_eq!(
        shell(&scratch, &[], "git reset --hard")
            .says(&["git.reset-hard"])
            .code,
        2
    );
}

#[test]
fn a_mistyped_flag_blocks() {
    let scratch = Scratch::cold();
    assert_eq!(
        shell(&scratch, &["--agnet", "codex"], "ls")
            .says(&["--agnet"])
            .code,
        2
    );
    shell(&scratch, &["--agent=codex", "--deadline", "20"], "ls").ok();
}

#[test]
fn a_plugin_that_loops_is_ended_at_its_own_limit() {
    let scratch = Scratch::cold();
    scratch.install("p", puppet(1));
    scratch.configure(
        "[plugin.puppet-001]\nlimits.timeout-ms = 500\nsettings.pre = [['', 'loop', '']]",
    );
    assert_eq!(
        shell(&scratch, &[], "ls").says(&["timeout-ms = 500"]).code,
        2
    );
}

#[test]
fn a_plugin_with_an_http_grant_still_reaches_its_host() {
    let (scratch, server) = (Scratch::cold(), server::Server::start());
    scratch.install("probe", guest("probe"));
    scratch.configure(&format!(
        "plugin.probe.grants.http = [{:?}]",
        server.address
    ));
    let ran = hook(
        &scratch,
        &[],
        "other",
        json!({ "do": ["send", "POST", server.url("/echo"), "hello"] }),
    );
    ran.ok().says(&["POST /echo"]);
    assert_eq!(server.requests().len(), 1);
}
