//! Bounds an instance's memories and tables in total, where wasmtime's own limits are for each.

use tenter_policy::Limits;
use wasmtime::ResourceLimiter;

use super::Failure;

// A component is several core instances: 14 for Python. QuickJS has two memories.
pub(super) const MAX_INSTANCES: u32 = 256;
pub(super) const MAX_MEMORIES: u32 = 4;
pub(super) const MAX_TABLES: u32 = 8;

pub(super) struct Limiter {
    limits: Limits,
    memory_bytes: usize,
    table_elements: usize,
}

impl Limiter {
    pub(super) fn new(limits: Limits) -> Limiter {
        Limiter {
            limits,
            memory_bytes: 0,
            table_elements: 0,
        }
    }
}

impl ResourceLimiter for Limiter {
    fn memory_growing(
        &mut self,
        current: usize,
        desired: usize,
        _: Option<usize>,
    ) -> wasmtime::Result<bool> {
        self.memory_bytes = self.memory_bytes.saturating_add(desired - current);
        if self.memory_bytes > self.limits.memory_bytes() {
            return Err(Failure::Limit("memory-mib", self.limits.memory_mib()).into());
        }
        Ok(true)
    }

    fn table_growing(
        &mut self,
        current: usize,
        desired: usize,
        _: Option<usize>,
    ) -> wasmtime::Result<bool> {
        self.table_elements = self.table_elements.saturating_add(desired - current);
        if self.table_elements > self.limits.table_elements() {
            return Err(Failure::Limit("table-elements", self.limits.table_elements()).into());
        }
        Ok(true)
    }

    fn instances(&self) -> usize {
        MAX_INSTANCES as usize
    }

    fn tables(&self) -> usize {
        MAX_TABLES as usize
    }

    fn memories(&self) -> usize {
        MAX_MEMORIES as usize
    }
}
