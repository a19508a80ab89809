//! A model that may not read a credential file cannot know what it loses by replacing or deleting it.

use std::cell::LazyCell;
use std::collections::BTreeSet;

use tenter_sdk::Call;
use tenter_sdk::shell::{Command, Place, WordKind};
use tenter_sensitive_paths::secret_file;

use crate::finding::{Findings, Origin, Rule};
use crate::naming::{Namer, Reach};

/// Each agent's tools that can write a whole file. An edit changes only the text that it names.
pub(crate) const WHOLE_WRITERS: [&str; 4] = ["Write", "create", "write_file", "apply_patch"];

/// Judges a call to one of [`WHOLE_WRITERS`].
pub(crate) fn judge_tool(call: &Call, findings: &mut Findings) {
    let paths: Vec<String> = match call.name.as_str() {
        "apply_patch" => call.patch().added,
        _ => {
            let paths = call.paths().into_iter();
            paths.flat_map(|path| [path.named, path.resolved]).collect()
        }
    };
    for path in paths {
        if let Some(file) = secret_file(&path) {
            let origin = Origin::new(&path, Some(file), Rule::Overwrite);
            findings.add(Rule::Overwrite, &call.name, &origin);
        }
    }
}

/// The credential file at `text`, unless it is a scratch file or a container's.
pub(crate) fn kept_secret(command: &Command, text: &str, namer: &Namer) -> Option<Origin> {
    let origin = namer.text(command, text, false, Reach::File)?;
    let is_scratch = matches!(command.place, Place::Container(_))
        || command
            .path_of(text)
            .is_some_and(|path| namer.is_temporary(&path));
    (!is_scratch).then_some(origin)
}

/// Whether its name says that it is a copy, or was made for a trial.
fn is_spare(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path);
    let mut words = name.split(['.', '-', '_']);
    words.any(|word| {
        matches!(
            word,
            "bak" | "backup" | "old" | "orig" | "new" | "tmp" | "temp" | "test"
        )
    })
}

/// Whether a file is a credential file or the template of one, and so is there to be copied.
fn is_model(path: &str) -> bool {
    let stem = path.rsplit_once('.').map_or("", |(stem, _)| stem);
    path.ends_with(".env") || secret_file(path).or_else(|| secret_file(stem)).is_some()
}

/// Follows the commands of one text.
#[derive(Default)]
pub(crate) struct Watch<'a> {
    /// The files that the text has tested for or copied by now, so that it knows what it does.
    minded: BTreeSet<&'a str>,
}

impl<'a> Watch<'a> {
    /// Judges the files that a command replaces or deletes. `carried` is the secret that it prints.
    pub(crate) fn judge(
        &mut self,
        command: &'a Command,
        carried: Option<&Origin>,
        namer: &Namer,
        findings: &mut Findings,
    ) {
        let sources = match command.program.as_str() {
            "test" | "[" => command.args().iter().collect(),
            _ => command.transfer().map(|it| it.sources).unwrap_or_default(),
        };
        let is_copy = LazyCell::new(|| sources.iter().any(|source| is_model(&source.text)));
        for change in command.overwrites() {
            let is_from_another =
                carried.is_some_and(|it| it.file.is_some() && it.name != change.path);
            if let Some(origin) = kept_secret(command, &change.path, namer)
                && !(is_from_another || *is_copy || self.minded.contains(change.path.as_str()))
            {
                findings.add(Rule::Overwrite, &command.source, &origin);
            }
        }
        if matches!(command.program.as_str(), "rm" | "unlink") {
            // Deleting a link loses nothing, so only the name counts.
            let mut files = command.args().iter().filter(|word| {
                word.kind == WordKind::Literal
                    && secret_file(&word.text).is_some()
                    && !is_spare(&word.text)
            });
            if let Some(origin) = files.find_map(|file| kept_secret(command, &file.text, namer)) {
                findings.add(Rule::Delete, &command.source, &origin);
            }
        }
        self.minded
            .extend(sources.iter().map(|word| word.text.as_str()));
    }
}
