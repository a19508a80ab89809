//! Random text never panics, and always gives a well-formed answer.

use fastrand::Rng;
use tenter_shell::{Analysis, Input, Word};

use crate::{analyse, quote, runs_of};

const SYNTAX: &str = "' \" ` \\ $ $( $(( )) ${ } { ( ) [ ] [[ ]] <( >( < > >> << <<- <<< >& 2> | || & && ; ;; ;& ! # * ? ~ = += \
    , .. : :- % %% / // ^ @ @( $' \\x \\u \\0 - -- 0 1 -1 99999999999999999999 é \u{100000} \u{100004} \u{10ffff} \0 \r \t \n \\\n \
    a b E $a $@ $1 ${a ${a[ ${# ${! ${@: a= a=( if then else fi for in do done while case esac function time coproc f() f";

const PROGRAMS: &str = "echo printf cat tee cd pushd popd read mapfile set shift unset local export declare let eval . trap alias \
    exit return break continue sh bash sudo env su ssh docker kubectl git tmux npx yarn nix xargs parallel find fd ls grep head \
    curl wget cp dd mktemp mkdir dirname basename realpath which base64 command ./f $a";

const ARGUMENTS: &str = "-c -e -n -d -a -f -o -O -I -v -p -x -0 -n0 -é -- - --= '' {} \\; + ::: :::: -exec -name -o -prune ! exec run \
    new send-keys alias.a=!f alias.é a=b a[1]=c a+=é é / . .. f $a \"$@\" ${a:1:-1} ${a[-9]} ${@:0:0} ${a//?/é} ${a%[é-]} * % %s%é \
    0 1 99999999999999999999 {1..3} {-9223372036854775808..9223372036854775807..9223372036854775807} XXX ~ ~é >f >>f <f <<<é $(<f)";

fn pieces(table: &str) -> Vec<&str> {
    table.split(' ').collect()
}

/// How many texts to try. Set `TENTER_FUZZ_ROUNDS` for a longer run.
fn rounds() -> u64 {
    std::env::var("TENTER_FUZZ_ROUNDS").map_or(10_000, |rounds| rounds.parse().unwrap())
}

/// Checks that each link points back at an earlier command.
fn is_well_formed(analysis: &Analysis) -> bool {
    let commands_hold = analysis.commands.iter().enumerate().all(|(at, command)| {
        let mut words: Vec<&Word> = command.words.iter().chain([&command.cwd]).collect();
        words.extend(command.env.iter().map(|it| &it.value));
        words.extend(command.redirects.iter().map(|it| &it.target));
        words.extend(command.written_files.iter().map(|it| &it.content));
        let mut links: Vec<u32> = command.parent.into_iter().collect();
        match &command.stdin {
            Input::Text(word) | Input::File(word) => words.push(word),
            Input::Pipe(writers) => links.extend(writers),
            Input::Inherited => {}
        }
        links
            .iter()
            .chain(words.iter().flat_map(|word| &word.fed_by))
            .all(|&link| (link as usize) < at)
    });
    let mut gap_links = analysis
        .gaps
        .iter()
        .flat_map(|gap| gap.fed_by.iter().chain(&gap.parent));
    commands_hold && gap_links.all(|&link| (link as usize) < analysis.commands.len())
}

fn survives(text: &str) {
    let analysis =
        std::panic::catch_unwind(|| analyse(text)).unwrap_or_else(|_| panic!("{text:?}"));
    assert!(is_well_formed(&analysis), "{text:?}");
    // Holes are private characters, which must not show unless the text had some.
    let has_private = |text: &str| text.chars().any(|c| c >= '\u{100000}');
    assert!(
        has_private(text) || !format!("{analysis:?}").contains("\\u{10"),
        "{text:?}"
    );
}

fn soup(rng: &mut Rng, pieces: &[&str]) -> String {
    (0..rng.usize(1..14))
        .flat_map(|_| {
            [
                *rng.choice(pieces).unwrap(),
                if rng.bool() { " " } else { "" },
            ]
        })
        .collect()
}

#[test]
fn any_syntax_gives_a_well_formed_analysis() {
    let syntax = pieces(SYNTAX);
    for seed in 0..rounds() {
        survives(&format!(
            "a=é/b; {}",
            soup(&mut Rng::with_seed(seed), &syntax)
        ));
    }
}

#[test]
fn any_arguments_give_a_well_formed_analysis() {
    let (programs, arguments) = (
        pieces(PROGRAMS),
        [pieces(ARGUMENTS), pieces("sh echo sudo")].concat(),
    );
    for seed in 0..rounds() {
        let mut rng = Rng::with_seed(seed);
        let mut text = String::new();
        for _ in 0..rng.usize(1..5) {
            text += rng.choice(&programs).unwrap();
            for _ in 0..rng.usize(0..5) {
                text = text + " " + rng.choice(&arguments).unwrap();
            }
            text += rng.choice([" | ", " | ", "; ", " && ", " || "]).unwrap();
        }
        let (before, after) = rng
            .choice([
                ("", ""),
                ("g() { ", "; }; g é"),
                ("while a; do ", "; done"),
                ("b $(", ")"),
            ])
            .unwrap();
        survives(&format!("{before}{text}a{after}"));
    }
}

#[test]
fn nothing_that_follows_a_command_hides_it() {
    let syntax = pieces(SYNTAX);
    for seed in 0..rounds() {
        let text = format!("rm x\n{}", soup(&mut Rng::with_seed(seed), &syntax));
        let analysis = analyse(&text);
        assert!(!runs_of(&analysis, "rm").is_empty(), "{text:?}");
    }
}

#[test]
fn quoted_text_arrives_whole_through_any_shell() {
    let syntax = pieces(SYNTAX);
    for seed in 0..rounds() / 10 {
        let mut rng = Rng::with_seed(seed);
        let word = soup(&mut rng, &syntax).replace('\0', "");
        let mut text = format!("rm {}", quote(&word));
        for _ in 0..rng.usize(0..4) {
            let (before, after) = rng
                .choice([
                    ("sh -c ", ""),
                    ("eval ", ""),
                    ("echo ", " | sh"),
                    ("ssh h ", ""),
                ])
                .unwrap();
            text = format!("{before}{}{after}", quote(&text));
        }
        let analysis = analyse(&text);
        assert_eq!(analysis.gaps, [], "{text:?}");
        assert_eq!(
            runs_of(&analysis, "rm")[0].args(),
            [Word::literal(word)],
            "{text:?}"
        );
    }
}
