//! Builds the bundled plugins, as ordinary components, and lists them for `src/lib.rs`.

use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::{env, fs};

use sha2::{Digest, Sha256};

/// In the order in which they run. `redact` is first, so that the others see no secret in an output.
const PLUGINS: &[&str] = &[
    "redact",
    "shell-guard",
    "secret-guard",
    "self-guard",
    "rules",
    "format-on-edit",
    "stop-check",
];
const TARGET: &str = "wasm32-wasip2";

fn main() -> ExitCode {
    build().map_or_else(
        |error| {
            println!("cargo::error={error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn build() -> Result<(), Box<dyn Error>> {
    let out = PathBuf::from(env::var("OUT_DIR")?);
    for source in [
        "wit",
        "plugins/sdk/rust",
        "plugins/secrets",
        "plugins/sensitive-paths",
    ]
    .map(String::from)
    .into_iter()
    .chain(PLUGINS.iter().map(|name| format!("plugins/{name}")))
    {
        println!("cargo::rerun-if-changed=../../{source}");
    }
    require_target()?;

    let mut cargo = Command::new(env::var("CARGO")?);
    cargo
        .args([
            "build",
            "--profile",
            "guest",
            "--target",
            TARGET,
            "--target-dir",
        ])
        .arg(&out);
    cargo.args(PLUGINS.iter().flat_map(|name| ["--package", name]));
    // These are meant for the host's build: its flags, and Clippy in place of the compiler.
    cargo
        .env_remove("CARGO_ENCODED_RUSTFLAGS")
        .env_remove("RUSTFLAGS")
        .env_remove("RUSTC_WORKSPACE_WRAPPER");
    if !cargo.status()?.success() {
        return Err("the bundled plugins did not build".into());
    }

    let mut list = String::from("&[");
    for name in PLUGINS {
        let file = out
            .join(TARGET)
            .join("guest")
            .join(name.replace('-', "_"))
            .with_extension("wasm");
        let bytes = fs::read(&file)?;
        let digest: String = Sha256::digest(&bytes)
            .iter()
            .map(|byte| format!("{byte:02x}"))
            .collect();
        // A static of its own, or each name would lie between two components, a page fault apart.
        let wasm = format!(
            "static WASM: [u8; {}] = *include_bytes!({file:?});",
            bytes.len()
        );
        write!(
            list,
            "BundledPlugin {{ name: {name:?}, digest: {digest:?}, wasm: {{ {wasm} &WASM }} }},"
        )?;
    }
    Ok(fs::write(out.join("plugins.rs"), list + "]")?)
}

fn require_target() -> Result<(), Box<dyn Error>> {
    let library = Command::new(env::var("RUSTC")?)
        .args(["--print", "target-libdir", "--target", TARGET])
        .output()?;
    if Path::new(str::from_utf8(&library.stdout)?.trim()).is_dir() {
        Ok(())
    } else {
        Err(format!("Tenter's bundled plugins need Rust's WebAssembly target. Run: rustup target add {TARGET}").into())
    }
}
