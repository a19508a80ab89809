//! One call: a fresh instance, and a deadline over all of it.

use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use serde_json::Value;
use wasmtime::component::{
    Component, ComponentExportIndex, ComponentNamedList, Instance, InstancePre, Lift, Lower,
};
use wasmtime::{Store, UpdateDeadline, WasmBacktrace};

use super::report::{Failure, Report, describe_stack, explain};
use super::{CONTRACT, Charter, Guest, Machine};
use crate::capabilities::Refusals;
use crate::subject::Subject;

/// A time limit, with the key that sets it.
#[derive(Clone, Copy)]
pub(super) struct Deadline(pub(super) &'static str, pub(super) Duration);

impl Deadline {
    fn passed(self) -> Failure {
        Failure::Limit(self.0, self.1.as_millis() as usize)
    }

    /// Ticks end a guest that computes, and a timer ends one that waits in a host call.
    async fn enforce<T>(
        self,
        machine: &Machine,
        run: impl Future<Output = wasmtime::Result<T>>,
    ) -> wasmtime::Result<T> {
        let no_thread = |error| Failure::Other(format!("the host cannot start a thread: {error}"));
        let _ticking = machine.ticker.start().map_err(no_thread)?;
        tokio::time::timeout(self.1, run)
            .await
            .map_err(|_| self.passed())?
    }
}

/// A component whose imports are resolved, ready to be instantiated for each call.
pub(crate) struct Linked {
    pre: InstancePre<Guest>,
    /// The function of each of the [`EXPORTS`], looked up when it is first called.
    exports: [OnceLock<Option<ComponentExportIndex>>; EXPORTS.len()],
}

/// Each interface that a plugin may export, and its one function.
const EXPORTS: [(&str, &str); 10] = [
    ("describe", "describe"),
    ("init", "init"),
    ("pre-tool-use", "handle"),
    ("post-tool-use", "handle"),
    ("stop", "handle"),
    ("subagent-stop", "handle"),
    ("prompt-submit", "handle"),
    ("session-start", "handle"),
    ("session-end", "handle"),
    ("tools", "call"),
];

impl Linked {
    pub(crate) fn new(machine: &Machine, component: &Component) -> wasmtime::Result<Linked> {
        Ok(Linked {
            pre: machine.linker.link(component)?,
            exports: Default::default(),
        })
    }

    /// Looks up a function of the contract. Any compatible version of the interface will do.
    pub(crate) fn export(
        component: &Component,
        interface: &str,
        function: &str,
    ) -> Option<ComponentExportIndex> {
        let instance = component.get_export_index(
            None,
            CONTRACT.replace('@', &format!("/{interface}@")).as_str(),
        )?;
        component.get_export_index(Some(&instance), function)
    }

    /// The function of `interface`, if the component exports it.
    pub(super) fn function(&self, interface: &str) -> Option<&ComponentExportIndex> {
        let index = EXPORTS.iter().position(|(name, _)| *name == interface)?;
        let find = || Linked::export(self.pre.component(), interface, EXPORTS[index].1);
        self.exports[index].get_or_init(find).as_ref()
    }

    /// Calls the function of `interface` in a fresh instance.
    pub(super) async fn call<P, R>(
        &self,
        machine: &Machine,
        guest: Guest,
        deadline: Deadline,
        interface: &str,
        params: P,
    ) -> Report<R>
    where
        P: ComponentNamedList + Lower + Send + Sync + 'static,
        R: Send + Sync + 'static,
        (R,): ComponentNamedList + Lift,
    {
        let Some(export) = self.function(interface) else {
            return Report::failed(Failure::Other(format!("it does not export `{interface}`")));
        };
        let _slot = machine.slot().await;
        let mut store = store(machine, guest, deadline);
        let run = async {
            let instance = self.instantiate(&mut store).await?;
            let function = instance.get_typed_func::<P, (R,)>(&mut store, export)?;
            function.call_async(&mut store, params).await
        };
        let outcome = deadline.enforce(machine, run).await;
        let guest = store.data_mut();
        let mut printed = guest.printed.text();
        let result = match outcome {
            Ok((answer,)) => Ok(answer),
            Err(error) => {
                printed.extend(error.downcast_ref::<WasmBacktrace>().map(describe_stack));
                Err(explain(error, &guest.charter.terms.limits))
            }
        };
        Report {
            result,
            printed,
            context: std::mem::take(&mut guest.context),
            refusal: guest.refusals.as_ref().and_then(Refusals::last),
        }
    }

    /// An instance with no event, as it is when a call would begin.
    pub(crate) async fn start(
        &self,
        machine: &Machine,
        charter: Arc<Charter>,
    ) -> Result<(Store<Guest>, Instance), Failure> {
        let limits = charter.terms.limits;
        let deadline = Deadline("tool-timeout-ms", limits.tool_time());
        let mut store = store(
            machine,
            Guest::new(charter, Arc::new(Subject::blank())),
            deadline,
        );
        let instance = deadline
            .enforce(machine, self.instantiate(&mut store))
            .await;
        Ok((store, instance.map_err(|error| explain(error, &limits))?))
    }

    async fn instantiate(&self, store: &mut Store<Guest>) -> wasmtime::Result<Instance> {
        let instance = self.pre.instantiate_async(&mut *store).await?;
        let charter = &store.data().charter;
        if charter.runs_init
            && let Some(export) = self.function("init")
        {
            let settings = Value::from(charter.terms.settings.clone()).to_string();
            let init = instance.get_typed_func::<_, (Result<(), String>,)>(&mut *store, export)?;
            // Boxed, so that the calls of other plugins do not carry its size.
            Box::pin(init.call_async(store, (settings,)))
                .await?
                .0
                .map_err(Failure::reported)?;
        }
        Ok(instance)
    }
}

fn store(machine: &Machine, guest: Guest, deadline: Deadline) -> Store<Guest> {
    let limits = guest.charter.terms.limits;
    let mut store = Store::new(machine.engine(), guest);
    store.limiter(|guest| &mut guest.limiter);
    store.set_hostcall_fuel(limits.transfer_bytes());
    store.set_max_component_handles(limits.handles());
    store.set_epoch_deadline(1);
    let end = Instant::now() + deadline.1;
    store.epoch_deadline_callback(move |_| {
        if Instant::now() < end {
            Ok(UpdateDeadline::YieldCustom(
                1,
                Box::pin(tokio::task::yield_now()),
            ))
        } else {
            Err(deadline.passed().into())
        }
    });
    store
}
