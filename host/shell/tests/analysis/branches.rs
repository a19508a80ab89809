//! No branch hides a value, and values that cannot occur are left out.

use crate::{analyse, check, runs_of};

#[test]
fn every_branch_keeps_its_values() {
    check(&[
        (
            "if a; then x=1; elif b; then x=2; else x=3; fi; rm $x",
            &["rm 1", "rm 2", "rm 3"],
        ),
        ("if a; then x=1; fi; rm $x", &["rm 1", "rm ?$x"]),
        ("x=1; a && x=2; rm $x", &["rm 1", "rm 2"]),
        ("x=1; a || x=2; rm $x", &["rm 1", "rm 2"]),
        (
            "x=1; case $a in b) x=2;; c) x=3;; esac; rm $x",
            &["rm 1", "rm 2", "rm 3"],
        ),
        (
            "x=1; case $a in b) x=2;& c) rm $x;; esac",
            &["rm 1", "rm 2"],
        ),
        ("x=1; while a; do rm $x; x=2; done", &["rm 1", "rm 2"]),
        (
            "x=1; for i in 2 3; do a && break; x=$i; done; rm $x",
            &["rm 1", "rm 2", "rm 3"],
        ),
        (
            "x=1; while a; do while b; do x=2; continue 2; done; x=3; done; rm $x",
            &["rm 1", "rm 2", "rm 3"],
        ),
        ("x=1; for i in *; do rm $x; x=2; done", &["rm 1", "rm 2"]),
        (
            "f() { x=1; a && return; x=2; }; f; rm $x",
            &["rm 1", "rm 2"],
        ),
        (
            "x=1; f() { a && local x; x=2; }; f; rm $x",
            &["rm 1", "rm 2"],
        ),
        ("x=1; a && { x=2; return; }; rm $x", &["rm 1", "rm 2"]),
        ("a && rm() { :; }; rm x", &["rm x"]),
        (
            "rm() { :; }; command rm x; sh -c 'rm y'; env rm z",
            &["rm x", "rm y", "rm z"],
        ),
        ("rm ${x:-/}", &["rm /", "rm ?${x}"]),
        (": ${x:=/}; rm $x", &["rm /", "rm ?$x"]),
        ("rm $(a && echo 1 || echo 2)/", &["rm 2/", "rm ?$(a) 1/"]),
        ("rm $(cd a && pwd)/b", &["rm /home/me/app/a/b", "rm /b"]),
        (
            r#"rm "$(while a; do b && echo 1 || echo 2; done)"/"#,
            &["rm 1/", "rm 2/", "rm ?$(...)/", "rm ?$(a)/", "rm ?$(b)/"],
        ),
        ("x=(1 2); rm ${x[$i]}", &["rm 1", "rm 2"]),
        (
            "declare -A x=([a]=1); x[$b]=2; rm ${x[a]}",
            &["rm 1", "rm 2"],
        ),
        ("x=1; trap 'rm $x' EXIT; a || exit; x=2", &["rm 1", "rm 2"]),
    ]);
}

#[test]
fn values_that_cannot_occur_are_left_out() {
    check(&[
        ("x=1; x=2; rm $x", &["rm 2"]),
        ("x=1; a && x=2 && rm $x", &["rm 2"]),
        ("x=1; a || { x=2; exit; }; rm $x", &["rm 1"]),
        (
            "x=1; case $a in b) x=2;; *) x=3;; esac; rm $x",
            &["rm 2", "rm 3"],
        ),
        ("a && x=1 || x=2; rm $x $x", &["rm 1 1", "rm 2 2"]),
        (
            "x=$(cd a && pwd) || exit; rm $x/b",
            &["rm /home/me/app/a/b"],
        ),
    ]);
}

#[test]
fn a_cd_may_fail() {
    check(&[
        ("cd /a; rm x", &["rm x in /a", "rm x"]),
        ("cd /a || rm x", &["rm x"]),
        ("cd $X; rm x", &["rm x in ?$X", "rm x"]),
        (
            "a && mkdir -p /tmp/b; cd /tmp/b; rm x",
            &["rm x in /tmp/b", "rm x"],
        ),
        (
            "mkdir -p /opt/b; cd /opt/b; rm x",
            &["rm x in /opt/b", "rm x"],
        ),
        ("set -e; cd /a && b; rm x", &["rm x in /a", "rm x"]),
        (
            "set -e; f() { cd /a; rm x; }; f || b",
            &["rm x in /a", "rm x"],
        ),
        ("set -e; set +e; cd /a; rm x", &["rm x in /a", "rm x"]),
    ]);
}

#[test]
fn a_cd_that_is_checked_or_sure_leaves_one_folder() {
    check(&[
        ("cd a && cd ../b && rm x", &["rm x in /home/me/app/b"]),
        ("cd /a || exit; rm x", &["rm x in /a"]),
        ("set -euo pipefail; cd /a; rm x", &["rm x in /a"]),
        ("sh -ec 'cd /a; rm x'", &["rm x in /a"]),
        (
            "cd; rm x; cd ..; rm y; cd /tmp; rm z",
            &["rm x in /home/me", "rm y in /home", "rm z in /tmp"],
        ),
        ("mkdir -p /tmp/b; cd /tmp/b; rm x", &["rm x in /tmp/b"]),
        ("cd $(mktemp -d); rm x", &["rm x in /tmp/tmp.000001"]),
        ("(cd /); sudo cd /; rm x", &["rm x"]),
        ("cd /; cd -; rm x", &["rm x"]),
        ("pushd /a && rm x && popd && rm y", &["rm x in /a", "rm y"]),
        ("command cd /; rm $PWD", &["rm / in /"]),
    ]);
}

#[test]
fn a_value_that_grows_in_a_loop_ends_up_unknown() {
    let analysis = analyse("x=a; while b; do x=$x/..; done; rm $x");
    let targets: Vec<_> = runs_of(&analysis, "rm")
        .iter()
        .map(|rm| rm.words[1].text.as_str())
        .collect();
    assert!(
        targets.contains(&"a") && targets.contains(&"a/..") && targets.contains(&"$x"),
        "{targets:?}"
    );
    assert_eq!(analysis.gaps, []);
}

#[test]
fn many_defaults_in_one_command_all_show_without_a_gap() {
    let words: Vec<String> = (0..40).map(|at| format!("${{V{at}:-d{at}}}")).collect();
    let analysis = analyse(&format!("rm {}", words.join(" ")));
    assert_eq!(analysis.gaps, []);
    for at in 0..40 {
        assert!(
            analysis
                .commands
                .iter()
                .any(|rm| rm.args()[at].text == format!("d{at}"))
        );
    }
}
