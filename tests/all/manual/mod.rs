//! The manual is true: its commands run and print what it shows, and its examples load.

pub mod output;
pub mod page;
mod reader;
mod references;

use std::fs;
use std::thread;

use self::page::{Block, Page};
use crate::harness::{Scratch, repository};

/// Fails with all that `faults_of` finds in any page.
fn check_pages(faults_of: impl Fn(&Page) -> Vec<String> + Sync) {
    let (pages, faults_of) = (Page::all(), &faults_of);
    let faults = thread::scope(|scope| {
        let checks = pages
            .iter()
            .map(|page| scope.spawn(move || faults_of(page)));
        let checks = Vec::from_iter(checks).into_iter();
        Vec::from_iter(checks.flat_map(|check| check.join().unwrap()))
    });
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

#[test]
fn commands_run_and_print_what_is_shown() {
    check_pages(false_commands);
}

#[test]
fn every_other_block_is_run_elsewhere_loaded_or_quoted_from_a_tested_file() {
    check_pages(unchecked_blocks);
}

#[test]
fn a_false_block_is_caught_and_its_true_twin_is_not() {
    let faults = |block: &str| {
        let page = Page::parse("made-up.md", &format!("```{block}\n```"));
        [false_commands(&page), unchecked_blocks(&page)].concat()
    };
    for (false_block, twin) in [
        ("sh\nfalse\ntrue", "sh\ntrue\ntrue"),
        ("sh status=1\ntrue", "sh status=1\nfalse"),
        ("console\n$ seq 3\n1\n3", "console\n$ seq 3\n1\n...\n3"),
        ("console\n$ echo a b\nb ...", "console\n$ echo a b\na ..."),
        ("sh by=.ci/run\nmake tea", "sh by=.ci/run\nmake test"),
        ("rust from=LICENSE\nMIT OR", "rust from=LICENSE\nApache"),
        ("toml\n[plugins.redact]", "toml\n[plugin.redact]"),
        ("bash\ntrue", "sh\ntrue"),
    ] {
        assert_eq!(faults(false_block).len(), 1, "{false_block}");
        assert_eq!(faults(twin), [""; 0]);
    }
}

fn false_commands(page: &Page) -> Vec<String> {
    let scratch = Scratch::new();
    reader::follow(page, None, &scratch, scratch.command("bash"))
}

fn unchecked_blocks(page: &Page) -> Vec<String> {
    let faults = page.blocks.iter().enumerate().filter_map(|(index, block)| {
        let fault = account_for(block, &page.blocks[index + 1..]).err()?;
        Some(format!("{block}: {fault}"))
    });
    faults.collect()
}

fn account_for(block: &Block, later: &[Block]) -> Result<(), String> {
    if let Some(runner) = block.word("by") {
        return is_run_by(block, runner);
    }
    if let Some(source) = block.word("from") {
        let squeeze = |text: &str| Vec::from_iter(text.split_whitespace()).join(" ");
        let is_quoted = squeeze(&read(source)?).contains(&squeeze(&block.text));
        return require(is_quoted, format!("{source} does not hold this"));
    }
    if block.word("file").is_some() {
        let is_used = |it: &Block| it.word("by").is_none() && !it.steps().is_empty();
        return require(later.iter().any(is_used), "no command follows this file");
    }
    match block.language.as_str() {
        "sh" | "console" => require(!block.steps().is_empty(), "it has no command"),
        "toml" => loads_as_configuration(&block.text),
        "json" => serde_json::from_str::<serde_json::Value>(&block.text)
            .map(drop)
            .map_err(|error| error.to_string()),
        "text" => {
            let is_command = |line: &str| line.starts_with("$ ") || line.starts_with("tenter ");
            let has_command = block.text.lines().any(is_command);
            require(!has_command, "a command belongs in `sh` or `console`")
        }
        _ => Err("nothing checks this block; see docs/contributing.md".into()),
    }
}

/// The runner is a test that picks out the blocks with its name, or scripts with these commands.
fn is_run_by(block: &Block, runner: &str) -> Result<(), String> {
    let source: String = runner.split(',').map(read).collect::<Result<_, _>>()?;
    if source.contains(&format!("Some({runner:?})")) {
        return Ok(());
    }
    let steps = block.steps();
    require(!steps.is_empty(), "it has no command")?;
    steps.iter().try_for_each(|step| {
        require(step.output.is_none(), "a script checks no output")?;
        let holds_command = |line: &str| {
            let mut held = words(line);
            words(&step.command).all(|word| held.any(|it| it == word))
        };
        require(
            source.lines().any(holds_command),
            format!("{runner} does not run `{}`", step.command),
        )
    })
}

/// A line of shell as words, up to any comment.
fn words(line: &str) -> impl Iterator<Item = &str> {
    let words = line.split_whitespace();
    words.take_while(|word| !word.starts_with('#'))
}

/// A broken file, or settings that a plugin refuses, would deny the call.
fn loads_as_configuration(toml: &str) -> Result<(), String> {
    let scratch = Scratch::new();
    scratch.configure(toml);
    let ran = scratch.run(&["check", "true"]);
    require(ran.code == 0, ran.stdout + &ran.stderr)
}

fn read(path: &str) -> Result<String, String> {
    fs::read_to_string(repository().join(path)).map_err(|error| format!("{path}: {error}"))
}

fn require(holds: bool, fault: impl Into<String>) -> Result<(), String> {
    if holds { Ok(()) } else { Err(fault.into()) }
}
