//! Tells when an output may hold a credential file's lines, with nothing to say whose they are.

use tenter_sdk::Call;
use tenter_sdk::search::Shows;
use tenter_sdk::shell::{Command, Input, Word, WordKind};

/// Whether the call prints lines of files that it does not name, and leaves their paths out.
pub(crate) fn hides_paths(call: &Call) -> bool {
    let commands = &call.shell().commands;
    let mut is_cut = vec![false; commands.len()];
    for (index, command) in commands.iter().enumerate().rev() {
        let cuts = is_cut[index] || matches!(command.program.as_str(), "cut" | "sed" | "awk");
        if cuts && let Input::Pipe(writers) = &command.stdin {
            for &writer in writers {
                is_cut[writer as usize] = true;
            }
        }
    }
    let mut commands = commands.iter().zip(is_cut);
    commands.any(|(command, is_cut)| sweeps(command, is_cut))
}

fn sweeps(command: &Command, is_cut: bool) -> bool {
    let Some(search) = command.search() else {
        return command.program == "cat" && command.args().iter().any(is_any_found_file);
    };
    let (files, filters) = (&search.args.operands, &search.filters);
    let is_narrowed =
        filters.iter().any(|filter| !filter.starts_with('!')) || search.args.has("-t --type");
    let takes_any_file = search.is_recursive || files.iter().any(|file| has_any_name(file));
    // `find -exec` may hand it one file at a time.
    let is_bare = search.shows == Shows::BareLines
        || search.shows == Shows::Lines
            && (is_cut || files.iter().any(|file| is_any_found_file(file)));
    takes_any_file && is_bare && !is_narrowed
}

/// Whether a word leaves the kind of file open, as `*` does and `*.mk` does not.
fn has_any_name(word: &Word) -> bool {
    match word.kind {
        WordKind::Literal => false,
        WordKind::Glob => word.text.ends_with(['*', '?', ']']) || word.text.ends_with("env"),
        WordKind::Unknown => true,
    }
}

/// Whether a word stands for what a finder gives, whatever its name.
fn is_any_found_file(word: &Word) -> bool {
    word.kind == WordKind::Glob && (word.text.ends_with("**") || word.text.ends_with("**/*"))
}
