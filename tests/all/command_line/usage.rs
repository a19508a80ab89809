//! Help, and command lines that are wrong.

use crate::harness::Scratch;

#[test]
fn help_ends_with_examples_after_the_commands_own_notes() {
    let scratch = Scratch::new();
    for (args, texts) in [
        (&["--help"][..], ["Commands:", "tenter install claude-code"]),
        (&["check", "-h"], ["Exits with 3", "tenter check --tool"]),
        (&["help", "plugin", "add"], ["An update keeps", "--sha256"]),
    ] {
        let help = scratch.run(args).ok().stdout;
        let (notes, examples) = help.split_once("\nExamples:\n").unwrap();
        assert!(notes.contains(texts[0]), "{help}");
        assert!(examples.contains(texts[1]), "{help}");
    }
}

#[test]
fn a_wrong_command_line_exits_with_2_and_says_what_is_wrong() {
    let scratch = Scratch::new();
    for (args, text) in [
        (&["docter"][..], "did you mean `tenter doctor`?"),
        (&["chekc", "git status"], "did you mean `tenter check`?"),
        (&["instal", "codex", "--dry-run"], "`tenter install`?"),
        (&["Fix the failing test"], "add -p"),
        (&["check"], "<COMMAND>"),
        (&["check", "ls", "--jsno"], "--json"),
        (&["plugin", "lsit"], "list"),
        (&["completions", "tcsh"], "bash"),
        (&["-p", "go", "--session-mirror"], "--output-format"),
    ] {
        let ran = scratch.run(args);
        assert_eq!((ran.says(&[text]).code, ran.stdout.as_str()), (2, ""));
    }
}
