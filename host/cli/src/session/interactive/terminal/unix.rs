//! The terminal while no line is being edited, on Unix.

use std::io::{self, Write};

use rustix::termios::{self, LocalModes, OptionalActions, SpecialCodeIndex, Termios};

const MARK_PASTES: &[u8] = b"\x1b[?2004h";
const STOP_MARKING_PASTES: &[u8] = b"\x1b[?2004l";

/// While this lives, keys are not echoed and Ctrl-C is a key. As a signal, it would also reach
/// MCP servers and whatever else the session has started.
pub struct Terminal {
    original: Termios,
}

impl Terminal {
    pub fn take() -> io::Result<Self> {
        let original = termios::tcgetattr(io::stdin())?;
        let mut quiet = original.clone();
        quiet.local_modes -= LocalModes::ECHO | LocalModes::ICANON | LocalModes::ISIG;
        quiet.special_codes[SpecialCodeIndex::VMIN] = 1;
        quiet.special_codes[SpecialCodeIndex::VTIME] = 0;
        termios::tcsetattr(io::stdin(), OptionalActions::Now, &quiet)?;
        Ok(Self { original })
    }

    /// Keeps a paste in one piece if the next prompt opens in the middle of it.
    pub fn mark_pastes(&self) {
        send(MARK_PASTES);
    }

    /// Takes all that has been typed, without waiting.
    pub fn take_keys(&self) -> io::Result<Vec<u8>> {
        let mut keys = Vec::new();
        while rustix::io::ioctl_fionread(io::stdin())? > 0 {
            let mut piece = [0; 4096];
            match rustix::io::read(io::stdin(), &mut piece)? {
                0 => break,
                length => keys.extend_from_slice(&piece[..length]),
            }
        }
        Ok(keys)
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        send(STOP_MARKING_PASTES);
        // Flushed, so that keys meant for the session do not reach the shell.
        let _ = termios::tcsetattr(io::stdin(), OptionalActions::Flush, &self.original);
    }
}

fn send(sequence: &[u8]) {
    let mut out = io::stdout();
    let _ = out.write_all(sequence).and_then(|()| out.flush());
}
