//! A model that may not read a credential file cannot know what it loses by replacing it.

use tenter_sdk::{Call, Verdict};
use tenter_sensitive_paths::secret_file;

pub(crate) const RULE: &str = "overwrite";

/// Each agent's tool for writing a whole file. An edit changes only the text that it names.
const WHOLE_WRITERS: &[&str] = &["Write", "create", "write_file"];

pub(crate) fn judge(call: &Call) -> Option<Verdict> {
    if !WHOLE_WRITERS.contains(&call.name.as_str()) {
        return None;
    }
    let mut paths = call
        .paths()
        .into_iter()
        .flat_map(|path| [path.named, path.resolved]);
    let path = paths.find(|path| secret_file(path).is_some())?;
    let reason = format!(
        "If {path} exists, this replaces credentials that you have not seen. Append to it with `>>`, or write a template."
    );
    Some(Verdict::ask(RULE, reason))
}
