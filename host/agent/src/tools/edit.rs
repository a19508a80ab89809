//! `Edit`: replaces exact text in a file.

use std::io;
use std::ops::Range;

use serde_json::{Value, json};

use super::document::Document;
use super::typed::{Typed, at_approved_place};
use super::{ToolContext, ToolOutput, Workspace, confined};
use crate::permissions::{Access, Place};

/// The most replacements that the structured result lists.
const MAX_HUNKS: usize = 100;

pub(super) struct Edit;

#[derive(serde::Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Input {
    /// Absolute, or relative to the working directory.
    file_path: String,
    /// The exact text to replace, without Read's line numbers. Empty to make a new file.
    old_string: String,
    /// What takes its place.
    new_string: String,
    /// Replace every occurrence, and not just the only one.
    #[serde(default)]
    replace_all: bool,
}

impl Typed for Edit {
    type Input = Input;
    const NAME: &str = "Edit";

    fn describe(&self) -> &str {
        "Replaces exact text in a file. The text must occur once, so take in enough of its \
         surroundings, or else set replace_all. The file keeps its line endings."
    }

    fn touches(&self, input: &Input, workspace: &Workspace) -> Result<Access, String> {
        if input.old_string == input.new_string {
            return Err("old_string and new_string are the same, so nothing would change.".into());
        }
        Ok(Access::Write(workspace.locate(&input.file_path)))
    }

    async fn run(&self, input: Input, context: ToolContext) -> Result<ToolOutput, String> {
        at_approved_place(context, move |place, _| {
            edit(&input, place)
                .map_err(|error| format!("Cannot edit {}: {error}.", place.named.display()))
        })
        .await
    }
}

fn edit(input: &Input, place: &Place) -> io::Result<ToolOutput> {
    let document = match Document::load(&place.real)? {
        Some(document) => document,
        None if input.old_string.is_empty() => Document::default(),
        None => return Err(io::Error::other("there is no such file")),
    };
    let (content, ranges) = edited(input, &document)?;
    confined::write_file(&place.real, &content)?;
    let path = place.named.to_string_lossy();
    let text = match ranges.len() {
        0 => format!("Created {path}."),
        1 => format!("Edited {path}."),
        count => format!("Edited {path} in {count} places."),
    };
    Ok(ToolOutput::text(text).with_structured(json!({
        "filePath": path,
        "oldString": input.old_string,
        "newString": input.new_string,
        "originalFile": null,
        "structuredPatch": hunks(input, &document, &ranges),
        "replaceAll": input.replace_all,
        "userModified": false,
    })))
}

/// The new content, and what it replaces.
pub(super) fn edited(
    input: &Input,
    document: &Document,
) -> io::Result<(Vec<u8>, Vec<Range<usize>>)> {
    let ranges = targets(input, document).map_err(io::Error::other)?;
    let content = match ranges[..] {
        [] => document.rewritten(&input.new_string).as_bytes().to_vec(),
        _ => document.replaced(&ranges, &input.new_string),
    };
    Ok((content, ranges))
}

/// What is to be replaced; nothing, if the file is to be made.
fn targets(input: &Input, document: &Document) -> Result<Vec<Range<usize>>, String> {
    if document.is_utf16() {
        return Err("it is in UTF-16; convert it to UTF-8 first".into());
    }
    if input.old_string.is_empty() {
        let problem = "an empty old_string makes a new file, but this one has content";
        return document
            .is_empty()
            .then(Vec::new)
            .ok_or_else(|| problem.into());
    }
    let ranges = document.find(&input.old_string);
    match ranges.len() {
        0 => Err("old_string is not in it; read the file and copy the text exactly".into()),
        count if count > 1 && !input.replace_all => Err(format!(
            "old_string occurs {count} times; take in more of its surroundings, or set replace_all"
        )),
        _ => Ok(ranges),
    }
}

/// Hunks hold only text from the input: no hook has seen the rest, and this goes into transcripts.
fn hunks(input: &Input, document: &Document, ranges: &[Range<usize>]) -> Vec<Value> {
    let (old, new) = (input.old_string.lines(), input.new_string.lines());
    let lines: Vec<String> = (old.clone().map(|line| format!("-{line}")))
        .chain(new.clone().map(|line| format!("+{line}")))
        .collect();
    let (mut old_start, mut new_start) = (1, 1);
    let mut counted = 0;
    let hunk = |range: &Range<usize>| {
        let between = document.line_ends(counted..range.start);
        let hunk = json!({
            "oldStart": old_start + between,
            "oldLines": old.clone().count(),
            "newStart": new_start + between,
            "newLines": new.clone().count(),
            "lines": lines,
        });
        old_start += between + input.old_string.matches('\n').count();
        new_start += between + input.new_string.matches('\n').count();
        counted = range.end;
        hunk
    };
    ranges.iter().take(MAX_HUNKS).map(hunk).collect()
}
