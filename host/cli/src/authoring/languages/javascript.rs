//! TypeScript and JavaScript: esbuild bundles the code, and componentize-qjs adds QuickJS.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Context;
use include_dir::{Dir, include_dir};
use serde_json::Value;
use tenter_runtime::files;

use super::Language;
use crate::authoring::embedded;
use crate::authoring::workshop::Workshop;

const NPM: &str = if cfg!(windows) { "npm.cmd" } else { "npm" };
const PINS: &str = include_str!("../../../../../plugins/sdk/ts/package.json");
const SCRIPT: &str = include_str!("../../../../../plugins/sdk/ts/build.mjs");
static SDK: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../plugins/sdk/ts/src");

pub static TYPESCRIPT: Language = Language {
    name: "ts",
    aliases: &["typescript"],
    needs: "Node.js 20 or later, with npm",
    source: "src/index.ts",
    guard: include_str!("../../../../../examples/no-sudo-ts/src/index.ts"),
    tool: include_str!("../../../../../plugins/templates/ts/tool.ts"),
    project: &include_dir!("$CARGO_MANIFEST_DIR/../../plugins/templates/ts/project"),
    ignored: &["node_modules"],
    vendor: |sdk| Ok(embedded::unpack(&SDK, sdk)?),
    build,
};

/// The guard has no type annotations, so it serves both.
pub static JAVASCRIPT: Language = Language {
    name: "js",
    aliases: &["javascript"],
    source: "src/index.js",
    tool: include_str!("../../../../../plugins/templates/ts/tool.js"),
    ..TYPESCRIPT
};

fn build(workshop: &Workshop) -> anyhow::Result<PathBuf> {
    let project = workshop.project;
    let version = files::digest([PINS, SCRIPT].concat().as_bytes());
    let tools = workshop.tool(&format!("componentize-qjs-{version:.8}"), |folder| {
        embedded::put(&folder.join("package.json"), PINS)?;
        embedded::put(&folder.join("build.mjs"), SCRIPT)?;
        workshop
            .run(npm_install(workshop, folder).arg("--omit=dev"))
            .map(drop)
    })?;
    if has_dependencies(&project.root.join("package.json"))? {
        workshop.run(&mut npm_install(workshop, &project.root))?;
    }
    if project.root.join("tsconfig.json").exists() {
        let tsc = tools.join("node_modules/typescript/bin/tsc");
        let checked = workshop.run(workshop.command("node").arg(tsc).arg("--noEmit"));
        checked.context("the type check did not pass")?;
    }

    let component = workshop.scratch("plugin.wasm")?;
    let mut node = workshop.command("node");
    node.arg(tools.join("build.mjs"))
        .arg(project.language.source);
    workshop.run(node.arg(workshop.worlds_with_wasi()?).arg(&component))?;
    Ok(component)
}

fn has_dependencies(manifest: &Path) -> anyhow::Result<bool> {
    let Ok(text) = fs::read_to_string(manifest) else {
        return Ok(false);
    };
    let manifest: Value = serde_json::from_str(text.trim_start_matches('\u{feff}'))
        .with_context(|| format!("{} is not JSON", manifest.display()))?;
    let mut lists = ["dependencies", "devDependencies"].into_iter();
    Ok(lists.any(|list| manifest.get(list).is_some()))
}

/// No package's install script runs: nothing native could be part of a plugin.
fn npm_install(workshop: &Workshop, folder: &Path) -> Command {
    let mut npm = workshop.command(NPM);
    npm.args(["install", "--ignore-scripts", "--no-audit", "--no-fund"]);
    npm.args(["--no-update-notifier", "--loglevel=error"]);
    npm.current_dir(folder);
    npm
}
