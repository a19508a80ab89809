//! How wasmtime is configured.

use wasmtime::Config;

use crate::Lifetime;

pub(super) fn for_compiling() -> Config {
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

#[cfg(not(feature = "full"))]
pub(super) fn for_running(_: Lifetime) -> Config {
    for_compiling()
}

#[cfg(feature = "full")]
pub(super) fn for_running(lifetime: Lifetime) -> Config {
    let mut config = for_compiling();
    config.enable_compiler(false);
    if lifetime == Lifetime::Resident {
        config.allocation_strategy(pool());
    }
    config
}

#[cfg(feature = "full")]
fn pool() -> wasmtime::PoolingAllocationConfig {
    use wasmtime::{Enabled, PoolingAllocationConfig};

    use super::limiter::{MAX_INSTANCES, MAX_MEMORIES, MAX_TABLES};
    use super::machine::SLOTS;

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
