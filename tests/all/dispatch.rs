//! How verdicts merge, what needs a grant, and what a failing guard does.

use serde_json::{Value, json};

use crate::harness::{Scratch, puppet};

const ALL_POWERS: &str = r#"grants.verdicts = ["allow", "rewrite-input", "rewrite-output"]"#;

/// A machine with one puppet for each table, in this order.
fn with_puppets(tables: &[&str]) -> Scratch {
    let scratch = Scratch::new();
    let mut config = String::new();
    for (number, table) in (1..).zip(tables) {
        scratch.install(&format!("p{number}"), puppet(number));
        config += &format!(
            "[plugin.puppet-{number:03}]\n{}\n",
            table.replace("POWERS", ALL_POWERS)
        );
    }
    scratch.configure(&config);
    scratch
}

/// The verdict and the input that come out, which must be the same in either order.
#[track_caller]
fn in_both_orders(a: &str, b: &str, command: &str) -> (Value, Value) {
    let [one, other] = [[a, b], [b, a]].map(|tables| {
        let report = with_puppets(&tables).check(&[command]);
        (report["verdict"].clone(), report["input"].clone())
    });
    assert_eq!(one.0, other.0);
    one
}

#[track_caller]
fn assert_reason(report: &Value, verdict: &str, parts: &[&str]) {
    assert_eq!(report["verdict"], verdict, "{report:#}");
    for part in parts {
        assert!(
            report["reason"].as_str().unwrap().contains(part),
            "no {part:?} in {}",
            report["reason"]
        );
    }
}

#[test]
fn deny_beats_ask_and_ask_beats_allow() {
    let [allow, ask, deny] = ["allow", "ask", "deny"]
        .map(|verdict| format!("POWERS\nsettings.pre = [['', '{verdict}', 'so']]"));
    assert_eq!(in_both_orders(&allow, "", "ls").0, "allow");
    assert_eq!(in_both_orders(&allow, &ask, "ls").0, "ask");
    assert_eq!(in_both_orders(&ask, &deny, "ls").0, "deny");
}

#[test]
fn verdicts_that_widen_need_a_grant() {
    let script = "settings.pre = [['a', 'allow', 'so'], ['r', 'rewrite', 'true']]\nsettings.post = [['', 'replace', 'other']]";
    let without = with_puppets(&[script]);
    assert_eq!(without.check(&["a"])["verdict"], "pass");
    let report = without.check(&["r"]);
    assert_reason(
        &report,
        "ask",
        &["tenter plugin grant puppet-001 --verdicts rewrite-input"],
    );
    assert_eq!(report["input"], Value::Null);
    let report = without.check(&["x", "--output", "private"]);
    assert_eq!(report["verdict"], "withhold");
    assert!(
        report["output"]
            .as_str()
            .unwrap()
            .starts_with("[Output withheld by puppet-001")
    );

    let with = with_puppets(&[&format!("POWERS\n{script}")]);
    assert_eq!(with.check(&["a"])["verdict"], "allow");
    assert_eq!(with.check(&["r"])["input"], json!({ "command": "true" }));
    assert_eq!(with.check(&["x", "--output", "private"])["output"], "other");
}

#[test]
fn a_rewritten_input_is_judged_again_by_the_bundled_guards() {
    let scratch = with_puppets(&[
        "POWERS\nsettings.pre = [['bad', 'rewrite', 'git reset --hard'], ['good', 'rewrite', 'git status']]",
    ]);
    assert_reason(&scratch.check(&["bad"]), "deny", &["git.reset-hard"]);
    assert_eq!(scratch.check(&["good"])["verdict"], "rewrite");
}

#[test]
fn a_rewrite_hides_nothing_from_a_guard_of_the_original() {
    let rewriter = "POWERS\nsettings.pre = [['old', 'rewrite', 'new']]";
    assert_eq!(
        in_both_orders(rewriter, "settings.pre = [['old', 'deny', 'so']]", "old").0,
        "deny"
    );
}

#[test]
fn an_allow_covers_only_the_input_that_it_saw() {
    let rewriter = "POWERS\nsettings.pre = [['old', 'rewrite', 'new']]";
    let allows = |word| format!("POWERS\nsettings.pre = [['{word}', 'allow', 'so']]");
    assert_eq!(in_both_orders(rewriter, &allows("old"), "old").0, "rewrite");
    assert_eq!(
        in_both_orders(rewriter, &allows("new"), "old"),
        (json!("allow"), json!({ "command": "new" }))
    );
}

#[test]
fn rewriters_that_undo_each_other_end_in_an_ask() {
    let rewrites = |from, to| format!("POWERS\nsettings.pre = [['{from}', 'rewrite', '{to}']]");
    assert_eq!(
        in_both_orders(&rewrites("wet", "dry"), &rewrites("dry", "wet"), "wet").0,
        "ask"
    );
    assert_eq!(
        in_both_orders(&rewrites("one", "two"), &rewrites("two", "end"), "one"),
        (json!("rewrite"), json!({ "command": "end" }))
    );
}

#[test]
fn a_later_plugin_sees_the_output_as_it_was_replaced() {
    let scratch = with_puppets(&[
        "POWERS\nsettings.post = [['', 'replace', 'clean']]",
        "settings.post = [['', 'feedback', 'saw {seen}']]",
    ]);
    let report = scratch.check(&["ls", "--output", "dirty"]);
    assert_eq!(
        report["plugins"].as_array().unwrap().last().unwrap()["rulings"][0]["reason"],
        "saw clean"
    );
}

#[test]
fn a_guard_that_fails_denies_and_says_why_and_the_mend() {
    let script = "limits = { timeout-ms = 1000, memory-mib = 32 }
        settings.pre = [['spin', 'loop', ''], ['nap', 'sleep', '600000'], ['blink', 'sleep', '1'], ['crash', 'panic', 'x'],
            ['gorge', 'allocate-mib', '64'], ['nibble', 'allocate-mib', '8'], ['err', 'error', 'no luck']]";
    let scratch = with_puppets(&[script]);
    for (command, cause) in [
        ("spin", "timeout-ms = 1000"),
        ("nap", "timeout-ms = 1000"),
        ("gorge", "memory-mib = 32"),
        ("crash", "crashed"),
        ("err", "no luck"),
    ] {
        assert_reason(
            &scratch.check(&[command]),
            "deny",
            &["puppet-001", cause, "tenter plugin disable puppet-001"],
        );
    }
    for twin in ["blink", "nibble"] {
        assert_eq!(scratch.check(&[twin])["verdict"], "pass");
    }
}

#[test]
fn a_failed_post_tool_hook_withholds_the_output_only_if_it_could_have_changed_it() {
    let script = "settings.post = [['', 'panic', 'x']]";
    assert_eq!(
        with_puppets(&[&format!("POWERS\n{script}")]).check(&["ls", "--output", "private"])["verdict"],
        "withhold"
    );
    assert_eq!(
        with_puppets(&[script]).check(&["ls", "--output", "private"])["verdict"],
        "pass"
    );
}

#[test]
fn an_observed_plugin_is_recorded_and_not_acted_on() {
    let scratch = with_puppets(&[
        "mode = 'observe'\nsettings.pre = [['a', 'deny', 'so'], ['b', 'panic', 'x'], ['', 'context', 'psst']]",
    ]);
    for command in ["a", "b"] {
        let report = scratch.check(&[command]);
        let own = report["plugins"].as_array().unwrap().last().unwrap();
        assert_eq!(
            (
                &report["verdict"],
                &report["context"],
                &own["verdict"],
                &own["observed"]
            ),
            (&json!("pass"), &json!([]), &json!("deny"), &json!(true))
        );
    }
}

#[test]
fn a_rule_can_be_switched_off_or_changed_without_hiding_another() {
    let script = "settings.pre = [['d', 'deny', 'so'], ['a', 'ask', 'so']]";
    let verdict = |rules: &str, command| {
        with_puppets(&[&format!("{script}\nrules = {{ {rules} }}")]).check(&[command])["verdict"]
            .clone()
    };
    assert_eq!(verdict("deny = 'off'", "d"), "pass");
    assert_eq!(verdict("deny = 'off'", "d a"), "ask");
    assert_eq!(verdict("deny = 'ask'", "d"), "ask");
    assert_eq!(verdict("ask = 'deny'", "a"), "deny");
}

#[test]
fn every_call_has_a_fresh_instance_and_stops_are_capped() {
    let scratch = with_puppets(&[]);
    scratch.write("puppet.wasm", puppet(1));
    scratch.write(
        "cases/a.toml",
        "sequence = true
        plugin.puppet-001.settings = { pre = [['', 'deny', 'call {calls}.']], stop = [['more', 'go', 'on'], ['crash', 'panic', 'x']] }
        case = [
            { commands = ['ls', 'ls', 'ls'], reason = 'call 1.' },
            { stop = 'more', continuations = 7, verdict = 'continue' },
            { stop = 'more', continuations = 8, verdict = 'pass', reason = 'sent back 8 times' },
            { stop = 'crash', verdict = 'pass', reason = 'crashed' },
        ]",
    );
    scratch
        .run(&["test", "--plugin", "puppet.wasm"])
        .ok()
        .says(&["6 passed"]);
}
