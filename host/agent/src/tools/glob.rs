//! `Glob`: finds files by name.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::path::Path;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

use globset::GlobBuilder;
use serde_json::json;

use super::typed::{Typed, at_approved_place};
use super::{ToolContext, ToolOutput, Workspace, walk};
use crate::lock;
use crate::permissions::{Access, Place};

const MAX_FILES: usize = 250;

pub(super) struct Glob;

#[derive(serde::Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Input {
    /// Such as `src/**/*.{ts,tsx}`. One without a slash matches names at any depth.
    pattern: String,
    /// The folder to search; by default the working directory.
    path: Option<String>,
}

impl Input {
    /// The pattern's leading folders, which may lead out of `path`, and the rest of it.
    fn split(&self) -> (&str, &str) {
        let wild = self.pattern.find(['*', '?', '[', '{', '\\']);
        let literal = &self.pattern[..wild.unwrap_or(self.pattern.len())];
        self.pattern
            .split_at(literal.rfind('/').map_or(0, |at| at + 1))
    }
}

impl Typed for Glob {
    type Input = Input;
    const NAME: &str = "Glob";
    const READ_ONLY: bool = true;

    fn describe(&self) -> &str {
        "Lists the files whose paths match a glob pattern, the most recently changed first. Files \
         that git ignores are listed too."
    }

    fn touches(&self, input: &Input, workspace: &Workspace) -> Result<Access, String> {
        let root = Path::new(input.path.as_deref().unwrap_or_default()).join(input.split().0);
        Ok(Access::Read(workspace.locate(&root.to_string_lossy())))
    }

    async fn run(&self, input: Input, context: ToolContext) -> Result<ToolOutput, String> {
        at_approved_place(context, move |root, context| glob(&input, root, context)).await
    }
}

fn glob(input: &Input, root: &Place, context: &ToolContext) -> Result<ToolOutput, String> {
    let started = Instant::now();
    let pattern = match input.split() {
        ("", name) if !name.contains('/') => format!("**/{name}"),
        (_, rest) => rest.to_owned(),
    };
    let glob = GlobBuilder::new(&pattern).literal_separator(true).build();
    let glob = glob.map_err(|error| format!("Bad pattern: {}.", error.kind()))?;
    let glob = glob.compile_matcher();
    let mut builder = walk::builder(root, context)?;
    let depth = (!pattern.contains("**")).then(|| pattern.matches('/').count() + 1);
    builder.standard_filters(false).max_depth(depth);

    let (newest, total) = (Mutex::new(BinaryHeap::new()), AtomicUsize::new(0));
    walk::visit(&builder, context, || {
        |entry: &ignore::DirEntry| {
            let below = entry.path().strip_prefix(&root.real);
            if below.is_ok_and(|path| glob.is_match(path)) {
                total.fetch_add(1, Ordering::Relaxed);
                let changed = entry.metadata().ok().and_then(|m| m.modified().ok());
                let mut newest = lock(&newest);
                newest.push((Reverse(changed), entry.path().to_owned()));
                if newest.len() > MAX_FILES {
                    newest.pop();
                }
            }
        }
    })?;

    let (cwd, total) = (context.workspace.cwd(), total.into_inner());
    let newest = std::mem::take(&mut *lock(&newest)).into_sorted_vec();
    let names: Vec<String> = newest
        .iter()
        .map(|(_, path)| walk::shown(path, &cwd))
        .collect();
    let text = match total {
        0 => "No files match.".to_owned(),
        1..=MAX_FILES => names.join("\n"),
        _ => format!(
            "{}\n[{MAX_FILES} of {total} files. Narrow the pattern.]",
            names.join("\n")
        ),
    };
    Ok(ToolOutput::text(text).with_structured(json!({
        "numFiles": names.len(),
        "filenames": names,
        "truncated": total > MAX_FILES,
        "durationMs": started.elapsed().as_millis(),
    })))
}
