//! Makes a component of the core module that a compiler for WASI 0.1 gives.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Context;
use tenter_runtime::Error;
use wasi_preview1_component_adapter_provider::{
    WASI_SNAPSHOT_PREVIEW1_ADAPTER_NAME, WASI_SNAPSHOT_PREVIEW1_REACTOR_ADAPTER,
};
use wasm_encoder::{Module, RawSection};
use wasmparser::{Parser, Payload};
use wit_component::{ComponentEncoder, StringEncoding, embed_component_metadata};
use wit_parser::Resolve;

use super::embedded;
use super::workshop::Workshop;

/// Wraps `module`, which exports all of the `plugin` world, and returns where the component is.
pub fn wrap(workshop: &Workshop, module: &Path) -> anyhow::Result<PathBuf> {
    let module = fs::read(module).map_err(Error::io("read", module))?;
    let component = encode(&module, &workshop.project.wit())
        .context("cannot make a component of the compiled module")?;
    let path = workshop.scratch("component.wasm")?;
    embedded::put(&path, component)?;
    Ok(path)
}

fn encode(module: &[u8], wit: &Path) -> anyhow::Result<Vec<u8>> {
    let mut module = without_dwarf(module)?;
    let mut contract = Resolve::default();
    let (package, _) = contract.push_dir(wit)?;
    let world = contract.select_world(&[package], Some("plugin"))?;
    embed_component_metadata(&mut module, &contract, world, StringEncoding::UTF8)?;
    ComponentEncoder::default()
        .module(&module)?
        .adapter(
            WASI_SNAPSHOT_PREVIEW1_ADAPTER_NAME,
            WASI_SNAPSHOT_PREVIEW1_REACTOR_ADAPTER,
        )?
        .encode()
}

/// DWARF would be most of a C plugin, and `zig cc` only drops it along with the functions' names.
fn without_dwarf(module: &[u8]) -> anyhow::Result<Vec<u8>> {
    let mut kept = Module::new();
    for payload in Parser::new(0).parse_all(module) {
        let payload = payload?;
        let is_dwarf =
            matches!(&payload, Payload::CustomSection(it) if it.name().starts_with(".debug_"));
        if let Some((id, range)) = payload.as_section().filter(|_| !is_dwarf) {
            let data = module.get(range).context("it is cut short")?;
            kept.section(&RawSection { id, data });
        }
    }
    Ok(kept.finish())
}
