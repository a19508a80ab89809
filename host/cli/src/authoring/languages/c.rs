//! C: `zig cc`, which brings its own WASI libc, builds a core module, which Tenter wraps.

use std::path::PathBuf;

use include_dir::{Dir, include_dir};

use super::{Language, python};
use crate::authoring::project::SDK as SDK_FOLDER;
use crate::authoring::workshop::Workshop;
use crate::authoring::{component, embedded};

const ZIG: &str = "ziglang==0.17.1";
/// Editors read it too. One argument a line.
const FLAGS: &str = "compile_flags.txt";
static SDK: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../plugins/sdk/c");

pub static C: Language = Language {
    name: "c",
    aliases: &[],
    needs: "Python 3 with its venv module, to install the compiler",
    source: "plugin.c",
    guard: include_str!("../../../../../examples/no-sudo-c/plugin.c"),
    tool: include_str!("../../../../../plugins/templates/c/tool.c"),
    project: &include_dir!("$CARGO_MANIFEST_DIR/../../plugins/templates/c/project"),
    ignored: &[],
    vendor: |sdk| Ok(embedded::unpack(&SDK, sdk)?),
    build,
};

fn build(workshop: &Workshop) -> anyhow::Result<PathBuf> {
    let project = workshop.project;
    let own = project.files().into_iter().map(|(path, _)| path);
    let sdk = embedded::files(&SDK).map(|(path, _)| project.sdk().join(path));
    let sources = own
        .chain(sdk)
        .filter(|path| path.extension().is_some_and(|it| it == "c"));

    let module = workshop.scratch("module.wasm")?;
    let mut zig = python::python(workshop, &python::install_tool(workshop, ZIG)?);
    zig.args(["-m", "ziglang"]);
    // It compiles libc once, into this cache.
    zig.env("ZIG_GLOBAL_CACHE_DIR", workshop.tools.join("zig-cache"));
    zig.env("ZIG_LOCAL_CACHE_DIR", workshop.scratch("zig-cache")?);
    zig.args(["cc", "-target", "wasm32-wasi", "-mexec-model=reactor"]);
    // Optimising would drop assertions, and the names that a crash's stack shows.
    zig.args(["-Os", "-UNDEBUG", "-g"]);
    zig.args(["-Wl,-z,stack-size=1048576", "-I", SDK_FOLDER]);
    if project.root.join(FLAGS).is_file() {
        zig.arg(format!("@{FLAGS}"));
    }
    workshop.run(zig.args(sources).arg("-o").arg(&module))?;
    component::wrap(workshop, &module)
}
