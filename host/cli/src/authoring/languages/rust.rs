//! Rust: Cargo builds a component by itself.

use std::path::{Path, PathBuf};
use std::process::Stdio;

use anyhow::{Context, ensure};
use include_dir::{Dir, include_dir};
use serde_json::Value;
use toml::Table;

use super::Language;
use crate::authoring::embedded;
use crate::authoring::workshop::Workshop;

const TARGET: &str = "wasm32-wasip2";
const WORKSPACE: &str = include_str!("../../../../../Cargo.toml");
const LOCK: &str = include_str!("../../../../../Cargo.lock");
static SDK: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../plugins/sdk/rust");

pub static RUST: Language = Language {
    name: "rust",
    aliases: &["rs"],
    needs: concat!(
        "Rust ",
        env!("CARGO_PKG_RUST_VERSION"),
        " or later, from https://rustup.rs"
    ),
    source: "src/lib.rs",
    guard: include_str!("../../../../../examples/no-sudo-rust/src/lib.rs"),
    tool: include_str!("../../../../../plugins/templates/rust/tool.rs"),
    project: &include_dir!("$CARGO_MANIFEST_DIR/../../plugins/templates/rust/project"),
    ignored: &["target"],
    vendor,
    build,
};

fn vendor(sdk: &Path) -> anyhow::Result<()> {
    embedded::files(&SDK).try_for_each(|(path, text)| {
        let text = if path == "Cargo.toml" {
            standing_alone(&text)?
        } else {
            text.replace("\"../../../wit\"", "\"wit\"")
        };
        Ok(embedded::put(&sdk.join(path), text)?)
    })
}

/// The SDK's manifest, with the values that it inherits from Tenter's workspace written out.
fn standing_alone(manifest: &str) -> anyhow::Result<String> {
    let workspace = &WORKSPACE.parse::<Table>()?["workspace"];
    let mut manifest: Table = manifest.parse()?;
    manifest.retain(|section, _| matches!(section, "package" | "dependencies"));
    for (section, table) in &mut manifest {
        for (key, value) in table.as_table_mut().into_iter().flatten() {
            if value.get("workspace").is_some() {
                value.clone_from(&workspace[section][key]);
            }
        }
    }
    Ok(manifest.to_string())
}

fn build(workshop: &Workshop) -> anyhow::Result<PathBuf> {
    require_target(workshop)?;
    // Cargo keeps the versions that the SDK was tested with, and drops the entries it has no use for.
    let lock = workshop.project.root.join("Cargo.lock");
    if !lock.exists() {
        embedded::put(&lock, LOCK)?;
    }
    let mut cargo = workshop.command("cargo");
    cargo.args(["build", "--release", "--lib", "--target", TARGET]);
    cargo.args(["--message-format", "json-render-diagnostics"]);
    let messages = workshop.run(cargo.stdout(Stdio::piped()))?;
    let messages = serde_json::Deserializer::from_slice(&messages).into_iter::<Value>();
    let files = messages.flatten().flat_map(|mut message| {
        serde_json::from_value::<Vec<PathBuf>>(message["filenames"].take()).unwrap_or_default()
    });
    files
        .filter(|file| file.extension().is_some_and(|it| it == "wasm"))
        .last()
        .context("Cargo built no component; set crate-type = [\"cdylib\"] under [lib]")
}

fn require_target(workshop: &Workshop) -> anyhow::Result<()> {
    let mut rustc = workshop.command("rustc");
    rustc.args(["--print", "target-libdir", "--target", TARGET]);
    let library = String::from_utf8(workshop.run(rustc.stdout(Stdio::piped()))?)?;
    ensure!(
        Path::new(library.trim()).is_dir(),
        "Rust's WebAssembly target is not installed; run `rustup target add {TARGET}`"
    );
    Ok(())
}
