//! Keeps a command's output within bounds.

/// The start and the end of a stream of any length.
#[derive(Default)]
pub(crate) struct Capture {
    head: Vec<u8>,
    tail: Vec<u8>,
    total: usize,
}

impl Capture {
    /// How much is kept of each end.
    const KEPT: usize = 1 << 20;

    pub fn push(&mut self, bytes: &[u8]) {
        self.total += bytes.len();
        let (head, tail) = bytes.split_at(bytes.len().min(Self::KEPT - self.head.len()));
        self.head.extend_from_slice(head);
        self.tail.extend_from_slice(tail);
        if self.tail.len() > 2 * Self::KEPT {
            self.tail.drain(..self.tail.len() - Self::KEPT);
        }
    }

    /// Only whole lines border on a cut, since half a secret would not be recognised.
    pub fn into_text(mut self) -> String {
        if self.head.len() + self.tail.len() < self.total {
            self.head
                .truncate(memchr::memrchr(b'\n', &self.head).map_or(0, |at| at + 1));
            self.tail
                .drain(..memchr::memchr(b'\n', &self.tail).map_or(self.tail.len(), |at| at + 1));
            let dropped = self.total - self.head.len() - self.tail.len();
            self.head
                .extend(format!("[{dropped} bytes dropped]\n").bytes());
        }
        self.head.append(&mut self.tail);
        String::from_utf8_lossy(&self.head).into_owned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flood_keeps_whole_lines_from_both_ends() {
        let mut capture = Capture::default();
        (0..500_000).for_each(|n| capture.push(format!("<line {n}>\n").as_bytes()));
        let text = capture.into_text();
        assert!(text.starts_with("<line 0>\n") && text.ends_with("<line 499999>\n"));
        let cut: Vec<_> = text
            .lines()
            .filter(|l| !l.starts_with('<') || !l.ends_with('>'))
            .collect();
        assert!(
            matches!(cut[..], [note] if note.ends_with("bytes dropped]")),
            "{cut:?}"
        );
    }
}
