//! Syntax and expansion.

use tenter_shell::{GapKind, Output, RedirectMode, Uses, Word};

use crate::{analyse, check, check_all, check_none, has_gap, runs_of, show_word};

#[test]
fn a_command_is_found_wherever_it_stands() {
    check_all(
        "rm x",
        &[
            "a; rm x",
            "a && rm x",
            "a || rm x",
            "a | rm x",
            "a |& rm x",
            "a & rm x",
            "a\nrm x",
            "! rm x",
            "(rm x)",
            "( (rm x) )",
            "((rm x); a)",
            "{ rm x; }",
            "time rm x",
            "time -p { rm x; }",
            "coproc rm x",
            "coproc name { rm x; }",
            "exit; rm x",
            "false && rm x",
            "if rm x; then a; fi",
            "if a; then b; elif c; then d; else rm x; fi",
            "while a; do rm x; done",
            "until rm x; do a; done",
            "for ((i = 0; i < 3; i++)) do rm x; done",
            "select a in b; do rm x; done",
            "for a in $(rm x); do b; done",
            "case a in b) ;; (c | d) rm x; esac",
            "(case a in b) rm x;; esac)",
            "case $(rm x) in esac",
            "a $(case a in b) rm x;; esac)",
            "a $(rm x)",
            "a `rm x`",
            "a \"b $(rm x)\"",
            "a $(b $(rm x))",
            "a `b \\`rm x\\``",
            "a <(rm x)",
            "a >(rm x)",
            "a > $(rm x)",
            "a=$(rm x)",
            "a=(b $(rm x))",
            "a[$(rm x)]=b",
            "a[ 1 ]=b rm x",
            "a[#$(rm x)]=b",
            "a ${b:-<(rm x)}",
            "a <<-E\n\\\n\tE\nrm x",
            "a ${b:-$(rm x)}",
            "a \"${b:-'$(rm x)'}\"",
            "a ${b[$(rm x)]}",
            "a $((1 + $(rm x)))",
            "a $((rm x) )",
            "(( $(rm x) ))",
            "[[ -n $(rm x) ]]",
            "[[ a =~ (#|;) ]] && rm x",
            "a \"$\\\n(rm x)\"",
            "a <<E\n$(rm x)\nE",
            "a <<E $(rm x)\nb\nE",
            "a <<E; rm x\nb\nE",
            "a <<-E <<F\n\tb\n\tE\nF\nrm x",
            "a <<E\nE\\\n\nrm x",
            "a $((1 << 2))\nrm x",
            "a#b; rm x",
            "f() { rm x; }; f",
            "function f { rm x; }; f",
            "f() (rm x); f",
            "alias l='rm'; l x",
            "trap 'rm x' EXIT",
            "A=1 >f rm 2>&1 x",
            "{fd}>f rm x",
        ],
    );
}

#[test]
fn a_program_is_known_however_it_is_spelt() {
    check_all(
        "rm x",
        &[
            r"\rm x",
            "'rm' x",
            "r\"\"m x",
            r"$'\x72m' x",
            "r\\\nm x",
            "{rm,x}",
            "a=rm; $a x",
            "a='rm x'; $a",
            "a=r; ${a}m x",
            "$(echo rm) x",
            "a=(rm x); \"${a[@]}\"",
            "rm${IFS}x",
            "a=; $a rm x",
            "$SUDO rm x",
        ],
    );
    check(&[
        ("/bin/rm x", &["/bin/rm x"]),
        ("$(which rm) x", &["?$PATH/rm x"]),
    ]);
}

#[test]
fn text_that_only_mentions_a_command_is_data() {
    check_none(&[
        "echo rm x",
        "echo 'a; rm x'",
        "grep -r 'rm x' .",
        "a # ; rm x",
        "a '$(rm x)'",
        "a \"\\$(rm x)\"",
        "git commit -m 'rm x'",
        "cat > f <<E\nrm x\nE",
        "cat <<'E'\n$(rm x)\nE",
        "cat <<\\E\n`rm x`\nE",
        "git commit -m \"$(cat <<'E'\ndon't :) `rm x` (\"\nE\n)\"",
        "a \"$(cat <<E\nrm x\nE)\"",
        "cat <<E\n E\nrm x",
        "f() { rm x; }",
        "rm() { :; }; rm x",
        "a=b; c ${a:-$(rm x)}",
        "echo 'rm x' > f.sh; cat f.sh",
        "bash -n -c 'rm x'",
        "command -v rm",
        "case a in rm) ;; esac",
    ]);
}

#[test]
fn words_are_expanded() {
    check(&[
        (
            "rm ~ ~/a '~' a~ ~bob ~root $HOME $PWD $TMPDIR",
            &["rm /home/me /home/me/a ~ a~ /home/bob /root /home/me /home/me/app /tmp"],
        ),
        ("a='b c'; rm $a \"$a\" \"\" $(true)", &["rm b c 'b c' ''"]),
        (
            "rm *.o '*' a[bc] [ \\? !(keep)",
            &["rm glob:*.o * glob:a[bc] [ ? glob:!(keep)"],
        ),
        ("a='*'; rm $a \"$a\"", &["rm glob:* *"]),
        (
            "rm a{b,c{d,e}} {1..3} {08..10} {a} '{b,c}' {}",
            &["rm ab acd ace 1 2 3 08 09 10 {a} {b,c} {}"],
        ),
        ("rm f{1..100000}", &["rm glob:f[0-9]*"]),
        (
            "rm /tmp/$X/a \"${Y}\" $(a b) $((1 + 1)) $1",
            &["rm ?/tmp/$X/a ?${Y} ?$(a b) ?$((1 + 1)) ?$1"],
        ),
        (
            "a=/b/c.d.e; rm ${a%.*} ${a%%.*} ${a#*/} ${a##*/} ${a/c/x} ${a//./} ${a:1:3} ${a^^}",
            &["rm /b/c.d /b/c b/c.d.e c.d.e /b/x.d.e /b/cde b/c /B/C.D.E"],
        ),
        ("export a={b,c}; rm $a", &["rm c"]),
        ("a=b; b=/; rm ${!a}", &["rm /"]),
        (
            "a=(b 'c d'); a+=(e); rm \"${a[@]}\" ${a[2]} ${a[-1]}",
            &["rm b 'c d' e e e"],
        ),
        ("a=b; a+=c; unset d; rm $a/ $d/", &["rm bc/ /"]),
        (
            "set -- a b c; shift; rm \"$@\" $1 \"$*\"",
            &["rm b c b 'b c'"],
        ),
        ("IFS=:; a=b::c; rm $a", &["rm b '' c"]),
        ("a=1; a=2 b; rm $a", &["rm 1"]),
        ("a=1; (a=2); a=3 | b; rm $a", &["rm 1"]),
        (
            "a=1; f() { local a=2; b=$a$1; }; f 3; rm $a $b",
            &["rm 1 23"],
        ),
        ("i=0; ((i++)); rm $i", &["rm ?$i"]),
        ("printf -v a '%s/%s' b c; rm $a", &["rm b/c"]),
        (
            "rm $(dirname $PWD) $(basename a/b.c .c) $(realpath ../d)",
            &["rm /home/me b /home/me/d", "rm /home/me b"],
        ),
        ("rm 'é \u{100000}'", &["rm 'é \u{100000}'"]),
    ]);
}

#[test]
fn what_mktemp_makes_lies_in_the_temp_folder() {
    check(&[
        (
            "rm $(mktemp) $(mktemp -d)",
            &["rm /tmp/tmp.000001 /tmp/tmp.000002"],
        ),
        (
            "rm $(mktemp -dt a.XXXX) $(mktemp -p /var bXXX)",
            &["rm /tmp/a.000001 /var/b000002"],
        ),
        (
            "rm $(mktemp \"${TMPDIR:-/x}/aXXXXXX\") $(mktemp hereXXX)",
            &["rm /tmp/a000001 here000002"],
        ),
        (
            "trap 'rm -r \"$d\"' EXIT; d=$(mktemp -d)",
            &["rm -r /tmp/tmp.000001"],
        ),
    ]);
}

#[test]
fn redirections_and_environment_are_listed() {
    let analysis = analyse("export A=1; B=~ rm <a >b 2>>c &>d 2>&1 >&e");
    let rm = runs_of(&analysis, "rm")[0];
    let redirects: Vec<_> = rm
        .redirects
        .iter()
        .map(|it| (it.fd, it.mode, it.target.text.as_str()))
        .collect();
    use RedirectMode::{Append, Read, Write};
    assert_eq!(
        redirects,
        [
            (0, Read, "a"),
            (1, Write, "b"),
            (2, Append, "c"),
            (1, Write, "d"),
            (1, Write, "e")
        ]
    );
    let env: Vec<_> = rm
        .env
        .iter()
        .map(|it| format!("{}={}", it.name, show_word(&it.value)))
        .collect();
    assert_eq!(env, ["A=1", "B=/home/me"]);
    assert_eq!(rm.source, "B=~ rm <a >b 2>>c &>d 2>&1 >&e");

    for text in [
        "> f",
        "{ a; } > f",
        "g() { a; }; g > f",
        "while a; do b; done > f",
    ] {
        let bare = &analyse(text).commands[0];
        assert_eq!(
            (bare.words.len(), bare.redirects[0].target.text.as_str()),
            (0, "f"),
            "{text}"
        );
    }
}

#[test]
fn a_command_tells_where_its_output_goes() {
    let outputs: Vec<_> = analyse("a | b; c=$(d); { e; f >&2; } > g")
        .commands
        .iter()
        .filter(|it| !it.words.is_empty())
        .map(|it| it.stdout)
        .collect();
    assert_eq!(
        outputs,
        [
            Output::Pipe,
            Output::Inherited,
            Output::Captured,
            Output::File,
            Output::Inherited
        ]
    );
}

#[test]
fn paths_are_absolute_and_normal() {
    let path = |text: &str| {
        let analysis = analyse(text);
        let rm = runs_of(&analysis, "rm")[0];
        rm.path_of(&rm.args()[0])
    };
    assert_eq!(
        path("rm ./a//b/../*.c").as_deref(),
        Some("/home/me/app/a/*.c")
    );
    assert_eq!(path("rm ../../../../..").as_deref(), Some("/"));
    assert_eq!(path("rm 'C:\\a\\..\\b'").as_deref(), Some("C:/b"));
    assert_eq!(path("cd $X && rm /a").as_deref(), Some("/a"));
    assert_eq!(
        [path("cd $X && rm a"), path("rm /a/$X"), path("rm ''")],
        [None, None, None]
    );
}

#[test]
fn the_features_in_use_are_told() {
    let none = Uses::default();
    assert_eq!(analyse("A=1 a '$b' | c").uses, none);
    assert_eq!(
        analyse("a `b`").uses,
        Uses {
            substitutions: true,
            ..none
        }
    );
    assert_eq!(
        analyse("sh -c 'a $b'").uses,
        Uses {
            variables: true,
            ..none
        }
    );
    assert_eq!(
        analyse("until a; do b; done").uses,
        Uses {
            loops: true,
            ..none
        }
    );
    assert_eq!(
        analyse("a=b").uses,
        Uses {
            assignments: true,
            ..none
        }
    );
    assert_eq!(
        analyse("a() { b; }").uses,
        Uses {
            functions: true,
            ..none
        }
    );
}

#[test]
fn a_syntax_error_is_a_gap_and_what_came_before_is_still_listed() {
    let faults = [
        "a 'b",
        "a \"b",
        "a `b",
        "a $(b",
        "a ${b",
        "a )",
        "if a; then b",
        "fi",
        "a &&",
        "a >",
        "| a",
        "a;;",
        "case a in b) c",
        "[[ a",
        "a=(b",
        "a (b)",
        "a `fi`",
        "sh -c 'a \"'",
        "a <<E\n$(b\nE",
        "a\0b",
    ];
    for fault in faults {
        let analysis = analyse(&format!("rm x\n{fault}"));
        assert!(has_gap(&analysis, GapKind::Syntax), "{fault}");
        assert_eq!(
            runs_of(&analysis, "rm")[0].args(),
            [Word::literal("x")],
            "{fault}"
        );
    }
    check_none(&["", " \n", "# a"]);
}
