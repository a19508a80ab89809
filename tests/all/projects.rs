//! `tenter new` and `tenter build`, as far as they need no toolchain. The rest is in `tests/languages`.

use crate::harness::{Ran, Scratch};

#[test]
fn new_overwrites_nothing_and_refuses_a_name_that_could_not_load() {
    let scratch = Scratch::new();
    scratch.write("taken/main.py", "mine");
    let refusals = [
        ("taken", "exists already"),
        ("My Guard", "lower-case"),
        ("shell-guard", "bundled"),
    ];
    for (name, why) in refusals {
        let ran = scratch.run(&["new", name, "--lang", "python"]);
        assert_eq!(ran.says(&[why]).code, 1);
    }
    assert_eq!(scratch.read("taken/main.py"), "mine");
    assert!(!scratch.project.join("My Guard").exists());
    scratch.run(&["new", "free", "--lang", "python"]).ok();
    assert!(scratch.read("free/main.py").contains("Plugin(\"free\""));
}

#[test]
fn a_missing_toolchain_is_named() {
    let scratch = Scratch::new();
    for (language, need) in [
        ("rust", "rustup.rs"),
        ("ts", "Node.js"),
        ("python", "venv"),
        ("go", "go.dev"),
        ("c", "venv"),
    ] {
        scratch.run(&["new", language, "--lang", language]).ok();
        let mut build = scratch.tenter(&["build", language]);
        let ran = Ran::from(build.env("PATH", &scratch.home), "");
        assert_eq!(ran.says(&["is not installed", need]).code, 1);
    }
}

#[test]
fn a_project_that_is_missing_wrong_or_unbuilt_is_explained() {
    let scratch = Scratch::new();
    scratch.run(&["build"]).says(&["`tenter new` starts"]);
    scratch.write("tenter-plugin.toml", "name = 'a'\nlanguage = 'cobol'");
    scratch.run(&["build"]).says(&["not one of rust, ts"]);
    scratch.write("tenter-plugin.toml", "name = 'a'\nlang = 'rust'");
    scratch
        .run(&["build"])
        .says(&["line 2: unknown field `lang`"]);
    scratch.write(
        "tenter-plugin.toml",
        "\u{feff}name = 'a'\r\nlanguage = 'rust'\r\n",
    );
    for args in [&["test"][..], &["check", "ls"]] {
        assert_eq!(scratch.run(args).says(&["a is not built"]).code, 1);
    }
}
