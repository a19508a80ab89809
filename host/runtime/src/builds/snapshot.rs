//! Runs a plugin's `init` once, and makes a component that starts where it left off.

use std::sync::Arc;

use wasmtime::Store;
use wasmtime::component::{Component, Instance, Lift, WasmList};
use wasmtime_wizer::{ComponentInstanceState, Wizer};

use crate::sandbox::{Charter, Failure, Guest, Linked, Machine};

/// The component after `init`, or `None` if a snapshot would not behave as the instance does, so
/// that each call must run `init` itself. An error is `init`'s own.
pub(super) async fn take(
    machine: &Machine,
    wasm: &[u8],
    charter: Charter,
) -> Result<Option<Component>, Failure> {
    let mut wizer = Wizer::new();
    wizer.keep_init_func(true);
    let compile = |wasm: &[u8]| Component::from_binary(machine.engine(), wasm);
    // Wizer cannot capture all that a component can change, such as its tables.
    let Ok((layout, instrumented)) = wizer.instrument_component(wasm) else {
        return Ok(None);
    };
    let Ok(linked) = compile(&instrumented).and_then(|component| Linked::new(machine, &component))
    else {
        return Ok(None);
    };
    let (mut store, instance) = match linked.start(machine, Arc::new(charter)).await {
        // Limits here are the defaults; a call has the operator's.
        Err(Failure::Limit(..)) => return Ok(None),
        started => started?,
    };
    if store.data().depends_on_host() {
        return Ok(None);
    }
    store.set_hostcall_fuel(usize::MAX);
    let mut reader = Reader {
        store,
        instance,
        failed: false,
    };
    let snapshot = wizer.snapshot_component(&layout, &mut reader).await;
    Ok(snapshot
        .and_then(|wasm| compile(&wasm))
        .ok()
        .filter(|_| !reader.failed))
}

/// Calls the accessors that Wizer has added for each memory and global.
struct Reader {
    store: Store<Guest>,
    instance: Instance,
    failed: bool,
}

impl Reader {
    async fn read<T: Lift + Send + Sync + 'static>(
        &mut self,
        interface: &str,
        function: &str,
    ) -> Option<T> {
        let Reader {
            store, instance, ..
        } = self;
        let call = async {
            let interface = instance.get_export_index(&mut *store, None, interface)?;
            let function = instance.get_export_index(&mut *store, Some(&interface), function)?;
            let function = instance
                .get_typed_func::<(), (T,)>(&mut *store, function)
                .ok()?;
            Some(function.call_async(store, ()).await.ok()?.0)
        };
        let value = call.await;
        self.failed |= value.is_none();
        value
    }
}

impl ComponentInstanceState for Reader {
    async fn call_func_ret_list_u8(
        &mut self,
        interface: &str,
        function: &str,
        contents: impl FnOnce(&[u8]) + Send,
    ) {
        let memory = self.read::<WasmList<u8>>(interface, function).await;
        contents(memory.map_or(&[], |memory| memory.as_le_slice(&self.store)));
    }

    async fn call_func_ret_s32(&mut self, interface: &str, function: &str) -> i32 {
        self.read(interface, function).await.unwrap_or_default()
    }

    async fn call_func_ret_s64(&mut self, interface: &str, function: &str) -> i64 {
        self.read(interface, function).await.unwrap_or_default()
    }

    async fn call_func_ret_f32(&mut self, interface: &str, function: &str) -> u32 {
        self.read(interface, function).await.map_or(0, f32::to_bits)
    }

    async fn call_func_ret_f64(&mut self, interface: &str, function: &str) -> u64 {
        self.read(interface, function).await.map_or(0, f64::to_bits)
    }
}
