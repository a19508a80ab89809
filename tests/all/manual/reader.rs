//! Someone who follows a page from top to bottom, in one shell on a scratch machine.

use std::fmt::Write;
use std::fs;
use std::net::TcpListener;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::output::compare;
use super::page::{Block, Page};
use crate::harness::{MockModel, Ran, Scratch, plugin, repository};

/// Pages show the default port, which may be another program's here. A free one stands in for it.
const SHOWN_PORT: &str = "7878";

/// Runs the blocks that the page leaves to `runner`, and says where the page is false.
/// It goes on after wrong output, but not after a wrong status.
pub fn follow(
    page: &Page,
    runner: Option<&str>,
    scratch: &Scratch,
    mut bash: Command,
) -> Vec<String> {
    let blocks = page.blocks_by(runner);
    if blocks.iter().all(|block| block.steps().is_empty()) {
        return Vec::new();
    }
    let free = TcpListener::bind("127.0.0.1:0").unwrap().local_addr();
    let port = free.unwrap().port().to_string();
    let turns = fs::read(fixture(page, "json")).unwrap_or_else(|_| "[]".into());
    let model = MockModel::start(serde_json::from_slice(&turns).unwrap());
    let set_up = fs::read_to_string(fixture(page, "sh")).unwrap_or_default();
    let script = script(&set_up, &blocks).replace(SHOWN_PORT, &port);

    furnish(scratch, &mut bash);
    bash.arg(scratch.write(scratch.root.join("steps/script"), script))
        .env("STEPS", scratch.root.join("steps"))
        .env("ANTHROPIC_BASE_URL", model.url())
        .env("ANTHROPIC_API_KEY", "made-up-key");
    let shell = Ran::from(&mut bash, "");

    let mut faults = Vec::new();
    for (number, block) in blocks.iter().enumerate() {
        for (index, step) in block.steps().iter().enumerate() {
            let file = scratch.root.join(format!("steps/{number}-{index}"));
            let Ok(printed) = fs::read_to_string(&file) else {
                return vec![format!("{block} was not reached: {shell:#?}")];
            };
            let printed = printed.replace(&format!(":{port}"), &format!(":{SHOWN_PORT}"));
            let status = fs::read_to_string(file.with_extension("status")).unwrap_or_default();
            let fault = |fault| format!("{block}: $ {}\n{fault}", step.command);
            if status.trim() != step.status.to_string() {
                faults.push(fault(format!("exited with {status}{printed}")));
                return faults;
            }
            if let Some(shown) = &step.output {
                faults.extend(compare(scratch, shown, &printed).err().map(fault));
            }
        }
    }
    faults
}

/// What readers need not see: the page's set-up (`sh`), or the model's turns (`json`).
fn fixture(page: &Page, extension: &str) -> PathBuf {
    let name = Path::new(&page.path).strip_prefix("docs");
    let name = name.unwrap_or(page.path.as_ref()).with_extension(extension);
    repository().join("tests/all/manual/pages").join(name)
}

/// Installs Tenter, and puts the example plugins where a set-up finds them.
fn furnish(scratch: &Scratch, bash: &mut Command) {
    let (bin, examples) = (
        scratch.home.join(".local/bin"),
        scratch.root.join("examples"),
    );
    fs::create_dir_all(&bin).unwrap();
    symlink(env!("CARGO_BIN_EXE_tenter"), bin.join("tenter")).unwrap();
    for name in ["no-sudo-rust", "inventory"] {
        scratch.write(examples.join(format!("{name}.wasm")), plugin(name));
    }
    let path = format!("{}:{}", bin.display(), std::env::var("PATH").unwrap());
    bash.env("PATH", path)
        .env("USER", "dev")
        .env("REPO", repository())
        .env("EXAMPLES", examples);
}

/// A script that leaves each command's output and status in `$STEPS`, and ends at a wrong status.
fn script(set_up: &str, blocks: &[&Block]) -> String {
    let helpers = include_str!("set-up.sh");
    let mut script = format!("{helpers}\n{set_up}\nset +e\n");
    for (number, block) in blocks.iter().enumerate() {
        if let Some(path) = block.word("file") {
            let text = &block.text;
            writeln!(script, "put {path} <<'END-OF-FILE'\n{text}END-OF-FILE").unwrap();
        }
        for (index, step) in block.steps().iter().enumerate() {
            let (command, file) = (&step.command, format!("\"$STEPS\"/{number}-{index}"));
            writeln!(script, "{{ {command}\n}} >{file} 2>&1").unwrap();
            writeln!(script, "ended $? {} {file}", step.status).unwrap();
            if command.ends_with('&') {
                writeln!(script, "wait_for_output {file}").unwrap();
            }
        }
    }
    script
}
