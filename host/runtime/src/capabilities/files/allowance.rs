//! Bounds what a call takes from the machine: room on the disk, and open descriptors.

use std::fs::File;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};
use std::sync::{Arc, Weak};

use bytes::Bytes;
use tenter_policy::Limits;
use wasmtime_wasi::p2::{DynOutputStream, OutputStream, Pollable, StreamError, StreamResult};

use super::View;
use crate::platform;
use crate::sandbox::Failure;

/// What every call can open, whatever the others hold.
const OWN_DESCRIPTORS: usize = 2;
/// What all calls in this process hold beyond that.
static BORROWED_DESCRIPTORS: AtomicUsize = AtomicUsize::new(0);

pub(super) struct Quota {
    limits: Limits,
    written: AtomicU64,
    created: AtomicUsize,
}

impl Quota {
    pub(super) fn new(limits: Limits) -> Quota {
        Quota {
            limits,
            written: AtomicU64::new(0),
            created: AtomicUsize::new(0),
        }
    }

    /// Counts bytes before they are written.
    pub(super) fn write(&self, bytes: u64) -> Result<(), Failure> {
        let most = (self.limits.write_mib() as u64) << 20;
        let add = |written: u64| written.checked_add(bytes).filter(|total| *total <= most);
        match self
            .written
            .fetch_update(Ordering::Relaxed, Ordering::Relaxed, add)
        {
            Ok(_) => Ok(()),
            Err(_) => Err(Failure::Limit("write-mib", self.limits.write_mib())),
        }
    }

    /// Counts a file or folder before it is made.
    pub(super) fn create(&self) -> Result<(), Failure> {
        if self.created.fetch_add(1, Ordering::Relaxed) < self.limits.new_files() {
            Ok(())
        } else {
            Err(Failure::Limit("new-files", self.limits.new_files()))
        }
    }
}

/// A file's output stream, counted against the quota.
pub(super) struct Metered(pub(super) DynOutputStream, pub(super) Arc<View>);

#[wasmtime_wasi::async_trait]
impl OutputStream for Metered {
    fn write(&mut self, bytes: Bytes) -> StreamResult<()> {
        self.1
            .quota
            .write(bytes.len() as u64)
            .map_err(|failure| StreamError::Trap(failure.into()))?;
        self.0.write(bytes)
    }

    fn flush(&mut self) -> StreamResult<()> {
        self.0.flush()
    }

    fn check_write(&mut self) -> StreamResult<usize> {
        self.0.check_write()
    }

    async fn cancel(&mut self) {
        self.0.cancel().await;
    }
}

#[wasmtime_wasi::async_trait]
impl Pollable for Metered {
    async fn ready(&mut self) {
        self.0.ready().await;
    }
}

/// A call's open files. All calls together may borrow a quarter of what the process can open.
#[derive(Default)]
pub(super) struct Descriptors {
    /// A stream keeps its file open after the guest has dropped the descriptor.
    open: Vec<Weak<File>>,
    borrowed: usize,
}

impl Descriptors {
    pub(super) fn admit(&mut self, file: &Arc<File>) -> Result<(), Failure> {
        self.open.retain(|file| file.strong_count() > 0);
        if self.open.len() >= OWN_DESCRIPTORS + self.borrowed {
            let most = platform::most_open_files() / 4;
            BORROWED_DESCRIPTORS
                .fetch_update(Ordering::Relaxed, Ordering::Relaxed, |borrowed| {
                    (borrowed < most).then_some(borrowed + 1)
                })
                .map_err(|_| {
                    Failure::Other(format!(
                        "plugins have {most} files open, which is their share of `ulimit -n`"
                    ))
                })?;
            self.borrowed += 1;
        }
        self.open.push(Arc::downgrade(file));
        Ok(())
    }
}

impl Drop for Descriptors {
    fn drop(&mut self) {
        BORROWED_DESCRIPTORS.fetch_sub(self.borrowed, Ordering::Relaxed);
    }
}
