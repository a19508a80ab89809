//! Tells when an output may hold a credential file's lines, with nothing to say whose they are.

use tenter_sdk::Call;
use tenter_sdk::search::Shows;
use tenter_sdk::shell::{Command, Word, WordKind};

/// Whether the call prints lines of files that it does not name, and leaves their paths out.
pub(crate) fn hides_paths(call: &Call) -> bool {
    let commands = &call.shell().commands;
    let cuts_lines = commands
        .iter()
        .any(|command| matches!(command.program.as_str(), "cut" | "sed" | "awk"));
    commands.iter().any(|command| sweeps(command, cuts_lines))
}

fn sweeps(command: &Command, cuts_lines: bool) -> bool {
    let Some(search) = command.search() else {
        return command.program == "cat" && command.args().iter().any(is_any_found_file);
    };
    let (files, filters) = (&search.args.operands, &search.filters);
    let is_narrowed =
        filters.iter().any(|filter| !filter.starts_with('!')) || search.args.has("-t --type");
    let takes_any_file =
        search.is_recursive || files.iter().any(|file| file.kind != WordKind::Literal);
    // `find -exec` may hand it one file at a time.
    let is_bare = search.shows == Shows::BareLines
        || search.shows == Shows::Lines
            && (cuts_lines || files.iter().any(|file| is_any_found_file(file)));
    takes_any_file && is_bare && !is_narrowed
}

/// Whether a word stands for what a finder gives, whatever its name.
fn is_any_found_file(word: &Word) -> bool {
    word.kind == WordKind::Glob && (word.text.ends_with("**") || word.text.ends_with("**/*"))
}
