//! The engine, and what all calls on it share.

use tokio::sync::{Semaphore, SemaphorePermit};
use wasmtime::{Config, Enabled, Engine, InstanceAllocationStrategy, PoolingAllocationConfig};

use super::limiter::{MAX_INSTANCES, MAX_MEMORIES, MAX_TABLES};
use super::linker::LazyLinker;
use super::ticker::Ticker;
use crate::{Error, Lifetime};

/// How many calls run at once. More wait, outside their deadlines.
const SLOTS: u32 = 64;

pub(crate) struct Machine {
    engine: Engine,
    pub(super) linker: LazyLinker,
    pub(super) ticker: Ticker,
    slots: Semaphore,
}

impl Machine {
    /// A machine that runs compiled code.
    pub(crate) fn new(lifetime: Lifetime) -> Result<Machine, Error> {
        let mut config = config();
        config.enable_compiler(false);
        if lifetime == Lifetime::Resident {
            let mut pooled = config.clone();
            pooled.allocation_strategy(InstanceAllocationStrategy::Pooling(pool()));
            // The pool needs address space that small boards, emulators and `ulimit -v` refuse.
            if let Ok(machine) = Machine::with(&pooled) {
                return Ok(machine);
            }
        }
        Machine::with(&config)
    }

    /// A machine that can also compile.
    pub(crate) fn for_compiling() -> Result<Machine, Error> {
        Machine::with(&config())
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

fn config() -> Config {
    let mut config = Config::new();
    config
        .epoch_interruption(true)
        .wasm_memory64(false)
        .concurrency_support(false);
    // Host functions run on this stack too, and the shell parser is recursive.
    config.async_stack_size(4 << 20);
    // Registering unwind tables is most of the cost of mapping a plugin. Windows insists on them.
    config
        .native_unwind_info(cfg!(windows))
        .generate_address_map(false);
    config
}

fn pool() -> PoolingAllocationConfig {
    let mut pool = PoolingAllocationConfig::new();
    pool.total_component_instances(SLOTS)
        .total_stacks(SLOTS)
        .total_core_instances(SLOTS * MAX_INSTANCES);
    pool.total_memories(SLOTS * MAX_MEMORIES)
        .max_memories_per_module(MAX_MEMORIES);
    pool.total_tables(SLOTS * MAX_TABLES)
        .max_tables_per_module(MAX_TABLES);
    // These only refuse components, and the limiter is the one place for that.
    pool.table_elements(1 << 20)
        .max_core_instance_size(64 << 20)
        .max_component_instance_size(64 << 20);
    pool.table_keep_resident(64 << 10);
    if PoolingAllocationConfig::is_pagemap_scan_available() {
        // Resetting just the pages that a call dirtied is cheaper than faulting them in again.
        pool.pagemap_scan(Enabled::Yes)
            .linear_memory_keep_resident(2 << 20);
    }
    pool
}
