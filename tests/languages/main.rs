//! `tenter new`, `build` and `test` in each language, outside the checkout, with real toolchains.

mod author;
mod c_projects;
mod go_projects;
#[expect(
    dead_code,
    unused_imports,
    reason = "only a part of the harness is needed"
)]
#[path = "../all/harness/mod.rs"]
mod harness;
mod js_projects;
#[cfg(unix)]
mod manual;
mod python_projects;

use std::fs;

use author::Author;
use harness::repository;

/// The tests that every language passes: its `--lang`, its main source file, and a part of the
/// stack when its `everything` example crashes.
macro_rules! languages {
    ($($language:ident: $source:literal, $crashes_in:literal;)*) => {$(
        mod $language {
            #[test]
            fn a_new_guard_is_live_after_three_commands() {
                super::new_guard(stringify!($language));
            }

            #[test]
            fn a_new_tool_passes_its_cases() {
                super::new_tool(stringify!($language));
            }

            #[test]
            fn every_hook_and_capability_works_and_a_crash_shows_its_stack() {
                super::everything(stringify!($language), $source, $crashes_in);
            }
        }
    )*};
}

languages! {
    rust: "src/lib.rs", "tenter_sdk::plugin::Plugin::pre_tool_use";
    ts: "src/index.ts", "before (src/index.ts:";
    python: "main.py", "in before";
    go: "main.go", "main.before(";
    c: "plugin.c", "before";
}

fn new_guard(language: &str) {
    let author = Author::starts("my-guard", &["--lang", language]);
    let built = author.run(&["build", "--install", "--yes"]).ok();
    built.says(&["7 passed, 0 failed", "Installed my-guard"]);
    author.run(&["test"]).ok().says(&["7 passed"]);
    author
        .run(&["check", "sudo ls"])
        .says(&["sudo is not allowed"]);
    let elsewhere = author.machine.run(&["check", "sudo ls"]);
    assert_eq!(elsewhere.says(&["sudo is not allowed"]).code, 3);
}

fn new_tool(language: &str) {
    let author = Author::starts("my-tool", &["--lang", language, "--kind", "tool"]);
    author.run(&["build"]).ok().says(&["2 passed, 0 failed"]);
}

fn everything(language: &str, source: &str, crashes_in: &str) {
    let author = Author::starts("everything", &["--lang", language]);
    let examples = repository().join("examples");
    let code = examples.join(format!("everything-{language}/{source}"));
    author.write(source, fs::read(code).unwrap());
    let cases = fs::read(examples.join("cases/everything.toml")).unwrap();
    author.write("cases/everything.toml", cases);
    author.run(&["build", "--no-test"]).ok();
    author.run(&["test", "--all-rules"]).ok();

    let crashed = author.run(&["check", "crash"]);
    assert_eq!(crashed.says(&["crashed on purpose", crashes_in]).code, 3);

    let padding = "é".repeat(1 << 20);
    let large = format!(
        "[[case]]\ncommand = 'cat big'\noutput = '{padding} hunter2'\nreplaced = '{padding} ***'"
    );
    author.write("large.toml", large);
    author.run(&["test", "large.toml"]).ok();
}
