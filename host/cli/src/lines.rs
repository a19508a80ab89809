//! Reads files of one record a line, in bounded memory.

use std::io::{self, BufRead, BufReader, Read};

/// The longest line that is read. The largest real ones carry an image or a whole file.
const MAX_LINE_BYTES: u64 = 32 << 20;

const BOM: &[u8] = b"\xef\xbb\xbf";

/// A source of lines. It can be asked again after its end, as a file grows.
pub struct Lines<R> {
    reader: BufReader<R>,
    line: Vec<u8>,
    /// Whether `line` has been handed out.
    whole: bool,
    /// The number of the line last handed out, from 1.
    number: u64,
}

impl<R: Read> Lines<R> {
    pub fn new(source: R) -> Lines<R> {
        Lines {
            reader: BufReader::with_capacity(256 << 10, source),
            line: Vec::new(),
            whole: false,
            number: 0,
        }
    }

    /// The next line that is not blank, with its number. One that is too long is cut, so it will not parse. A last
    /// line with no line end is held back while `growing`, since its writer may not have finished.
    pub fn next(&mut self, growing: bool) -> io::Result<Option<(u64, &[u8])>> {
        loop {
            if std::mem::take(&mut self.whole) {
                self.line.clear();
            }
            let room = MAX_LINE_BYTES - self.line.len() as u64;
            let mut limited = (&mut self.reader).take(room);
            limited.read_until(b'\n', &mut self.line)?;
            if !self.line.ends_with(b"\n") {
                if limited.limit() == 0 {
                    self.reader.skip_until(b'\n')?;
                } else if growing || self.line.is_empty() {
                    return Ok(None);
                }
            }
            self.whole = true;
            self.number += 1;
            if !self.line.trim_ascii().is_empty() {
                let line = self.line.strip_prefix(BOM).unwrap_or(&self.line);
                return Ok(Some((self.number, line)));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_endless_line_is_cut_and_the_next_is_read() {
        let long = io::repeat(b'x').take(MAX_LINE_BYTES + 5);
        let mut lines = Lines::new(long.chain(&b"\n\r\nlast"[..]));
        assert_eq!(
            lines.next(false).unwrap().unwrap().1.len() as u64,
            MAX_LINE_BYTES
        );
        assert_eq!(lines.next(true).unwrap(), None);
        assert_eq!(lines.next(false).unwrap(), Some((3, &b"last"[..])));
    }
}
