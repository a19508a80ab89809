//! Interpreter one-liners that change a guarded path.

use tenter_sdk::shell::Command;
use tenter_sdk::shell::changes::Effect;
use tenter_sdk::shell::script::FunctionCall;

use crate::finding::Findings;
use crate::places::Places;

#[rustfmt::skip]
const WRITING: &[&str] = &[
    "write_text", "write_bytes", "writeFile", "writeFileSync", "appendFile", "appendFileSync", "writeTextFile",
    "writeTextFileSync", "createWriteStream", "file_put_contents", "truncate", "chmod", "chmodSync",
];

#[rustfmt::skip]
const REMOVING: &[&str] = &[
    "remove", "removeSync", "unlink", "unlinkSync", "rm", "rmSync", "rm_r", "rm_rf", "rmtree", "rmdir", "rmdirSync",
    "delete", "rename", "renameSync", "move", "mv",
];

const COPYING: &[&str] = &[
    "copy",
    "copy2",
    "copyfile",
    "copytree",
    "copyFile",
    "copyFileSync",
    "cp",
    "cpSync",
];

pub(crate) fn judge(
    call: &FunctionCall,
    command: &Command,
    places: &Places,
    findings: &mut Findings,
) {
    let (subject, (first, others)) = (call.subject(), call.split_arguments());
    let (changed, effect): (&[&[&str]], _) = match call.name {
        // Perl's `open` takes a handle first.
        _ if call.opens_to_write() && subject.is_empty() => (&[others], Effect::Write),
        // Ruby's `File.write(PATH, TEXT)`, but not a file's `write(TEXT)`.
        "write" if call.strings.len() > first.len() => (&[first], Effect::Write),
        name if call.opens_to_write() || WRITING.contains(&name) => (&[subject], Effect::Write),
        name if REMOVING.contains(&name) => (&[subject, first, others], Effect::Replace),
        name if COPYING.contains(&name) => (&[others], Effect::Replace),
        _ => return,
    };
    for path in changed.iter().filter_map(|parts| command.path_from(parts)) {
        if let Some(rule) = places.rule_for(&path, false, effect) {
            findings.add(rule, &command.source, &path);
        }
    }
}
