//! A model that may not read a credential file cannot know what it loses by replacing or deleting it.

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

/// Follows the commands of one text.
#[derive(Default)]
pub(crate) struct Watch {
    /// The files that the text has tested for or copied by now, so that it knows what it does.
    minded: BTreeSet<String>,
}

impl Watch {
    /// Judges the files that a command replaces or deletes. `carried` is the secret that it prints.
    pub(crate) fn judge(
        &mut self,
        command: &Command,
        carried: Option<&Origin>,
        namer: &Namer,
        findings: &mut Findings,
    ) {
        let sources = match command.program.as_str() {
            "test" | "[" => command.args().iter().collect(),
            _ => command.transfer().map(|it| it.sources).unwrap_or_default(),
        };
        // What comes from another credential file, or from this one's template, is there to be copied.
        let is_copy = sources.iter().any(|source| {
            let stem = source.text.rsplit_once('.').map_or("", |(stem, _)| stem);
            [&source.text, stem]
                .iter()
                .any(|path| secret_file(path).is_some())
                || source.text.ends_with(".env")
        });
        for change in command.overwrites().iter().filter(|_| !is_copy) {
            let is_minded = || {
                command
                    .path_of(&change.path)
                    .is_some_and(|path| self.minded.contains(&path))
            };
            let is_from_another =
                carried.is_some_and(|it| it.file.is_some() && it.name != change.path);
            if let Some(origin) = kept_secret(command, &change.path, namer)
                && !is_from_another
                && !is_minded()
            {
                findings.add(Rule::Overwrite, &command.source, &origin);
            }
        }
        if matches!(command.program.as_str(), "rm" | "unlink") {
            let mut files = command
                .args()
                .iter()
                .filter(|word| word.kind == WordKind::Literal && !is_spare(&word.text));
            if let Some(origin) = files.find_map(|file| kept_secret(command, &file.text, namer)) {
                findings.add(Rule::Delete, &command.source, &origin);
            }
        }
        if is_copy {
            self.minded.extend(
                sources
                    .iter()
                    .filter_map(|word| command.path_of(&word.text)),
            );
        }
    }
}
