//! All that the host holds for one instance.

use std::sync::Arc;

use tenter_policy::{Manifest, Terms};
use wasmtime::component::ResourceTable;
use wasmtime_wasi::WasiCtx;

use super::limiter::Limiter;
use super::printed::Printed;
use crate::subject::Subject;

/// What a plugin asked for, and what the operator decided.
#[derive(Debug, Default)]
pub(crate) struct Charter {
    pub(crate) manifest: Arc<Manifest>,
    pub(crate) terms: Terms,
}

pub(crate) struct Guest {
    pub(super) charter: Arc<Charter>,
    pub(super) subject: Arc<Subject>,
    pub(super) limiter: Limiter,
    pub(super) table: ResourceTable,
    /// Made on first use: most calls to most guards never touch WASI.
    pub(super) wasi: Option<WasiCtx>,
    pub(super) printed: Printed,
    /// What it wants the model told.
    pub(super) context: Vec<String>,
}

impl Guest {
    pub(crate) fn new(charter: Arc<Charter>, subject: Arc<Subject>) -> Guest {
        let limits = charter.terms.limits;
        let mut table = ResourceTable::new();
        table.set_max_capacity(limits.handles());
        let printed = Printed::new(limits.output_bytes());
        Guest {
            charter,
            subject,
            limiter: Limiter::new(limits),
            table,
            wasi: None,
            printed,
            context: Vec::new(),
        }
    }
}
