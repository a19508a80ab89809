//! `tenter completions`.

use crate::harness::{Ran, Scratch};

/// What bash offers for the last word of `line`.
fn offered(scratch: &Scratch, line: &[&str]) -> Vec<String> {
    const COMPLETE: &str = r#"source ./completions
        COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
        _tenter tenter "${COMP_WORDS[COMP_CWORD]}" "${COMP_WORDS[COMP_CWORD - 1]}"
        echo "${COMPREPLY[@]}""#;
    let mut bash = scratch.command("bash");
    bash.args(["-c", COMPLETE, "bash", "tenter"]).args(line);
    let words = Ran::from(&mut bash, "").ok().stdout;
    words.split_whitespace().map(str::to_owned).collect()
}

#[test]
fn bash_completes_commands_flags_and_values_and_nothing_hidden() {
    let scratch = Scratch::new();
    let script = scratch.run(&["completions", "bash"]).ok().stdout;
    scratch.write("completions", script);
    assert_eq!(offered(&scratch, &["comp"]), ["completions"]);
    assert_eq!(offered(&scratch, &["plugin", "ob"]), ["observe"]);
    assert_eq!(offered(&scratch, &["install", "co"]), ["codex"]);
    assert_eq!(offered(&scratch, &["--max-t"]).len(), 2);
    assert_eq!(offered(&scratch, &["new", "x", "--lang", "p"]), ["python"]);
}

#[test]
fn each_other_shell_gets_a_script_of_its_own() {
    let scratch = Scratch::new();
    for (shell, mark) in [
        ("zsh", "#compdef tenter"),
        ("fish", "complete -c tenter"),
        ("powershell", "Register-ArgumentCompleter"),
        ("elvish", "edit:completion:arg-completer[tenter]"),
    ] {
        let script = scratch.run(&["completions", shell]).ok();
        script.says(&[mark, "all-rules"]);
    }
}
