//! The Go and C bindings are checked in, and must be made again when the contract changes.

use std::fs;

use crate::harness::{Ran, Scratch, repository};

const SCRIPT: &str = "plugins/sdk/generate-bindings";

/// Checks the bindings against the contract, once `edit` has changed each of its files.
fn check(edit: fn(String) -> String) -> Ran {
    let scratch = Scratch::new();
    let read = |path: &str| fs::read_to_string(repository().join(path)).unwrap();
    for path in [SCRIPT, "plugins/sdk/bindings.checksum"] {
        scratch.write(path, read(path));
    }
    for file in fs::read_dir(repository().join("wit")).unwrap() {
        let path = format!("wit/{}", file.unwrap().file_name().display());
        scratch.write(&path, edit(read(&path)));
    }
    Ran::from(scratch.command("bash").args([SCRIPT, "--check"]), "")
}

#[test]
fn the_bindings_fit_the_contract_whatever_its_comments_say() {
    check(|wit| wit).ok();
    check(|wit| wit.replace("/// ", "/// Now, ")).ok();
}

#[test]
fn a_changed_definition_asks_for_new_bindings() {
    let checked = check(|wit| wit.replace("status: u16", "status: u32"));
    assert_eq!(checked.says(&[SCRIPT]).code, 1);
}
