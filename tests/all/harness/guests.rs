//! Builds the components that tests load, each once in a run.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{LazyLock, Mutex};

use serde_json::Value;

/// The root of the checkout.
pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .ancestors()
        .nth(2)
        .unwrap()
}

/// The component built from a package of the workspace, such as an example.
pub fn plugin(package: &str) -> Vec<u8> {
    build(&["--package", package])
}

/// The component built from `tests/guests/examples/NAME.rs`.
pub fn guest(name: &str) -> Vec<u8> {
    build(&["--package", "test-guests", "--example", name])
}

/// The component built from `tests/guests/rogues/examples/NAME.rs`. The first call builds them all.
pub fn rogue(name: &str) -> Vec<u8> {
    static ANY: LazyLock<PathBuf> =
        LazyLock::new(|| cargo_build(&["--package", "test-rogues", "--examples"]));
    fs::read(ANY.with_file_name(format!("{name}.wasm"))).unwrap()
}

/// The guest that answers as its settings say, named `puppet-00N`, with the tool `echo_00N`.
pub fn puppet(number: u32) -> Vec<u8> {
    let named = patch(
        guest("puppet"),
        "puppet-000",
        &format!("puppet-{number:03}"),
    );
    patch(named, "echo_000", &format!("echo_{number:03}"))
}

/// `wasm` with every `old` overwritten by `new`, which is as long.
pub fn patch(mut wasm: Vec<u8>, old: &str, new: &str) -> Vec<u8> {
    let places: Vec<usize> = memchr::memmem::find_iter(&wasm, old).collect();
    assert!(!places.is_empty(), "the component does not hold {old:?}");
    for place in places {
        wasm[place..place + old.len()].copy_from_slice(new.as_bytes());
    }
    wasm
}

fn build(selection: &[&str]) -> Vec<u8> {
    static BUILT: Mutex<BTreeMap<String, Vec<u8>>> = Mutex::new(BTreeMap::new());
    let mut built = BUILT
        .lock()
        .unwrap_or_else(std::sync::PoisonError::into_inner);
    built
        .entry(selection.join(" "))
        .or_insert_with(|| fs::read(cargo_build(selection)).unwrap())
        .clone()
}

fn cargo_build(selection: &[&str]) -> PathBuf {
    let output = Command::new(env!("CARGO"))
        .args([
            "build",
            "--profile",
            "guest",
            "--target",
            "wasm32-wasip2",
            "--message-format",
            "json-render-diagnostics",
        ])
        .args(selection)
        .current_dir(repository())
        .output()
        .unwrap();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    let messages = serde_json::Deserializer::from_slice(&output.stdout)
        .into_iter::<Value>()
        .map(Result::unwrap);
    let files = messages.filter_map(|message| message["filenames"][0].as_str().map(PathBuf::from));
    files
        .filter(|file| {
            file.extension()
                .is_some_and(|extension| extension == "wasm")
        })
        .last()
        .unwrap()
}
