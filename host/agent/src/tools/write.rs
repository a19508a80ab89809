//! `Write`: makes or replaces a whole file.

use serde_json::json;

use super::document::Document;
use super::typed::{Typed, at_approved_place};
use super::{ToolContext, ToolOutput, Workspace, confined};
use crate::permissions::{Access, Place};

pub(super) struct Write;

#[derive(serde::Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Input {
    /// Absolute, or relative to the working directory.
    file_path: String,
    /// All that the file is to hold.
    content: String,
}

impl Typed for Write {
    type Input = Input;
    const NAME: &str = "Write";

    fn describe(&self) -> &str {
        "Makes a file, and any folders above it, or replaces all that a file holds. Read a file \
         before you replace it, and use Edit to change only a part."
    }

    fn touches(&self, input: &Input, workspace: &Workspace) -> Result<Access, String> {
        Ok(Access::Write(workspace.locate(&input.file_path)))
    }

    async fn run(&self, input: Input, context: ToolContext) -> Result<ToolOutput, String> {
        at_approved_place(context, move |place, _| {
            write(input.content, place)
                .map_err(|error| format!("Cannot write {}: {error}.", place.named.display()))
        })
        .await
    }
}

fn write(content: String, place: &Place) -> std::io::Result<ToolOutput> {
    let old = Document::load(&place.real)?;
    let (kind, done) = match old {
        Some(_) => ("update", "Replaced"),
        None => ("create", "Created"),
    };
    confined::write_file(
        &place.real,
        old.unwrap_or_default().rewritten(&content).as_bytes(),
    )?;
    let path = place.named.to_string_lossy();
    // What the file held stays out: no hook has seen it, and this goes into the transcript.
    let mut structured = json!({
        "type": kind,
        "filePath": path,
        "content": null,
        "structuredPatch": [],
        "originalFile": null,
        "userModified": false,
    });
    // The macro would copy it.
    structured["content"] = content.into();
    Ok(ToolOutput::text(format!("{done} {path}.")).with_structured(structured))
}
