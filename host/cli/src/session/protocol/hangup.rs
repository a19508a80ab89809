//! Notices that the program has died, without waiting for the next write to fail. The end of
//! standard input cannot tell: it only means that no more prompts will come.

use rustix::event::{PollFd, PollFlags, poll};

/// Calls `then`, on another thread, once nobody can read standard output any more.
pub fn on_stdout_closed(then: impl FnOnce() + Send + 'static) {
    std::thread::spawn(move || {
        // Linux reports these two unasked. macOS watches a descriptor only if asked for something.
        let closed = PollFlags::ERR | PollFlags::HUP;
        let mut stdout = [PollFd::from_borrowed_fd(
            rustix::stdio::stdout(),
            PollFlags::HUP,
        )];
        let polled = rustix::io::retry_on_intr(|| poll(&mut stdout, None));
        if polled.is_ok() && stdout[0].revents().intersects(closed) {
            then();
        }
    });
}
