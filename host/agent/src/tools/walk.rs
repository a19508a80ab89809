//! The parallel walk that Glob and Grep share.

use std::path::Path;

use ignore::{DirEntry, WalkBuilder, WalkState};

use super::{ToolContext, confined};
use crate::permissions::Place;

const VERSION_CONTROL: [&str; 5] = [".git", ".hg", ".svn", ".jj", ".bzr"];

/// A walk of the approved folder that follows no link, and leaves out what rules hide.
pub(super) fn builder(root: &Place, context: &ToolContext) -> Result<WalkBuilder, String> {
    confined::open_folder(&root.real, false)
        .map_err(|error| format!("Cannot search {}: {error}.", root.named.display()))?;
    let permissions = context.permissions.clone();
    let mut builder = WalkBuilder::new(&root.real);
    builder.hidden(false).filter_entry(move |entry| {
        !VERSION_CONTROL
            .iter()
            .any(|name| entry.file_name() == *name)
            && !permissions.hides(entry.path())
    });
    Ok(builder)
}

/// Gives each entry that is no folder to a visitor, of which each thread makes its own.
pub(super) fn visit<V: FnMut(&DirEntry) + Send>(
    builder: &WalkBuilder,
    context: &ToolContext,
    visitor: impl Fn() -> V,
) -> Result<(), String> {
    let cancel = &context.cancel;
    builder.build_parallel().run(|| {
        let mut visit = visitor();
        Box::new(move |entry| {
            if let Ok(entry) = entry
                && entry.file_type().is_some_and(|kind| !kind.is_dir())
            {
                visit(&entry);
            }
            if cancel.is_cancelled() {
                WalkState::Quit
            } else {
                WalkState::Continue
            }
        })
    });
    if cancel.is_cancelled() {
        return Err("The search was interrupted.".to_owned());
    }
    Ok(())
}

/// A path for the model: relative if it is below the working directory.
pub(super) fn shown(path: &Path, cwd: &Path) -> String {
    path.strip_prefix(cwd)
        .unwrap_or(path)
        .to_string_lossy()
        .into_owned()
}
