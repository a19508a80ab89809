//! A text file as the model sees it, without its BOM and carriage returns, and the way back.

use std::borrow::Cow;
use std::io::{self, ErrorKind, Read};
use std::path::Path;

use memchr::memmem;

use super::confined;

const BOM: &str = "\u{feff}";
/// The largest file that is changed, since all of it is held in memory.
const MAX_SIZE: u64 = 64 << 20;

/// The bytes of a file, in any encoding that extends ASCII.
#[derive(Default)]
pub(super) struct Document {
    bytes: Vec<u8>,
}

impl Document {
    /// `None` if there is no such file.
    pub fn load(real: &Path) -> io::Result<Option<Self>> {
        let (file, size) = match confined::open_file(real) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            opened => opened?,
        };
        if size > MAX_SIZE {
            return Err(io::Error::other("it is larger than 64 MiB"));
        }
        let mut bytes = Vec::with_capacity(size as usize + 1);
        file.take(MAX_SIZE).read_to_end(&mut bytes)?;
        Ok(Some(Self { bytes }))
    }

    pub fn into_bytes(self) -> Vec<u8> {
        self.bytes
    }

    pub fn is_empty(&self) -> bool {
        self.bytes.is_empty() || self.bytes == BOM.as_bytes()
    }

    pub fn is_utf16(&self) -> bool {
        matches!(self.bytes[..], [0xff, 0xfe, ..] | [0xfe, 0xff, ..])
    }

    /// `text` as the whole new content, with this file's BOM and line endings.
    pub fn rewritten<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let text = self.styled(text);
        if self.bytes.starts_with(BOM.as_bytes()) && !text.starts_with(BOM) {
            return format!("{BOM}{text}").into();
        }
        text
    }

    /// Where `text` occurs, whatever the line endings of either. `text` is not empty.
    pub fn find(&self, text: &str) -> Vec<std::ops::Range<usize>> {
        let mut plain = Vec::with_capacity(self.bytes.len());
        // The offsets in `plain` of the line feeds that lost a carriage return.
        let mut shortened = Vec::new();
        for line in self.bytes.split_inclusive(|&byte| byte == b'\n') {
            if let Some(line) = line.strip_suffix(b"\r\n") {
                plain.extend_from_slice(line);
                shortened.push(plain.len());
                plain.push(b'\n');
            } else {
                plain.extend_from_slice(line);
            }
        }
        let text = text.replace("\r\n", "\n");
        let original = |at: usize| at + shortened.partition_point(|&feed| feed < at);
        let found = memmem::find_iter(&plain, &text);
        found
            .map(|at| original(at)..original(at + text.len()))
            .collect()
    }

    /// The content with `text` in each of `ranges`, and every other byte as it was.
    pub fn replaced(&self, ranges: &[std::ops::Range<usize>], text: &str) -> Vec<u8> {
        let text = self.styled(text);
        let (mut content, mut copied) = (Vec::with_capacity(self.bytes.len()), 0);
        for range in ranges {
            content.extend_from_slice(&self.bytes[copied..range.start]);
            content.extend_from_slice(text.as_bytes());
            copied = range.end;
        }
        content.extend_from_slice(&self.bytes[copied..]);
        content
    }

    /// How many lines end in a range of bytes.
    pub fn line_ends(&self, range: std::ops::Range<usize>) -> usize {
        memchr::memchr_iter(b'\n', &self.bytes[range]).count()
    }

    fn styled<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let crlf = memmem::find_iter(&self.bytes, b"\r\n").count();
        if 2 * crlf > self.line_ends(0..self.bytes.len()) {
            text.replace("\r\n", "\n").replace('\n', "\r\n").into()
        } else {
            text.into()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edit_does_the_same_to_a_crlf_file_as_to_a_clean_one() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut text = |most: usize| -> String {
            let length = random.usize(1..most);
            (0..length)
                .map(|_| ['a', 'é', '\n'][random.usize(..3)])
                .collect()
        };
        for _ in 0..2_000 {
            let (clean, old, new) = (text(30) + "\n", text(4), text(4));
            let document = Document {
                bytes: clean.replace('\n', "\r\n").into_bytes(),
            };
            let expected = clean.replace(&old, &new).replace('\n', "\r\n");
            assert_eq!(
                document.replaced(&document.find(&old), &new),
                expected.as_bytes()
            );
        }
    }
}
