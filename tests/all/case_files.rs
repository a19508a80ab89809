//! `tenter test`.

use serde_json::json;

use crate::harness::{Ran, Scratch, plugin, puppet};

fn test_no_sudo(scratch: &Scratch, cases: &str, flags: &[&str]) -> Ran {
    scratch.write("no-sudo.wasm", plugin("no-sudo-rust"));
    scratch.write("cases/a.toml", cases);
    scratch.run(&[&["test", "--plugin", "no-sudo.wasm"], flags].concat())
}

const ONE_WRONG: &str =
    "[[case]]\ncommands = [\n  'sudo ls',\n  'ls <&>',\n  'ls',\n]\nverdict = 'deny'\n";

#[test]
fn a_failure_shows_the_file_the_line_and_what_was_expected_and_found() {
    let ran = test_no_sudo(&Scratch::new(), ONE_WRONG, &[]);
    ran.says(&[
        "FAIL cases/a.toml:5  ls\n",
        "expected: deny",
        "actual: pass",
        "1 passed, 2 failed",
    ]);
    assert_eq!(ran.code, 1);
}

#[test]
fn results_come_as_json_and_junit_and_can_be_filtered() {
    let scratch = Scratch::new();
    let report = test_no_sudo(&scratch, ONE_WRONG, &["--json", "--junit", "out.xml"]).json();
    assert_eq!(
        report["cases"][2]["mismatches"],
        json!([{ "key": "verdict", "expected": "deny", "actual": "pass" }])
    );
    let xml = scratch.read("out.xml");
    assert!(
        xml.contains(r#"tests="3""#)
            && xml.contains(r#"failures="2""#)
            && xml.contains("ls &lt;&amp;&gt;"),
        "{xml}"
    );

    test_no_sudo(&scratch, ONE_WRONG, &["--filter", "sudo"])
        .ok()
        .says(&["1 passed, 0 failed"]);
    assert_eq!(
        test_no_sudo(&scratch, ONE_WRONG, &["--filter", "nothing"])
            .says(&["no case matches"])
            .code,
        1
    );
}

#[test]
fn a_rule_that_no_case_reaches_is_reported_and_can_fail_the_run() {
    let (scratch, cases) = (
        Scratch::new(),
        "case = [{ command = 'ls', verdict = 'pass' }]",
    );
    test_no_sudo(&scratch, cases, &[])
        .ok()
        .says(&["no case reaches no-sudo (sudo)"]);
    let ran = test_no_sudo(&scratch, cases, &["--all-rules", "--junit", "new/out.xml"]);
    assert_eq!(ran.says(&["0 failed, 1 rule not reached"]).code, 1);
    let xml = scratch.read("new/out.xml");
    assert!(
        xml.contains(r#"failures="1""#) && xml.contains("no-sudo/sudo"),
        "{xml}"
    );
}

#[test]
fn a_file_that_would_test_less_than_it_seems_to_is_refused() {
    for (cases, cause) in [
        ("", "there are no cases"),
        ("[[case]]\ncommand = 'ls'\nreason = ''", "expects nothing"),
        (
            "[[case]]\ncommand = 'ls'\nverdcit = 'pass'",
            "a.toml:3: unknown field `verdcit`",
        ),
        ("[[cases]]\ncommand = 'ls'", "unknown field `cases`"),
        (
            "\n[[case]]\ncommand = 'ls'",
            "a.toml:2: the case expects nothing",
        ),
        (
            "[[case]]\ncommand = 'ls'\nstop = ''\nverdict = 'pass'",
            "exactly one of",
        ),
        (
            "[[case]]\ncommand = 'ls'\nverdict = 'block'",
            "unknown variant `block`",
        ),
        ("given.clock = 2030-01-01\n", "a date, a time and an offset"),
        (
            "plugin.no-sudoo.settings.a = 1\n[[case]]\ncommand = 'ls'\nverdict = 'pass'",
            "no plugin is called no-sudoo",
        ),
    ] {
        assert_eq!(
            test_no_sudo(&Scratch::new(), cases, &[])
                .says(&[cause])
                .code,
            1
        );
    }
}

#[test]
fn a_file_saved_on_windows_means_the_same() {
    let cases = "\u{feff}[[case]]\r\ncommand = '''\r\ncat <<END\r\nsudo ls\r\nEND\r\nsudo'''\r\nverdict = 'deny'\r\n";
    test_no_sudo(&Scratch::new(), cases, &[]).ok();
}

#[test]
fn a_broken_build_is_not_tested_through_the_last_good_one() {
    let scratch = Scratch::new();
    test_no_sudo(
        &scratch,
        "case = [{ command = 'sudo ls', verdict = 'deny' }]",
        &[],
    )
    .ok();
    scratch.write("no-sudo.wasm", "junk");
    assert_eq!(
        scratch
            .run(&["test", "--plugin", "no-sudo.wasm"])
            .says(&["it is not WebAssembly"])
            .code,
        1
    );
}

#[test]
fn a_crash_does_not_pass_for_a_denial() {
    let scratch = Scratch::new();
    scratch.write("p.wasm", puppet(1));
    scratch.write("cases/a.toml", "plugin.puppet-001.settings.pre = [['', 'panic', 'at the disco']]\ncase = [{ command = 'ls', verdict = 'deny' }]");
    assert_eq!(
        scratch
            .run(&["test", "--plugin", "p.wasm"])
            .says(&["it crashed", "| at the disco"])
            .code,
        1
    );
}

#[test]
fn with_a_plugins_folder_nothing_of_the_users_set_up_is_loaded() {
    let scratch = Scratch::new();
    scratch.install("no-sudo", plugin("no-sudo-rust"));
    scratch.configure("plugin.shell-guard.enabled = false");
    scratch.write("policy/plugins/.keep", "");
    let cases = |sudo, reset| {
        format!(
            "case = [{{ command = 'sudo ls', verdict = '{sudo}' }}, {{ command = 'git reset --hard', verdict = '{reset}' }}]"
        )
    };
    scratch.write("mine.toml", cases("deny", "pass"));
    scratch.run(&["test", "mine.toml"]).ok();
    scratch.write("anyones.toml", cases("pass", "deny"));
    scratch
        .run(&["test", "anyones.toml", "--plugins", "policy/plugins"])
        .ok();
}

#[test]
fn a_case_reads_and_writes_no_real_file_and_leaves_nothing_for_the_next() {
    let scratch = Scratch::new();
    scratch.write("inventory.wasm", plugin("inventory"));
    let real = scratch.write("data/inventory.csv", "sku,name,stock\nA,Real,1\n");
    let ask = "tool = 'get_stock'\ninput.sku = 'A'";
    scratch.write(
        "cases/a.toml",
        format!(
            "[[case]]\n{ask}\ngiven.files = {{ 'data/inventory.csv' = \"sku,name,stock\\nA,Made up,2\", '../../../../../..{}' = '' }}\nresult = 'Made up'
            [[case]]\n{ask}\nerror = 'cannot read'",
            real.display()
        ),
    );
    scratch.run(&["test", "--plugin", "inventory.wasm"]).ok();
    assert!(scratch.read(real).contains("Real"));
}

#[test]
fn a_failure_says_which_plugins_judged_and_repeats_no_stack() {
    let observed = format!("plugin.no-sudo.mode = 'observe'\n{ONE_WRONG}");
    let scratch = Scratch::new();
    test_no_sudo(&scratch, &observed, &[]).says(&["no-sudo (only observed)"]);

    scratch.write("p.wasm", puppet(1));
    let panics = format!("plugin.puppet-001.settings.pre = [['', 'panic', 'oops']]\n{ONE_WRONG}");
    scratch.write("cases/a.toml", panics);
    let ran = scratch.run(&["test", "--plugin", "p.wasm"]);
    assert_eq!(ran.stdout.matches("| oops").count(), 1, "{}", ran.stdout);
}

#[test]
fn a_rule_can_be_named_as_the_log_shows_it() {
    for (rule, code) in [("no-sudo/sudo", 0), ("other/sudo", 1)] {
        let cases = format!("case = [{{ command = 'sudo ls', rule = '{rule}' }}]");
        assert_eq!(test_no_sudo(&Scratch::new(), &cases, &[]).code, code);
    }
}

#[test]
fn only_hides_no_name_and_warns_of_no_grant_that_the_file_makes() {
    let scratch = Scratch::new();
    let tables = "plugin.stop-check.grants.run = ['make test']\nplugin.redact.mode = 'observe'";
    let case = "case = [{ command = 'ls', verdict = 'pass' }]";
    scratch.write("cases/a.toml", format!("{tables}\n{case}"));
    let ran = scratch.run(&["test", "--only", "stop-check"]).ok();
    assert_eq!(ran.stderr, "");
    let ran = scratch.run(&["test", "--only", "shell-gaurd"]);
    assert_eq!(ran.says(&["there are: ", "shell-guard"]).code, 1);
}

#[test]
fn an_argument_that_is_no_case_file_is_understood_or_explained() {
    let scratch = Scratch::new();
    scratch
        .run(&["new", "no-sudo", "--lang", "typescript"])
        .ok();
    let built = "no-sudo/build/no-sudo.wasm";
    scratch.write(built, plugin("no-sudo-rust"));
    scratch.run(&["test", "no-sudo"]).ok().says(&["7 passed"]);
    for (path, words) in [
        (built, "put --plugin before it"),
        ("gone", "cannot read gone: "),
    ] {
        assert_eq!(scratch.run(&["test", path]).says(&[words]).code, 1);
    }
}

#[test]
fn a_refused_path_outside_the_project_comes_with_a_word_on_relative_ones() {
    let scratch = Scratch::new();
    scratch.write("inventory.wasm", plugin("inventory"));
    for (file, code) in [("/data/a.csv", 0), ("notes/a.csv", 1)] {
        let ask = format!("tool = 'get_stock'\ninput = {{ sku = 'A', file = '{file}' }}");
        let cases = format!("[[case]]\n{ask}\nerror = 'a relative path starts at /'");
        scratch.write("cases/a.toml", cases);
        let ran = scratch.run(&["test", "--plugin", "inventory.wasm"]);
        assert_eq!(ran.code, code, "{ran:#?}");
    }
}
