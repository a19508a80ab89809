//! Interrupts running guests at intervals, so that their deadlines can be checked.

use std::io;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock, Weak};
use std::thread::{self, Thread};
use std::time::Duration;

use wasmtime::Engine;

/// How often running guests are interrupted.
pub const TICK: Duration = Duration::from_millis(10);

/// A thread that advances the engine's epoch while any call runs, and sleeps while none does.
pub(crate) struct Ticker {
    shared: Arc<Shared>,
    thread: OnceLock<io::Result<Thread>>,
}

struct Shared {
    engine: Engine,
    running_calls: AtomicUsize,
}

/// Keeps the ticks coming until it is dropped.
pub(super) struct Ticking<'a>(&'a Shared);

impl Ticker {
    pub(super) fn new(engine: &Engine) -> Ticker {
        let shared = Arc::new(Shared {
            engine: engine.clone(),
            running_calls: AtomicUsize::new(0),
        });
        Ticker {
            shared,
            thread: OnceLock::new(),
        }
    }

    /// Lets `thread` stand in for the ticker's own. It must call the result every [`TICK`].
    pub(crate) fn delegate_to(&self, thread: Thread) -> impl Fn() + Send + Sync + use<> {
        // If the ticker's own thread already runs, there are just more ticks.
        let _ = self.thread.set(Ok(thread));
        let engine = self.shared.engine.clone();
        move || engine.increment_epoch()
    }

    pub(super) fn start(&self) -> Result<Ticking<'_>, &io::Error> {
        let thread = self.thread.get_or_init(|| {
            let shared = Arc::downgrade(&self.shared);
            let builder = thread::Builder::new()
                .name("tenter-ticker".to_owned())
                .stack_size(64 << 10);
            builder
                .spawn(move || tick(&shared))
                .map(|handle| handle.thread().clone())
        });
        let thread = thread.as_ref()?;
        self.shared.running_calls.fetch_add(1, Ordering::SeqCst);
        thread.unpark();
        Ok(Ticking(&self.shared))
    }
}

fn tick(shared: &Weak<Shared>) {
    loop {
        thread::sleep(TICK);
        let Some(shared) = shared.upgrade() else {
            return;
        };
        shared.engine.increment_epoch();
        let idle = shared.running_calls.load(Ordering::SeqCst) == 0;
        drop(shared);
        if idle {
            thread::park();
        }
    }
}

impl Drop for Ticking<'_> {
    fn drop(&mut self) {
        self.0.running_calls.fetch_sub(1, Ordering::SeqCst);
    }
}

impl Drop for Ticker {
    fn drop(&mut self) {
        // Counted as a call, so that the thread does not park again before it sees that all is over.
        self.shared.running_calls.fetch_add(1, Ordering::SeqCst);
        if let Some(Ok(thread)) = self.thread.get() {
            thread.unpark();
        }
    }
}
