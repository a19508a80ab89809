//! The parts of WASI that need no gate: printing, clocks, randomness and the granted variables.
//! Sockets stay off. Files and HTTP are in `capabilities`.

use std::time::{Duration, SystemTime};

use rand::SeedableRng;
use rand::rngs::StdRng;
use wasmtime_wasi::{HostWallClock, WasiCtx, WasiCtxView, WasiView};

use super::printed::Printed;
use super::{Charter, Guest};
use crate::{Options, capabilities};

impl WasiView for Guest {
    fn ctx(&mut self) -> WasiCtxView<'_> {
        let ctx = self
            .wasi
            .get_or_insert_with(|| context(&self.charter, &self.subject.options, &self.printed));
        WasiCtxView {
            ctx,
            table: &mut self.table,
        }
    }
}

fn context(charter: &Charter, options: &Options, printed: &Printed) -> WasiCtx {
    let mut builder = WasiCtx::builder();
    builder
        .stdout(printed.clone())
        .stderr(printed.clone())
        .max_random_size(charter.terms.limits.random_bytes() as u64);
    for (name, value) in capabilities::variables(charter, options) {
        builder.env(name, value);
    }
    if let Some(stand_ins) = &options.stand_ins {
        let seed = stand_ins.seed();
        builder
            .secure_random(StdRng::seed_from_u64(seed))
            .insecure_random(StdRng::seed_from_u64(!seed));
        // The monotonic clock stays real, or a guest's sleep would never end.
        builder
            .insecure_random_seed(seed.into())
            .wall_clock(StoppedClock(stand_ins.now()));
    }
    builder.build()
}

struct StoppedClock(SystemTime);

impl HostWallClock for StoppedClock {
    fn resolution(&self) -> Duration {
        Duration::from_nanos(1)
    }

    fn now(&self) -> Duration {
        self.0
            .duration_since(SystemTime::UNIX_EPOCH)
            .unwrap_or_default()
    }
}
