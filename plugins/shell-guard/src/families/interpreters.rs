//! Interpreters: finds the code that each would run, and where that comes from.

use tenter_sdk::shell::{Word, WordKind};

use crate::origin::input_feeders;
use crate::rules::Rule::Downloaded;
use crate::run::Run;
use crate::script::{self, Language, Language::*};
use crate::tool::{Tool, tool};
use crate::wildcard::{base_name, listed};

pub static TOOLS: &[Tool] = &[
    interpreter("python pypy py ipython", "-c -m -W -X").check(|run| judge(run, Python, "-c")),
    interpreter(
        "node nodejs tsx ts-node zx",
        "-e --eval --print -r --require --import --loader --input-type",
    )
    .check(|run| {
        // `-p` takes code, unless `-e` follows it.
        match run.args.operands.first() {
            Some(code) if run.is("-p !-e") => check_code(run, JavaScript, &code.text, code),
            _ => judge(run, JavaScript, "-e --eval --print"),
        }
    }),
    interpreter("bun", "-e --eval -p --print").check(|run| {
        if run.args.has("-e --eval -p --print") || run.args.operands.is_empty() {
            judge(run, JavaScript, "-e --eval -p --print");
        } else {
            runtime_subcommand(run);
        }
    }),
    tool("deno").check(runtime_subcommand),
    interpreter("ruby jruby", "-e -r -I -C").check(|run| judge(run, Ruby, "-e")),
    tool("perl").check(perl),
    interpreter("php", "-r -d -c -S -t")
        .harmless("-l|-S")
        .check(|run| judge(run, Php, "-r")),
    interpreter(
        "lua luajit Rscript R julia osascript groovy elixir",
        "-e -l --eval",
    )
    .check(|run| judge(run, Other, "-e --eval")),
    interpreter("awk gawk mawk nawk", "-F -v -f -e -i").check(|run| {
        if let Some(code) = run.args.operands.first().filter(|_| !run.args.has("-f")) {
            check_code(run, Awk, &code.text, code);
        }
    }),
    tool("java")
        .whole_options()
        .valued("-cp -classpath")
        .check(|run| {
            if run.args.has("-jar") {
                script_file(run, Other, run.rest());
            }
        }),
];

const fn interpreter(names: &'static str, valued: &'static str) -> Tool {
    tool(names).leading_options().valued(valued)
}

/// Judges the code in one of `code_options`, or else the module, the script or the input.
fn judge(run: &Run, language: Language, code_options: &str) {
    if run.args.has(code_options) {
        for flag in run.args.named(code_options) {
            check_code(run, language, flag.value.unwrap_or_default(), flag.word);
        }
    } else if let Some(module) = run.args.named("-m").next().filter(|_| language == Python) {
        let words = run.words_from(module.word).get(1..).unwrap_or_default();
        run.judge_as(module.value.unwrap_or_default(), words);
    } else {
        script_file(run, language, run.rest());
    }
}

/// `words` are a script's name and its arguments. With none, the code is the input.
fn script_file(run: &Run, language: Language, words: &[Word]) {
    match words.split_first() {
        Some((file, words)) if !listed("- /dev/stdin /dev/fd/0", &file.text) => {
            if file.text.starts_with("<(") {
                run.report_origin(&file.fed_by);
            } else if let Some(content) = run.content_of(file) {
                check_code(run, language, &content.text, content);
            }
            // Frameworks' tools are scripts: `manage.py`, `artisan`, `bin/rails`.
            let name = base_name(&file.text);
            if listed(
                "manage.py artisan console ace rails rake wp* jenkins-cli.jar bfg*.jar",
                name,
            ) {
                run.judge_as(name, words);
            }
        }
        _ => match run.input() {
            Some(input) => check_code(run, language, &input.text, input),
            None => run.report_origin(input_feeders(run.command)),
        },
    }
}

fn check_code(run: &Run, language: Language, code: &str, word: &Word) {
    // A downloaded value in the midst of written code is data to it.
    if word.kind == WordKind::Unknown && (code.is_empty() || code.starts_with(['$', '`', '<'])) {
        run.report_origin(&word.fed_by);
    }
    script::check(run, language, code);
}

/// `deno run`, `deno eval` and `bun run`
fn runtime_subcommand(run: &Run) {
    let named = usize::from(run.is("run|eval"));
    match run.args.operands.get(named) {
        Some(code) if run.is("eval") => check_code(run, JavaScript, &code.text, code),
        Some(file) if listed("http://* https://*", &file.text) => {
            run.report_with(Downloaded, &file.text)
        }
        Some(file) => script_file(run, JavaScript, std::slice::from_ref(*file)),
        None if named == 0 => script_file(run, JavaScript, &[]),
        None => {}
    }
}

/// Perl's `-M` and `-i` take the rest of their word, so `-e` is found by the word that ends in it.
fn perl(run: &Run) {
    let is_code_option =
        |word: &Word| listed("-*e -*E", &word.text) && !listed("-M* -m* -I*", &word.text);
    let mut codes = run
        .words
        .windows(2)
        .filter(|pair| is_code_option(&pair[0]))
        .peekable();
    if codes.peek().is_none() {
        let attached = run
            .words
            .iter()
            .find_map(|word| Some((word.text.strip_prefix("-e")?, word)));
        return match attached {
            Some((code, word)) => check_code(run, Perl, code, word),
            None => script_file(run, Perl, run.rest()),
        };
    }
    for pair in codes {
        check_code(run, Perl, &pair[1].text, &pair[1]);
    }
}
