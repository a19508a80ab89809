//! Standard output, for a reader that may leave early, as `head` does.
//!
//! What is written after that is dropped. So a command is never cut off between two changes, and
//! its exit status is still its verdict.

use std::io::{self, ErrorKind, Write};
use std::sync::atomic::{AtomicBool, Ordering};

static READER_LEFT: AtomicBool = AtomicBool::new(false);

/// For text. Its styles reach only a terminal that wants them.
pub fn styled() -> impl Write {
    Unbreakable(anstream::stdout())
}

/// For JSON and the like, of which no byte may change.
pub fn verbatim() -> impl Write {
    Unbreakable(io::stdout())
}

/// For a command that prints either.
pub fn verbatim_if(json: bool) -> Box<dyn Write> {
    if json {
        Box::new(verbatim())
    } else {
        Box::new(styled())
    }
}

/// Standard error, for what a person should see while standard output is taken.
pub fn aside() -> impl Write {
    Unbreakable(anstream::stderr())
}

/// Whether a write has found the pipe closed. Work that only prints can then stop.
pub fn reader_left() -> bool {
    READER_LEFT.load(Ordering::Relaxed)
}

struct Unbreakable<W>(W);

impl<W: Write> Write for Unbreakable<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_all(bytes).map(|()| bytes.len())
    }

    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.0.write_all(bytes).or_else(forgive_closed_pipe)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush().or_else(forgive_closed_pipe)
    }
}

fn forgive_closed_pipe(error: io::Error) -> io::Result<()> {
    if error.kind() == ErrorKind::BrokenPipe {
        READER_LEFT.store(true, Ordering::Relaxed);
        Ok(())
    } else {
        let message = format!("cannot print: {error}");
        Err(io::Error::new(error.kind(), message))
    }
}
