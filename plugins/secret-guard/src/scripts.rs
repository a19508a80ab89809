//! Interpreter one-liners that read a secret.

use tenter_sdk::shell::args::Args;
use tenter_sdk::shell::script::FunctionCall;
use tenter_sdk::shell::{Command, analyse_text};

use crate::finding::{Findings, Origin, Rule};
use crate::naming::{Namer, Reach};
use crate::{flow, overwriting};

/// Functions that give a file's content, or a copy of it. Those that only load one, such as
/// `load_dotenv`, are not here.
#[rustfmt::skip]
const READING: &[&str] = &[
    "open", "fopen", "openSync", "read", "readlines", "readLines", "read_text", "read_bytes", "binread", "foreach",
    "readFile", "readFileSync", "readTextFile", "readTextFileSync", "createReadStream", "file", "readfile",
    "file_get_contents", "parse_ini_file", "slurp", "read_file", "lines", "load_file", "dotenv_values", "require",
    "copy", "copy2", "copyfile", "copyFile", "copyFileSync",
];

/// Functions that replace a file's content.
#[rustfmt::skip]
const WRITING: &[&str] = &["write_text", "write_bytes", "writeFile", "writeFileSync", "writeTextFile", "writeTextFileSync"];

/// The secret that an interpreter's code reads.
pub(crate) fn shown(command: &Command, namer: &Namer) -> Option<Origin> {
    let Some(script) = command.script() else {
        return shown_by_module(command, namer);
    };
    let calls = script.calls();
    let mut reads = calls.iter().filter(|call| READING.contains(&call.name));
    reads
        .find_map(|call| read_by(call, command, namer))
        .or_else(|| {
            // Arguments are there to be read, unless they are edited in place or are an option's value.
            let edits = Args::parse(command.args(), "-e -E -c").has("-i --env-file");
            namer
                .any(command, &script.arguments, Reach::File)
                .filter(|_| !edits)
        })
}

/// Judges the commands that an interpreter's code starts, and the files that it writes afresh.
pub(crate) fn judge_effects(command: &Command, namer: &Namer, findings: &mut Findings) {
    if command.program.ends_with("awk") {
        let started = command
            .args()
            .iter()
            .flat_map(|word| word.text.split("system(\"").skip(1));
        for text in started.filter_map(|rest| rest.split('"').next()) {
            flow::follow(&analyse_text(text, &command.cwd.text), namer, findings);
        }
    }
    for call in command.script().iter().flat_map(|script| script.calls()) {
        if let Some(origin) = overwritten_by(&call, command, namer) {
            findings.add(Rule::Overwrite, &command.source, &origin);
        }
        if let Some(analysis) = call.started(&command.cwd.text) {
            flow::follow(&analysis, namer, findings);
        }
    }
}

fn overwritten_by(call: &FunctionCall, command: &Command, namer: &Namer) -> Option<Origin> {
    let truncates = || {
        call.strings
            .iter()
            .any(|mode| matches!(*mode, "w" | "wb" | "wt" | "w+"))
    };
    if !(WRITING.contains(&call.name) || call.opens_to_write() && truncates()) {
        return None;
    }
    overwriting::kept_secret(command, &command.path_from(call.subject())?, namer)
}

fn read_by(call: &FunctionCall, command: &Command, namer: &Namer) -> Option<Origin> {
    // Perl's `open` takes a handle first.
    let parts = if call.subject().is_empty() {
        &call.strings
    } else {
        call.subject()
    };
    let path = command
        .path_from(parts)
        .filter(|_| !call.opens_to_write())?;
    namer.text(command, &path, false, Reach::File)
}

/// `python -m json.tool FILE` and its kin.
fn shown_by_module(command: &Command, namer: &Namer) -> Option<Origin> {
    if !command.program.starts_with("python") {
        return None;
    }
    let args = Args::parse(command.args(), "-m");
    let prints = matches!(args.value("-m")?, "json.tool" | "base64" | "fileinput");
    namer
        .any(command, &args.operands, Reach::File)
        .filter(|_| prints)
}
