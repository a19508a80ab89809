//! Go: the standard compiler builds a core module, which Tenter wraps.

use std::path::PathBuf;

use include_dir::{Dir, include_dir};

use super::Language;
use crate::authoring::workshop::Workshop;
use crate::authoring::{component, embedded};

static SDK: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../plugins/sdk/go");

pub static GO: Language = Language {
    name: "go",
    aliases: &["golang"],
    needs: "Go 1.26 or later, from https://go.dev/dl",
    source: "main.go",
    guard: include_str!("../../../../../examples/no-sudo-go/main.go"),
    tool: include_str!("../../../../../plugins/templates/go/tool.go"),
    project: &include_dir!("$CARGO_MANIFEST_DIR/../../plugins/templates/go/project"),
    ignored: &[],
    vendor: |sdk| Ok(embedded::unpack(&SDK, sdk)?),
    build,
};

fn build(workshop: &Workshop) -> anyhow::Result<PathBuf> {
    let module = workshop.scratch("module.wasm")?;
    let mut go = workshop.command("go");
    go.env("GOOS", "wasip1").env("GOARCH", "wasm");
    // Go refuses to build a module inside a workspace that does not list it.
    go.env("GOWORK", "off");
    go.args(["build", "-buildmode=c-shared", "-buildvcs=false"]);
    go.args(["-trimpath", "-o"]).arg(&module);
    workshop.run(&mut go)?;
    component::wrap(workshop, &module)
}
