//! The generated bindings for `wit/`.

wasmtime::component::bindgen!({
    path: "../../wit",
    world: "plugin",
    imports: {
        "tenter:plugin/host.add-context": trappable,
        "tenter:plugin/state": async,
        "tenter:plugin/programs": async,
        "tenter:plugin/http": async,
    },
});

pub(crate) use tenter::plugin::{event, host, http, programs, shell, state, types};
