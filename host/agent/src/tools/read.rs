//! `Read`: numbered lines of a text file, or an image.

use std::fmt::Write as _;
use std::io::{self, BufRead, BufReader, Read as _};

use encoding_rs_io::DecodeReaderBytesBuilder;
use serde_json::json;

use super::typed::{Typed, approved_place, at_approved_place};
use super::{Image, ToolContext, ToolOutput, Workspace, confined};
use crate::permissions::{Access, Place};

/// The most text in one answer: about 25,000 tokens.
const MAX_TEXT: usize = 100_000;
/// Past this size, lines after the range are not counted.
const MAX_COUNTED: u64 = 16 << 20;
/// A file up to this size is read sooner than another thread wakes. The kernel's own files, which
/// may be endless, claim to be empty.
const MAX_SMALL: u64 = 64 << 10;
/// A NUL in this many first bytes makes a file binary.
const SNIFFED: usize = 8 << 10;

pub(super) struct Read;

#[derive(serde::Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Input {
    /// Absolute, or relative to the working directory.
    file_path: String,
    /// The first line to show, counted from 1.
    offset: Option<usize>,
    /// How many lines to show.
    limit: Option<usize>,
}

impl Typed for Read {
    type Input = Input;
    const NAME: &str = "Read";
    const READ_ONLY: bool = true;
    // It pages by itself, and a copy in a file would only have to be read again.
    const OUTPUT_LIMIT: usize = 4 * MAX_TEXT;

    fn describe(&self) -> &str {
        "Shows a text file, each line after its number and a tab, or a PNG, JPEG, GIF or WebP \
         image. A long file comes in parts; the end of each says how to get the next."
    }

    fn touches(&self, input: &Input, workspace: &Workspace) -> Result<Access, String> {
        Ok(Access::Read(workspace.locate(&input.file_path)))
    }

    async fn run(&self, input: Input, context: ToolContext) -> Result<ToolOutput, String> {
        let place = approved_place(&context)?;
        let (file, size) = confined::open_file(&place.real).map_err(|e| cannot_read(place, e))?;
        let work = move |place: &Place, context: &ToolContext| {
            read(&input, file, size, place, context).map_err(|e| cannot_read(place, e))
        };
        if (1..=MAX_SMALL).contains(&size) {
            return work(place, &context);
        }
        at_approved_place(context, work).await
    }
}

fn cannot_read(place: &Place, error: io::Error) -> String {
    format!("Cannot read {}: {error}.", place.named.display())
}

fn read(
    input: &Input,
    file: impl io::Read,
    size: u64,
    place: &Place,
    context: &ToolContext,
) -> io::Result<ToolOutput> {
    let counts_all = size <= MAX_COUNTED;
    let mut file = BufReader::new(file);
    if Image::media_type_of(file.fill_buf()?).is_some() {
        return image(file);
    }
    let mut decoder = DecodeReaderBytesBuilder::new();
    let mut decoded = decoder.utf8_passthru(true).strip_bom(true).build(file);
    // One read is not enough: the decoder's first gives only the bytes that might have been a BOM.
    let mut start = Vec::with_capacity(SNIFFED);
    (&mut decoded)
        .take(SNIFFED as u64)
        .read_to_end(&mut start)?;
    let mut text = start.as_slice().chain(BufReader::new(decoded));
    if start.contains(&0) {
        return Err(io::Error::other("it is a binary file"));
    }

    let first = input.offset.unwrap_or(1).max(1);
    let limit = input.limit.unwrap_or(usize::MAX).max(1);
    let (mut numbered, mut content) = (String::new(), String::new());
    let (mut total, mut shown, mut has_more) = (0, 0, false);
    let mut line = Vec::new();
    while !context.cancel.is_cancelled() && (counts_all || !has_more) {
        line.clear();
        let length = (&mut text)
            .take(MAX_TEXT as u64)
            .read_until(b'\n', &mut line)?;
        if length == 0 {
            break;
        }
        if length == MAX_TEXT && !line.ends_with(b"\n") {
            let length = length + text.skip_until(b'\n')?;
            line = format!("[a line of {length} bytes, too long to show]\n").into_bytes();
        }
        total += 1;
        if total < first || has_more {
            continue;
        }
        has_more = shown == limit || (shown > 0 && numbered.len() + line.len() > MAX_TEXT);
        if !has_more {
            let line = String::from_utf8_lossy(&line);
            let _ = writeln!(
                numbered,
                "{total}\t{}",
                line.lines().next().unwrap_or_default()
            );
            content.push_str(&line);
            shown += 1;
        }
    }
    if shown == 0 {
        numbered = format!("[Nothing to show: the file has {total} lines.]");
    } else if has_more && shown < limit {
        let _ = write!(
            numbered,
            "[The file goes on. Read on with offset {}.]",
            first + shown
        );
    } else {
        numbered.pop();
    }
    Ok(ToolOutput::text(numbered).with_structured(json!({
        "type": "text",
        "file": {
            "filePath": place.named.to_string_lossy(),
            "content": content,
            "numLines": shown,
            "startLine": first,
            "totalLines": total,
        },
    })))
}

fn image(file: impl io::Read) -> io::Result<ToolOutput> {
    let mut bytes = Vec::new();
    let size = file
        .take(Image::MAX_BYTES as u64 + 1)
        .read_to_end(&mut bytes)?;
    let image = Image::from_file(&bytes).map_err(io::Error::other)?;
    let media_type = &image.media_type;
    Ok(ToolOutput {
        text: format!("An image ({media_type}, {size} bytes)."),
        structured: json!({ "type": "image", "file": { "type": media_type, "originalSize": size } }),
        images: vec![image],
        is_error: false,
    })
}
