//! What the manual's prose and tables name exists: pages, commands, flags, targets and tests.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::process::Command;

use walkdir::WalkDir;

use super::check_pages;
use super::page::Page;
use crate::harness::{Ran, Scratch, repository};

/// A fault for each name that does not exist.
fn missing(page: &Page, names: &[String], exists: impl Fn(&str) -> bool) -> Vec<String> {
    let missing = names.iter().filter(|name| !exists(name));
    Vec::from_iter(missing.map(|name| format!("{}: there is no `{name}`", page.path)))
}

#[test]
fn links_lead_to_files_and_headings() {
    check_pages(|page| {
        let here = repository().join(&page.path);
        missing(page, &page.links, |link| match link.split_once('#') {
            _ if link.starts_with("https://") => true,
            None => here.with_file_name(link).exists(),
            Some(("", anchor)) => has_anchor(page, anchor),
            Some((file, anchor)) => {
                let file = here.with_file_name(file);
                file.exists() && has_anchor(&Page::read(file.to_str().unwrap()), anchor)
            }
        })
    });
}

/// GitHub makes an anchor of a heading's words.
fn has_anchor(page: &Page, anchor: &str) -> bool {
    page.headings.iter().any(|heading| {
        let mut heading = heading.to_lowercase().replace(' ', "-");
        heading.retain(|it| it.is_alphanumeric() || "-_".contains(it));
        heading == anchor
    })
}

#[test]
fn the_readme_links_to_every_page() {
    let links = Page::read("README.md").links;
    check_pages(|page| {
        let is_lost = page.path.starts_with("docs/") && !links.contains(&page.path);
        Vec::from_iter(is_lost.then(|| format!("README.md has no link to {}", page.path)))
    });
}

#[test]
fn commands_and_flags_are_in_the_help() {
    let mut flags = BTreeMap::new();
    read_help(&Scratch::new(), "tenter", &mut flags);
    let is_command = |span: &str| {
        let mut words = span.split_whitespace().peekable();
        let mut command = words.next().unwrap().to_owned();
        while let Some(word) = words.next_if(|word| is_lower_case(word)) {
            let has_subcommands = flags
                .keys()
                .any(|it| it.starts_with(&format!("{command} ")));
            if has_subcommands {
                command = format!("{command} {word}");
            }
        }
        let known = flags.get(&command);
        known.is_some_and(|known| flags_in(span).all(|flag| known.contains(flag)))
    };
    let is_flag = |flag: &str| flags.values().any(|known| known.contains(flag));
    check_pages(|page| {
        let commands = missing(page, &page.spans, |span| {
            !span.starts_with("tenter ") || is_command(span)
        });
        let keys = missing(page, &page.keys, |key| {
            !key.starts_with('-') || flags_in(key).all(is_flag)
        });
        [commands, keys].concat()
    });
}

/// Notes the flags of this command, and of all below it.
fn read_help(scratch: &Scratch, command: &str, flags: &mut BTreeMap<String, BTreeSet<String>>) {
    let args = Vec::from_iter(command.split(' ').skip(1).chain(["--help"]));
    let help = scratch.run(&args).ok().stdout;
    let lines = help.lines().map(str::trim_start);
    let options = lines.filter(|line| line.starts_with('-'));
    let options = options.filter_map(|line| line.split("  ").next());
    let aliases = help
        .lines()
        .filter_map(|it| Some(it.split_once("[alias")?.1));
    let names = options.chain(aliases).flat_map(flags_in);
    flags.insert(command.into(), names.map(String::from).collect());

    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let listed = listed.take_while(|line| !line.is_empty());
    for name in listed.filter_map(|line| line.strip_prefix("  ")?.split(' ').next()) {
        if is_lower_case(name) && name != "help" {
            read_help(scratch, &format!("{command} {name}"), flags);
        }
    }
}

/// The flags of a command line, up to any quoted argument, pipe or further command.
fn flags_in(text: &str) -> impl Iterator<Item = &str> {
    let text = text.split(['\'', '"', '|', '&', ';']).next().unwrap();
    let words = text.split([' ', ',', '=', '[', ']']);
    words.filter(|word| word.starts_with('-') && word.contains(char::is_alphabetic))
}

fn is_lower_case(word: &str) -> bool {
    word.starts_with(char::is_lowercase) && word.chars().all(|it| it.is_lowercase() || it == '-')
}

#[test]
fn make_has_the_targets() {
    let mut make = Command::new("make");
    make.args(["--print-data-base", "--question", "Makefile"]);
    let rules = Ran::from(make.current_dir(repository()), "").stdout;
    check_pages(|page| {
        missing(page, &page.spans, |span| {
            let words = span.strip_prefix("make ").unwrap_or_default().split(' ');
            let mut targets = words.take_while(|word| is_lower_case(word));
            targets.all(|target| rules.contains(&format!("\n{target}:")))
        })
    });
}

#[test]
fn the_tests_that_stand_for_guarantees_exist() {
    let walk = |folder| WalkDir::new(repository().join(folder));
    let entries = walk("tests").into_iter().chain(walk("host"));
    let files = entries.map(|entry| entry.unwrap().into_path());
    let sources = files.filter(|file| file.extension().is_some_and(|it| it == "rs"));
    let code = String::from_iter(sources.map(|file| fs::read_to_string(file).unwrap()));
    let page = Page::read("docs/security.md");
    let is_identifier = |span: &str| {
        span.split('_')
            .all(|word| word.chars().all(char::is_lowercase))
    };
    let faults = missing(&page, &page.spans, |span| {
        let names_a_test = span.contains('_') && is_identifier(span);
        !names_a_test || code.contains(&format!("fn {span}("))
    });
    assert!(faults.is_empty(), "{faults:#?}");
}
