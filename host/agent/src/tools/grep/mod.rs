//! `Grep`: searches the content of files, with ripgrep's crates.

mod search;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use ignore::WalkBuilder;
use ignore::overrides::OverrideBuilder;
use ignore::types::TypesBuilder;
use serde_json::json;
use tenter_policy::is_secret_file;

use self::search::Search;
use super::typed::{Typed, at_approved_place};
use super::{ToolContext, ToolOutput, Workspace, confined, platform, walk};
use crate::lock;
use crate::permissions::{Access, Place};

const DEFAULT_ENTRIES: usize = 250;
/// The most entries in one answer, whatever `head_limit` says.
const MAX_ENTRIES: usize = 10_000;

pub(super) struct Grep;

#[derive(serde::Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Input {
    /// A regular expression in ripgrep's syntax.
    pattern: String,
    /// The file or folder to search; by default the working directory.
    path: Option<String>,
    /// Only files that match, such as `*.{ts,tsx}`; a leading `!` leaves them out.
    glob: Option<String>,
    /// Only files of this ripgrep type, such as `rust` or `py`.
    #[serde(rename = "type")]
    file_type: Option<String>,
    #[serde(default)]
    output_mode: OutputMode,
    /// Ignore letter case.
    #[serde(default, rename = "-i")]
    ignore_case: bool,
    /// Show line numbers; true by default.
    #[serde(rename = "-n")]
    line_numbers: Option<bool>,
    /// Show only the part of each line that matches.
    #[serde(default, rename = "-o")]
    only_matching: bool,
    /// Let a match span lines, and `.` match a line break.
    #[serde(default)]
    multiline: bool,
    /// Lines to show after each match.
    #[serde(rename = "-A")]
    after: Option<usize>,
    /// Lines to show before each match.
    #[serde(rename = "-B")]
    before: Option<usize>,
    /// Lines to show on both sides.
    #[serde(rename = "-C", alias = "context")]
    around: Option<usize>,
    /// The most entries to show; 250 by default.
    head_limit: Option<usize>,
    /// How many entries to skip first.
    #[serde(default)]
    offset: usize,
}

#[derive(
    Clone, Copy, Default, PartialEq, serde::Serialize, serde::Deserialize, schemars::JsonSchema,
)]
#[serde(rename_all = "snake_case")]
enum OutputMode {
    #[default]
    FilesWithMatches,
    Content,
    Count,
}

impl Typed for Grep {
    type Input = Input;
    const NAME: &str = "Grep";
    const READ_ONLY: bool = true;

    fn describe(&self) -> &str {
        "Searches files for a regular expression, and lists the files that match, or with \
         output_mode their lines or counts. It searches hidden files, but not binary ones, those \
         that git ignores, or those that hold secrets. Prefer it to grep in Bash."
    }

    fn touches(&self, input: &Input, workspace: &Workspace) -> Result<Access, String> {
        Ok(Access::Read(
            workspace.locate(input.path.as_deref().unwrap_or_default()),
        ))
    }

    async fn run(&self, input: Input, context: ToolContext) -> Result<ToolOutput, String> {
        at_approved_place(context, move |root, context| grep(&input, root, context)).await
    }
}

/// The first entries in order of path, in whatever order threads find them.
#[derive(Default)]
struct Found {
    files: BTreeMap<PathBuf, Vec<String>>,
    entries: usize,
}

impl Found {
    fn add(&mut self, path: &Path, entries: Vec<String>, wanted: usize) {
        self.entries += entries.len();
        self.files.insert(path.to_owned(), entries);
        while let Some(last) = self.files.last_entry()
            && self.entries - last.get().len() >= wanted
        {
            self.entries -= last.remove().len();
        }
    }

    /// Whether nothing in `path` could still be among the first `wanted` entries.
    fn is_past(&self, path: &Path, wanted: usize) -> bool {
        self.entries >= wanted
            && self
                .files
                .last_key_value()
                .is_some_and(|(last, _)| path > last)
    }
}

fn grep(input: &Input, root: &Place, context: &ToolContext) -> Result<ToolOutput, String> {
    let limit = match input.head_limit.unwrap_or(DEFAULT_ENTRIES) {
        0 => MAX_ENTRIES,
        limit => limit.min(MAX_ENTRIES),
    };
    // One more than is shown tells whether there are more.
    let wanted = input.offset.saturating_add(limit + 1);
    let cwd = context.workspace.cwd();
    let mut search = Search::new(input, &cwd, wanted)?;
    let (found, secret_files) = (Mutex::new(Found::default()), AtomicUsize::new(0));
    if root.real.is_dir() {
        let mut builder = walk::builder(root, context)?;
        narrow(&mut builder, input, &root.real).map_err(|error| format!("Bad filter: {error}."))?;
        let (found, secret_files) = (&found, &secret_files);
        walk::visit(&builder, context, || {
            let mut search = search.clone();
            move |entry: &ignore::DirEntry| {
                let path = entry.path();
                if !entry.file_type().is_some_and(|kind| kind.is_file()) {
                    return;
                }
                // Even whether it matches would tell what it holds.
                if is_secret_file(path) {
                    secret_files.fetch_add(1, Ordering::Relaxed);
                } else if !lock(found).is_past(path, wanted)
                    && let Ok(entries) =
                        platform::open_found(path).and_then(|f| search.run(&f, path))
                    && !entries.is_empty()
                {
                    lock(found).add(path, entries, wanted);
                }
            }
        })?;
    } else {
        let entries = confined::open_file(&root.real)
            .and_then(|(file, _)| search.run(&file.into_std(), &root.named))
            .map_err(|error| format!("Cannot search {}: {error}.", root.named.display()))?;
        lock(&found).add(&root.named, entries, wanted);
    }
    let files = std::mem::take(&mut lock(&found).files);
    let entries = files.into_values().flatten().skip(input.offset);
    Ok(report(
        input,
        entries.collect(),
        limit,
        secret_files.into_inner(),
    ))
}

fn narrow(builder: &mut WalkBuilder, input: &Input, root: &Path) -> Result<(), ignore::Error> {
    builder.add_custom_ignore_filename(".rgignore");
    if let Some(globs) = &input.glob {
        let mut overrides = OverrideBuilder::new(root);
        for glob in globs.split_whitespace() {
            overrides.add(glob)?;
        }
        builder.overrides(overrides.build()?);
    }
    if let Some(name) = &input.file_type {
        builder.types(TypesBuilder::new().add_defaults().select(name).build()?);
    }
    Ok(())
}

fn report(
    input: &Input,
    mut entries: Vec<String>,
    limit: usize,
    secret_files: usize,
) -> ToolOutput {
    let has_more = entries.len() > limit;
    entries.truncate(limit);
    let content = entries.join("\n");
    let mut text = if entries.is_empty() {
        "No matches.".to_owned()
    } else {
        content.clone()
    };
    if has_more {
        text += &format!(
            "\n[There are more. Go on with offset {}.]",
            input.offset + limit
        );
    }
    if secret_files > 0 {
        text += &format!("\n[Files that hold secrets were not searched: {secret_files}.]");
    }
    let mode = input.output_mode;
    ToolOutput::text(text).with_structured(match mode {
        OutputMode::FilesWithMatches => {
            json!({ "mode": mode, "numFiles": entries.len(), "filenames": entries })
        }
        OutputMode::Content | OutputMode::Count => json!({
            "mode": mode,
            "numFiles": if mode == OutputMode::Count { entries.len() } else { 0 },
            "filenames": [],
            "content": content,
            "numLines": entries.len(),
        }),
    })
}
