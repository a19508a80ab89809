//! The console while no line is being edited, on Windows.

use std::io;
use std::os::windows::io::{AsRawHandle, RawHandle};

const ENABLE_PROCESSED_INPUT: u32 = 1;

unsafe extern "system" {
    fn GetConsoleMode(console: RawHandle, mode: &mut u32) -> i32;
    safe fn SetConsoleMode(console: RawHandle, mode: u32) -> i32;
}

unsafe extern "C" {
    safe fn _kbhit() -> i32;
    safe fn _getwch() -> u16;
}

/// While this lives, Ctrl-C is a key. As a signal, it would also reach MCP servers and whatever
/// else the session has started.
pub struct Terminal {
    original: u32,
}

impl Terminal {
    pub fn take() -> io::Result<Self> {
        let (console, mut original) = (io::stdin().as_raw_handle(), 0);
        // SAFETY: it writes one `u32`, and fails if the handle is no console's.
        if unsafe { GetConsoleMode(console, &mut original) } == 0
            || SetConsoleMode(console, original & !ENABLE_PROCESSED_INPUT) == 0
        {
            return Err(io::Error::last_os_error());
        }
        Ok(Self { original })
    }

    /// The console does not mark pastes.
    pub fn mark_pastes(&self) {}

    /// Takes all that has been typed, without waiting.
    pub fn take_keys(&self) -> io::Result<Vec<u8>> {
        let units = Vec::from_iter(std::iter::from_fn(|| (_kbhit() != 0).then(|| _getwch())));
        Ok(String::from_utf16_lossy(&units).into_bytes())
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        SetConsoleMode(io::stdin().as_raw_handle(), self.original);
    }
}
