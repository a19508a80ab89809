//! PowerShell and `cmd`, when a POSIX shell starts them. Only their plainest statements are read.

use tenter_sdk::shell::Word;

use super::deletion::check_loss;
use crate::origin::input_feeders;
use crate::rules::Rule::{self, *};
use crate::run::Run;
use crate::tool::{Tool, tool};
use crate::wildcard::listed;
use crate::zones::Links;

const DELETERS: &str = "remove-item ri rm rd rmdir del erase";
const DOWNLOADERS: &str = "iwr irm curl wget invoke-webrequest invoke-restmethod *.downloadstring";
const COMMANDS: &[(&str, Rule)] = &[
    ("format format-volume clear-disk", DiskOverwrite),
    ("remove-partition diskpart", DiskLayout),
    ("stop-computer restart-computer", Power),
];

pub static TOOLS: &[Tool] = &[tool("pwsh powershell cmd").whole_options().check(check)];

fn check(run: &Run) {
    let is_option = |word: &Word, names: &str| listed(names, &word.text.to_ascii_lowercase());
    if run.words.iter().any(|word| is_option(word, "-e -ec -enc*")) {
        run.report(Decoded);
    }
    let start = run
        .words
        .iter()
        .position(|word| is_option(word, "-c -com* /c //c"));
    let words = start.map_or(run.rest(), |start| &run.words[start + 1..]);
    let Some(first) = words.first().filter(|first| first.text != "-") else {
        return run.report_origin(input_feeders(run.command));
    };
    let texts: Vec<&str> = words.iter().map(|word| word.text.as_str()).collect();
    let (mut downloads, mut evaluates) = (false, false);
    for statement in texts.join(" ").split([';', '|', '&', '\n', '(', ')']) {
        let mut parts = statement.split_ascii_whitespace();
        let name = parts.next().unwrap_or_default().to_ascii_lowercase();
        downloads |= listed(DOWNLOADERS, &name);
        evaluates |= listed("iex invoke-expression", &name);
        if let Some(&(_, rule)) = COMMANDS.iter().find(|(names, _)| listed(names, &name)) {
            run.report_with(rule, &name);
        }
        if listed(DELETERS, &name) {
            let trees = parts.clone().any(|part| listed("-r* -R* /s /S", part));
            for path in parts.filter(|part| !listed("-* /?", part)) {
                let target = run.target_of(path.trim_matches(['"', '\'']), first, Links::Kept);
                check_loss(run, &target, trees);
            }
        }
    }
    if downloads && evaluates {
        run.report(Downloaded);
    }
}
