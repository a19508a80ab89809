//! What WASI reaches: the granted folders and variables, clocks, randomness, and nothing else.

use wasmtime_wasi::{FsPerms, WasiCtx, WasiCtxView, WasiView};

use super::printed::Printed;
use super::{Charter, Guest};
use crate::subject::Subject;

impl WasiView for Guest {
    fn ctx(&mut self) -> WasiCtxView<'_> {
        let ctx = self
            .wasi
            .get_or_insert_with(|| context(&self.charter, &self.subject, &self.printed));
        WasiCtxView {
            ctx,
            table: &mut self.table,
        }
    }
}

fn context(Charter { manifest, terms }: &Charter, subject: &Subject, printed: &Printed) -> WasiCtx {
    let mut builder = WasiCtx::builder();
    builder
        .stdout(printed.clone())
        .stderr(printed.clone())
        .max_random_size(terms.limits.random_bytes() as u64);
    for name in manifest
        .wants
        .env
        .iter()
        .filter(|name| terms.grants.env.contains(name))
    {
        if let Ok(value) = std::env::var(name) {
            builder.env(name, value);
        }
    }
    let (project, home) = (&subject.options.project, &subject.options.folders.home);
    for (folder, writable) in terms.grants.folders_within(&manifest.wants, project, home) {
        let permissions = if writable {
            FsPerms::ReadWrite
        } else {
            FsPerms::ReadOnly
        };
        // A folder that does not exist is simply not there for the guest.
        let _ = builder.preopened_dir(&folder, folder.to_string_lossy(), permissions);
    }
    builder.build()
}
