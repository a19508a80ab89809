//! Whatever its shape, a text ends in an answer, on a stack of 2 MiB.

use tenter_shell::{Analysis, GapKind};

use crate::{check_all, has_gap, runs_of};

fn analyse(text: &str) -> Analysis {
    let thread = std::thread::Builder::new().stack_size(2 << 20);
    std::thread::scope(|scope| {
        thread
            .spawn_scoped(scope, || crate::analyse(text))
            .unwrap()
            .join()
            .unwrap()
    })
}

fn nest(open: &str, inner: &str, close: &str, depth: usize) -> String {
    format!("{}{inner}{}", open.repeat(depth), close.repeat(depth))
}

const NESTS: [(&str, &str); 7] = [
    ("( ", " )"),
    ("{ ", "; }"),
    ("a \"$(", ")\""),
    ("a <(", ")"),
    ("if a; then ", "; fi"),
    ("case a in a) ", "; esac"),
    ("for a in b; do ", "; done"),
];

#[test]
fn nesting_up_to_the_limit_is_followed() {
    for (open, close) in NESTS {
        check_all("rm x", &[&nest(open, "rm x", close, 32)]);
    }
    check_all(
        "rm x",
        &[
            &nest("sudo ", "rm x", "", 100),
            &nest("eval ", "rm x", "", 50),
        ],
    );
}

#[test]
fn nesting_past_the_limit_is_a_gap() {
    let expansions = [
        ("a ${b:-", "}"),
        ("a $((", "))"),
        ("a ${b[", "]}"),
        ("{a,", "}"),
    ];
    for (open, close) in NESTS.into_iter().chain(expansions) {
        for depth in [34, 5000] {
            assert!(
                has_gap(&analyse(&nest(open, "x", close, depth)), GapKind::Limit),
                "{open}"
            );
        }
    }
    for wrapper in ["sudo ", "eval ", "xargs ", "command "] {
        assert!(
            has_gap(&analyse(&nest(wrapper, "rm x", "", 200)), GapKind::Limit),
            "{wrapper}"
        );
    }
}

#[test]
fn a_fault_deep_inside_is_found_at_once() {
    for (open, close) in NESTS {
        assert!(
            has_gap(
                &analyse(&nest(open, "a && && b", close, 32)),
                GapKind::Syntax
            ),
            "{open}"
        );
    }
}

#[test]
fn code_that_runs_itself_is_a_gap() {
    let mut texts = vec![
        ":(){ :|:& };:".to_owned(),
        "a() { b; }; b() { a; }; a".to_owned(),
        "echo 'sh f; sh f' > f; sh f".to_owned(),
        "export x='echo a | xargs find . -exec sudo -E sh -c \"$x\" \\;'; sh -c \"$x\"".to_owned(),
    ];
    // The parser starts on top of the deepest walk, so this needs the most stack.
    for (open, close) in NESTS {
        for padding in [0, 31] {
            let code = format!(
                "{}; {}",
                nest(open, ":", close, 32),
                nest(open, "eval \"$x\"", close, padding)
            );
            texts.push(format!("x='{code}'; eval \"$x\""));
        }
    }
    for text in texts {
        assert!(has_gap(&analyse(&text), GapKind::Limit), "{text}");
    }
}

#[test]
fn text_that_multiplies_is_a_gap() {
    let calls: String = (0..40)
        .map(|at| format!("f{at}() {{ f{0}; f{0}; }}; ", at + 1))
        .collect();
    let choices: String = (0..40)
        .map(|at| format!("a && v{at}=1 || v{at}=2; "))
        .collect();
    let uses: String = (0..40).map(|at| format!("$v{at}")).collect();
    let values: String = (0..70).map(|at| format!("a && x={at}; ")).collect();
    for text in [
        format!("x=a; {} rm $x", "x=$x$x; ".repeat(60)),
        format!("x=(a); {} rm $x", "x=(${x[@]} ${x[@]}); ".repeat(60)),
        format!("echo a > f; {}", "cat f f >> f; ".repeat(60)),
        format!("rm {}", "{a,b}".repeat(60)),
        format!("{calls} f0"),
        format!("{choices} rm {uses}"),
        format!("{values} rm $x"),
        format!("parallel rm {}", "::: a b ".repeat(60)),
        nest("for a in 1 2 3 4; do ", "rm $a", "; done", 30),
    ] {
        assert!(has_gap(&analyse(&text), GapKind::Limit), "{text}");
    }
}

#[test]
fn a_long_text_is_followed_to_its_end() {
    let lines: String = (0..5000)
        .map(|at| format!("v=a{at}; git add $v && echo ok | cat\n"))
        .collect();
    let document = format!("cat > f <<E\n{}E\n", "some $HOME text\n".repeat(65_000));
    let words = format!("a {};", "word ".repeat(200_000));
    let options = format!("declare {}{};", "-x ".repeat(20_000), "a ".repeat(20_000));
    let names: String = (0..3000)
        .map(|at| format!("if a; then v{at}=1; fi; f{at}() {{ mkdir -p d{at}; }}; f{at}\n"))
        .collect();
    for start in [lines, document, words, options, names] {
        let analysis = analyse(&format!("{start} rm x"));
        assert_eq!(analysis.gaps, []);
        assert_eq!(runs_of(&analysis, "rm").len(), 1);
        assert!(
            analysis
                .commands
                .iter()
                .all(|command| command.source.len() < 210)
        );
    }
}

#[test]
fn each_of_many_variables_keeps_the_values_of_both_branches() {
    let set = |value: &str| String::from_iter((0..300).map(|at| format!("v{at}={value}{at}; ")));
    let uses: String = (0..300).map(|at| format!("rm $v{at}; ")).collect();
    let text = format!("if a; then {} else {} fi; {uses}", set("x"), set("y"));
    assert_eq!(runs_of(&analyse(&text), "rm").len(), 600);
}
