//! Compiles a component and checks everything about it that can be checked before it serves.

use std::sync::Arc;

use serde_json::{Map, Value};
use tenter_policy::{Manifest, Terms};
use wasmtime::component::Component;

use super::{BuildError, Builds, Job, snapshot};
use crate::sandbox::{CONTRACT, Charter, Linked, Machine};
use crate::tools::schema_faults;

const REBUILD: &str = "build it with `tenter build`, or for the wasm32-wasip2 target";

pub(super) fn perform(builds: &Builds, job: &Job) -> Result<Manifest, BuildError> {
    let machine = Machine::for_compiling()?;
    let base = Job {
        settings: None,
        ..job.clone()
    };
    let missing = || BuildError::Unavailable("it is gone from the cache".to_owned());
    let source = || builds.source(&job.digest).ok_or_else(missing);
    let (component, fresh_code) = match builds.map(machine.engine(), &base) {
        Some(component) => (component, None),
        None => {
            let component = compile(&machine, &source()?).map_err(BuildError::Refused)?;
            let code = component.serialize().map_err(crate::Error::Engine)?;
            (component, Some(code))
        }
    };
    let mut manifest = examine(&machine, &component).map_err(BuildError::Refused)?;
    if let Some(code) = fresh_code {
        builds.store_code(&base, &code)?;
    }
    if let Some(settings) = &job.settings {
        check_settings(&manifest, settings).map_err(BuildError::Refused)?;
        if manifest.init {
            let charter = Charter {
                manifest: Arc::new(manifest.clone()),
                terms: Terms {
                    settings: settings.clone(),
                    ..Terms::default()
                },
                runs_init: true,
                ..Charter::default()
            };
            let taken = block_on(snapshot::take(&machine, &source()?, charter))?;
            if let Some(snapshot) = taken
                .map_err(|failure| BuildError::Refused(format!("its `init` failed: {failure}")))?
            {
                builds.store_code(job, &snapshot.serialize().map_err(crate::Error::Engine)?)?;
                manifest.init = false;
            }
        }
    }
    Ok(manifest)
}

fn block_on<T>(work: impl Future<Output = T>) -> Result<T, BuildError> {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build();
    let runtime = runtime.map_err(|error| BuildError::Unavailable(error.to_string()))?;
    let result = runtime.block_on(work);
    runtime.shutdown_background();
    Ok(result)
}

fn compile(machine: &Machine, wasm: &[u8]) -> Result<Component, String> {
    match wasm {
        [] => Err("it is empty; copy it again".to_owned()),
        [0, b'a', b's', b'm', 1, 0, 0, 0, ..] => {
            Err(format!("it is a core module, not a component; {REBUILD}"))
        }
        [0, b'a', b's', b'm', ..] => {
            Component::from_binary(machine.engine(), wasm).map_err(|error| {
                let cause = error.root_cause().to_string();
                if cause.contains("end-of-file") || cause.starts_with("section range") {
                    "it is truncated; copy or build it again".to_owned()
                } else {
                    format!("it is not a valid component ({cause}); copy or build it again")
                }
            })
        }
        _ => Err(format!("it is not WebAssembly; {REBUILD}")),
    }
}

fn examine(machine: &Machine, component: &Component) -> Result<Manifest, String> {
    check_contract(machine, component)?;
    let linked = Linked::new(machine, component).map_err(|error| {
        format!("it needs an import that Tenter does not offer ({error:#}); use only WASI 0.2 and {CONTRACT}")
    })?;
    let manifest = block_on(linked.describe(machine)).map_err(|error| error.to_string())??;
    let tools = manifest
        .tools
        .iter()
        .map(|tool| (format!("the tool {}", tool.name), &tool.schema));
    for (owner, schema) in tools.chain(
        manifest
            .settings
            .iter()
            .map(|schema| ("its settings".to_owned(), schema)),
    ) {
        jsonschema::validator_for(schema).map_err(|error| {
            format!("the schema of {owner} is invalid ({error}); mend it and rebuild")
        })?;
    }
    Ok(manifest)
}

/// Tells a plugin for another version of the contract from a component that is no plugin.
fn check_contract(machine: &Machine, component: &Component) -> Result<(), String> {
    if Linked::export(component, "describe", "describe").is_some() {
        return Ok(());
    }
    let shape = component.component_type();
    let mut exports = shape.exports(machine.engine());
    Err(
        match exports.find_map(|(name, _)| name.strip_prefix("tenter:plugin/describe@")) {
            Some(version) => format!(
                "it was built for tenter:plugin@{version}, and this Tenter has {CONTRACT}; rebuild it for that version, or upgrade Tenter"
            ),
            None => format!(
                "it does not export the `describe` interface of {CONTRACT}, so it is no Tenter plugin; remove it"
            ),
        },
    )
}

fn check_settings(manifest: &Manifest, settings: &Map<String, Value>) -> Result<(), String> {
    let Some(schema) = &manifest.settings else {
        return if settings.is_empty() {
            Ok(())
        } else {
            Err("the plugin takes no settings".to_owned())
        };
    };
    let validator = jsonschema::validator_for(schema).map_err(|error| error.to_string())?;
    schema_faults(&validator, &Value::from(settings.clone())).map_or(Ok(()), Err)
}
