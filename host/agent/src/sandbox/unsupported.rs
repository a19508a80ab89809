//! Where there is no sandbox, a command that needs one does not run.

use std::io;
use std::sync::Arc;

use tokio::process::Command;

use crate::permissions::Permissions;
use crate::tools::process::Group;

pub(crate) enum Jail {}

impl Jail {
    pub async fn spawn(
        _command: &Command,
        _permissions: &Arc<Permissions>,
    ) -> io::Result<(Group, Self)> {
        Err(super::unavailable("this is not Linux"))
    }

    pub fn report(&self, _errors: &str) -> String {
        match *self {}
    }
}
