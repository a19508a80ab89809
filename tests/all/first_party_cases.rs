//! Every first-party plugin passes its case files, and they reach each of its rules.

use std::fs;
use std::path::PathBuf;

use crate::harness::{Scratch, plugin, repository};

/// The name and the cases of each Rust plugin in a folder of the checkout.
fn rust_plugins(folder: &str) -> Vec<(String, PathBuf)> {
    let folders = fs::read_dir(repository().join(folder))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let is_plugin = |folder: &PathBuf| {
        fs::read_to_string(folder.join("Cargo.toml"))
            .is_ok_and(|manifest| manifest.contains("cdylib"))
    };
    let plugins: Vec<_> = folders
        .filter(is_plugin)
        .map(|folder| {
            let name = folder.file_name().unwrap().to_str().unwrap();
            // A plugin that is written in several ways, as `NAME-WAY`, shares one case file.
            let shared = |(name, _way)| folder.with_file_name(format!("cases/{name}.toml"));
            let shared = name.rsplit_once('-').map(shared);
            let cases = shared.filter(|file| file.exists());
            (name.to_owned(), cases.unwrap_or(folder.join("cases")))
        })
        .collect();
    assert!(!plugins.is_empty());
    plugins
}

#[track_caller]
fn assert_all_pass(runs: impl Iterator<Item = crate::harness::Ran>) {
    let failures: String = runs
        .filter(|ran| ran.code != 0)
        .map(|ran| ran.stdout + &ran.stderr)
        .collect();
    assert!(failures.is_empty(), "{failures}");
}

#[test]
fn bundled_plugins() {
    let scratch = Scratch::new();
    let run = |(name, cases): (String, PathBuf)| {
        scratch.run(&[
            "test",
            cases.to_str().unwrap(),
            "--only",
            &name,
            "--all-rules",
        ])
    };
    assert_all_pass(rust_plugins("plugins").into_iter().map(run));
}

#[test]
fn examples() {
    let scratch = Scratch::new();
    assert_all_pass(rust_plugins("examples").into_iter().map(|(name, cases)| {
        scratch.write("example.wasm", plugin(&name));
        scratch.run(&[
            "test",
            cases.to_str().unwrap(),
            "--plugin",
            "example.wasm",
            "--all-rules",
        ])
    }));
}
