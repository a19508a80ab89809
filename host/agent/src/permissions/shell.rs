//! Shell commands, as the rules see them.

use super::decide::Applies;
use super::{Permissions, Place, Scope};

/// What a shell command would run, read and write.
#[derive(Clone, Debug)]
pub struct ShellAccess {
    pub(super) text: String,
}

impl ShellAccess {
    pub(super) fn is_read_only(&self) -> bool {
        false
    }

    pub(super) fn writes(&self) -> impl Iterator<Item = &Place> {
        std::iter::empty()
    }

    pub(super) fn is_allowed(&self, _permissions: &Permissions) -> bool {
        false
    }

    pub(super) fn is_restricted_by(&self, _scope: &Scope) -> Applies {
        Applies::Perhaps
    }
}
