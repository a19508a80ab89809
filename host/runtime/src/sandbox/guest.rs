//! All that the host holds for one instance.

use std::sync::Arc;

use tenter_policy::{Manifest, Terms};
use wasmtime::component::ResourceTable;
use wasmtime_wasi::WasiCtx;

use super::limiter::Limiter;
use super::printed::Printed;
use crate::capabilities::{Files, Http, Refusals, State};
use crate::subject::Subject;

/// What a plugin asked for, and what the operator decided.
#[derive(Debug, Default)]
pub(crate) struct Charter {
    pub(crate) manifest: Arc<Manifest>,
    pub(crate) terms: Terms,
    /// The SHA-256 of its build.
    pub(crate) digest: Arc<str>,
    /// `None` while it is being built.
    pub(crate) state: Option<State>,
    /// Whether each instance runs `init` first, for want of a snapshot.
    pub(crate) runs_init: bool,
}

pub(crate) struct Guest {
    pub(crate) charter: Arc<Charter>,
    pub(crate) subject: Arc<Subject>,
    pub(super) limiter: Limiter,
    pub(crate) table: ResourceTable,
    /// Made on first use: most calls to most guards never touch WASI.
    pub(super) wasi: Option<WasiCtx>,
    pub(super) printed: Printed,
    /// What it wants the model told.
    pub(super) context: Vec<String>,
    pub(super) refusals: Option<Refusals>,
    pub(crate) files: Option<Files>,
    pub(crate) http: Option<Http>,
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
            refusals: None,
            files: None,
            http: None,
        }
    }

    /// Whether it may remember something of this host that another instance would not find there:
    /// a handle, such as that of standard output, or that its variables were all unset.
    pub(crate) fn depends_on_host(&self) -> bool {
        !self.table.is_empty()
            || (self.wasi.is_some() && !self.charter.manifest.wants.env.is_empty())
    }

    pub(crate) fn refusals(&mut self) -> &Refusals {
        self.refusals
            .get_or_insert_with(|| Refusals::new(self.charter.clone()))
    }
}
