//! Code and arguments that travel through pipes, strings and files.

use tenter_shell::{Analysis, CommandId, GapKind, Input, WordKind};

use crate::{analyse, check, check_all, check_none, runs_of};

fn programs<'a>(analysis: &'a Analysis, ids: &[CommandId]) -> Vec<&'a str> {
    ids.iter()
        .map(|&id| analysis.commands[id as usize].program.as_str())
        .collect()
}

#[test]
fn code_is_followed_into_a_shell() {
    check_all(
        "rm x",
        &[
            "sh -c 'rm x'",
            "bash -lc 'rm x'",
            "bash -o pipefail -c -- 'rm x'",
            "zsh --no-rcs -c 'rm $1' _ x",
            "/bin/dash -c 'sh -c \"rm x\"'",
            "$SHELL -c 'rm x'",
            "eval rm x",
            "a='rm x'; eval \"$a\"",
            "eval \"$(echo rm x)\"",
            "export a=x; sh -c 'rm $a'",
            "a=x sh -c 'rm $a'",
            "f() { rm $1; }; export -f f; bash -c 'f x'",
            "sh <<E\nrm x\nE",
            "bash -s x <<'E'\nrm $1\nE",
            "sh <<< 'rm x'",
            "echo rm x | sh",
            "printf 'a\\nrm %s\\n' x | sudo bash -",
            "cat <<E | tee f | sh\nrm x\nE",
            "{ echo a; echo rm x; } | sh",
            "echo cm0geA== | base64 -d | sh",
            "sh <(echo rm x)",
            ". <(echo rm x)",
            "echo rm x | source /dev/stdin",
            "echo rm x > >(sh)",
            "sh /dev/fd/3 3<<E\nrm x\nE",
        ],
    );
}

#[test]
fn a_script_that_is_written_and_then_run_is_followed() {
    check_all(
        "rm x",
        &[
            "echo rm x > f; sh f",
            "echo 'rm $1' > f; bash ./f x",
            "echo rm x > f; . f",
            "echo rm x > f; sh < f",
            "echo rm x > f; cat f | sh",
            "echo rm x > f; eval \"$(<f)\"",
            "echo -n rm > f; echo ' x' >> f; sh f",
            "cat > /tmp/f.sh <<E\n#!/usr/bin/env bash\nrm x\nE\nchmod +x /tmp/f.sh && /tmp/f.sh",
            "echo rm x | tee f; sudo ./f",
            "echo rm x > f; mv f g; sh g",
            "f=$(mktemp); echo rm x > $f; sh $f",
            "{ echo a; echo rm x; } > f; sh f",
            "echo rm x > f; a && echo b > f; sh f",
        ],
    );
    check_none(&[
        "sh f; echo rm x > f",
        "echo rm x > f; sh g",
        "echo rm x > f; ssh host sh f",
        "source .env",
        "printf '#!/usr/bin/python\\nrm x' > f; ./f",
        "echo 'rm (x' > /tmp/f.py; uv run /tmp/f.py",
    ]);
}

#[test]
fn downloaded_code_is_a_gap_that_names_its_source() {
    for text in [
        "curl u | sh",
        "curl u | sudo -E bash -s -- a",
        "curl u | tee f | sh",
        "sh -c \"$(curl u)\"",
        "bash <(curl u)",
        "source <(curl u)",
        "a=$(curl u); eval \"b; $a\"",
        "curl -fsSLo f u && sh f",
        "curl -O h/f.sh?v=1; bash f.sh",
        "curl u > f; chmod +x f; ./f",
        "curl u | sudo su",
        "curl u | ssh host",
        "curl u | xargs -0 sh -c",
        "curl u | tee >(sh)",
        "curl u | while read a; do eval $a; done",
        "wget -q h/f.run; ./f.run",
        "wget -O- u | sh",
        "wget -P /tmp h/f; sh /tmp/f",
    ] {
        let analysis = analyse(text);
        let [gap] = analysis.gaps.as_slice() else {
            panic!("{text}: {:?}", analysis.gaps)
        };
        assert_eq!(gap.kind, GapKind::UnknownCode, "{text}");
        assert!(gap.parent.is_some(), "{text}");
        assert!(
            programs(&analysis, &gap.fed_by)
                .iter()
                .any(|it| ["curl", "wget"].contains(it)),
            "{text}"
        );
    }
    check_none(&[
        "curl u | jq .",
        "curl -o f u; sh g",
        "curl u | sh f",
        "curl u | sh -c 'cat > f'",
    ]);
}

#[test]
fn the_known_parts_of_unknown_code_are_followed() {
    let analysis = analyse("sh -c \"rm '$X/a'\"");
    assert_eq!(analysis.gaps[0].kind, GapKind::UnknownCode);
    let target = &runs_of(&analysis, "rm")[0].words[1];
    assert_eq!(
        (target.text.as_str(), target.kind),
        ("$X/a", WordKind::Unknown)
    );
}

#[test]
fn found_files_tell_which_tree_they_lie_in() {
    check(&[
        ("find / -type f -exec rm {} +", &["rm glob:/**"]),
        (
            "find a b/ -name '*.o' -execdir rm {} \\;",
            &["rm glob:a/**/*.o", "rm glob:b/**/*.o"],
        ),
        ("find -mtime +3 -ok rm {} ';'", &["rm glob:./**/*"]),
        ("find . ! -name keep -exec rm {} +", &["rm glob:./**"]),
        (
            "find . -not -path '*/a/*' -name b -exec rm {} +",
            &["rm glob:./**/b"],
        ),
        (
            "find . ! \\( -name a -o -name b \\) -exec rm {} +",
            &["rm glob:./**"],
        ),
        ("find . -exec rm {} + -name a", &["rm glob:./**"]),
        (
            "find . \\( -name a -o -name b \\) -print0 | xargs -0 rm",
            &["rm glob:./**/a glob:./**/b"],
        ),
        (
            "find . -name .git -prune -o -name a -print | xargs rm",
            &["rm glob:./**/a"],
        ),
        ("find ~ | sort | xargs rm", &["rm glob:/home/me/**"]),
        (
            "find ~ | grep a | head -3 | xargs rm",
            &["rm glob:/home/me/**/*"],
        ),
        ("find $X -exec rm {} +", &["rm ?$X/**"]),
        ("find . -exec sh -c 'rm \"$1\"' _ {} \\;", &["rm glob:./**"]),
        (
            "find . | while read -r f; do rm \"$f\"; done",
            &["rm glob:./**"],
        ),
        (
            "while IFS= read -r -d '' f; do rm \"$f\"; done < <(find a -print0)",
            &["rm glob:a/**"],
        ),
        ("rm $(find . -name a)", &["rm glob:./**/a"]),
        ("fd -e log . /var -x rm", &["rm glob:/var/**/*.log"]),
        (
            "fd -H '^\\.env' -x rm; fd 'a|b' -x rm",
            &["rm glob:./**/.env*", "rm glob:./**/*"],
        ),
        ("find . -path '*/a/*' -exec rm {} +", &["rm glob:./**/a/**"]),
        ("grep -rl a src | xargs rm", &["rm glob:src/**/*"]),
        ("git ls-files -z | xargs -0 rm", &["rm glob:./**"]),
        ("ls | xargs rm", &["rm glob:*"]),
        (
            "for f in *.o; do echo $f; done | xargs -n1 rm",
            &["rm glob:*.o"],
        ),
    ]);
}

#[test]
fn input_becomes_arguments() {
    check(&[
        ("echo a \"'b c'\" | xargs rm -f", &["rm -f a 'b c'"]),
        ("echo a b | xargs -n1 -P 2 rm", &["rm a", "rm b"]),
        (
            "printf 'a b\\nc\\n' | xargs -I% rm %/d",
            &["rm 'a b/d'", "rm c/d"],
        ),
        ("echo / | XARGS --replace=F sh -c 'rm F'", &["rm /"]),
        ("a | xargs rm", &["rm ?$(a)"]),
        ("xargs rm < list", &["rm ?$INPUT"]),
        ("parallel -j2 rm {}/c ::: a b", &["rm a/c", "rm b/c"]),
        ("parallel rm {2} {1} ::: a ::: b c", &["rm b a", "rm c a"]),
        ("parallel ::: 'rm a' b", &["rm a"]),
        ("echo a | parallel rm", &["rm a"]),
        ("read a b <<< 'c d e'; rm $a \"$b\"", &["rm c 'd e'"]),
        ("mapfile -t a <<< $'b\\nc'; rm ${a[@]}", &["rm b c"]),
        ("a=1; read a; rm $a", &["rm ?$a"]),
    ]);
}

#[test]
fn a_word_names_the_commands_that_feed_it() {
    for text in [
        "rm $(a)",
        "x=$(a); y=/$x; rm ${y%/}",
        "rm <(a)",
        "a | xargs rm",
        "rm `b | a`",
    ] {
        let analysis = analyse(text);
        assert_eq!(
            programs(&analysis, &runs_of(&analysis, "rm")[0].words[1].fed_by),
            ["a"],
            "{text}"
        );
    }
}

#[test]
fn a_command_tells_what_its_input_is() {
    let input = |text: &str| {
        let analysis = analyse(text);
        match &runs_of(&analysis, "psql")[0].stdin {
            Input::Inherited => "inherited".to_owned(),
            Input::Text(word) => format!("text {}", word.text.trim_end()),
            Input::File(word) => format!("file {}", word.text),
            Input::Pipe(writers) => format!("pipe {}", programs(&analysis, writers).join(" ")),
        }
    };
    assert_eq!(input("a | b; psql"), "inherited");
    assert_eq!(input("t=a; psql <<E\nDROP $t\nE"), "text DROP a");
    assert_eq!(
        input("echo DROP $T | docker exec -i db psql"),
        "text DROP $T"
    );
    assert_eq!(input("a | psql < f"), "file f");
    assert_eq!(input("a | { b; sudo c; } | psql"), "pipe b c");
    assert_eq!(input("cat f | psql"), "pipe cat");
}

#[test]
fn a_command_gets_the_files_that_were_written_for_it() {
    for text in ["psql f", "psql --file=./f", "psql < f"] {
        let analysis = analyse(&format!("echo DROP > f; echo a > g; {text}"));
        let [file] = runs_of(&analysis, "psql")[0].written_files.as_slice() else {
            panic!("{text}")
        };
        assert_eq!(
            (file.path.as_str(), file.content.as_literal()),
            ("/home/me/app/f", Some("DROP\n"))
        );
    }
}
