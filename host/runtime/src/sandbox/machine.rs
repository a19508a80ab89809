//! The engine, and what all calls on it share.

use tokio::sync::{Semaphore, SemaphorePermit};
use wasmtime::{Config, Engine};

use super::engine;
use super::linker::LazyLinker;
use super::ticker::Ticker;
use crate::{Error, Lifetime};

/// How many calls run at once. More wait, outside their deadlines.
pub(super) const SLOTS: u32 = 64;

pub(crate) struct Machine {
    engine: Engine,
    pub(super) linker: LazyLinker,
    pub(crate) ticker: Ticker,
    slots: Semaphore,
}

impl Machine {
    /// A machine that runs compiled code.
    pub(crate) fn new(lifetime: Lifetime) -> Result<Machine, Error> {
        // The pool needs address space that small boards, emulators and `ulimit -v` refuse.
        Machine::with(&engine::for_running(lifetime))
            .or_else(|_| Machine::with(&engine::for_running(Lifetime::OneShot)))
    }

    /// A machine that can also compile.
    pub(crate) fn for_compiling() -> Result<Machine, Error> {
        Machine::with(&engine::for_compiling())
    }

    pub(crate) fn engine(&self) -> &Engine {
        &self.engine
    }

    /// Waits until there is room for one more instance.
    pub(super) async fn slot(&self) -> Option<SemaphorePermit<'_>> {
        self.slots.acquire().await.ok()
    }

    fn with(config: &Config) -> Result<Machine, Error> {
        let engine = Engine::new(config).map_err(Error::Engine)?;
        let (linker, ticker) = (LazyLinker::new(&engine), Ticker::new(&engine));
        Ok(Machine {
            engine,
            linker,
            ticker,
            slots: Semaphore::new(SLOTS as usize),
        })
    }
}
