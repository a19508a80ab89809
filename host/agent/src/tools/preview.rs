//! What a call would do to a file, for the person who approves it.

use std::io;

use serde::Deserialize;
use tenter_policy::ToolCall;

use super::document::Document;
use super::edit;
use crate::permissions::Place;

/// The content of the file at `place` now, and after this `Edit` or `Write`. Nothing is changed.
pub fn preview(call: &ToolCall, place: &Place) -> io::Result<(Vec<u8>, Vec<u8>)> {
    let document = Document::load(&place.real)?.unwrap_or_default();
    let after = match (call.name.as_str(), call.input["content"].as_str()) {
        ("Edit", _) => edit::edited(&edit::Input::deserialize(&call.input)?, &document)?.0,
        ("Write", Some(content)) => document.rewritten(content).as_bytes().to_vec(),
        _ => return Err(io::Error::other("only the tool knows what it writes")),
    };
    Ok((document.into_bytes(), after))
}
