//! A build's native code, mapped when the first event matches.

use std::sync::Arc;

use tokio::sync::OnceCell;

use crate::builds::{Builds, Job, Origin};
use crate::sandbox::{Failure, Linked, Machine};

pub(crate) struct Code {
    job: Job,
    origin: Origin,
    builds: Arc<Builds>,
    linked: OnceCell<Linked>,
}

impl Code {
    pub(crate) fn new(job: Job, origin: Origin, builds: Arc<Builds>) -> Code {
        Code {
            job,
            origin,
            builds,
            linked: OnceCell::new(),
        }
    }

    pub(crate) async fn linked(&self, machine: &Machine) -> Result<&Linked, Failure> {
        let link = || async {
            let component = match self.builds.map(machine.engine(), &self.job) {
                Some(component) => component,
                None => {
                    let (builds, job, origin) =
                        (self.builds.clone(), self.job.clone(), self.origin.clone());
                    let engine = machine.engine().clone();
                    tokio::task::spawn_blocking(move || builds.rebuild(&engine, &job, &origin))
                        .await??
                }
            };
            Linked::new(machine, &component)
        };
        self.linked
            .get_or_try_init(link)
            .await
            .map_err(|error| Failure::Other(format!("{error:#}")))
    }
}
