//! The files that a patch, as Codex writes one, makes or takes away.

use crate::Call;

/// The paths are as the patch spells them. Files that it only edits are in neither list.
#[derive(Debug, Default)]
pub struct Patch {
    /// The files that it writes whole, whether or not they are there.
    pub added: Vec<String>,
    /// The files that it deletes or moves away.
    pub removed: Vec<String>,
}

impl Call {
    /// What it does to whole files, if it is `apply_patch`. Empty for any other call.
    pub fn patch(&self) -> Patch {
        let mut patch = Patch::default();
        if self.name != "apply_patch" {
            return patch;
        }
        let mut keys = ["command", "input", "patch"].into_iter();
        let text = keys.find_map(|key| self.argument(key)).unwrap_or_default();
        let mut updated = "";
        for line in text.lines().filter(|line| !line.starts_with('+')) {
            let header = line.trim().strip_prefix("*** ");
            match header.and_then(|header| header.split_once(':')) {
                Some(("Add File", path)) => patch.added.push(path.trim().to_owned()),
                Some(("Delete File", path)) => patch.removed.push(path.trim().to_owned()),
                Some(("Update File", path)) => updated = path.trim(),
                Some(("Move to", _)) => patch.removed.push(updated.to_owned()),
                _ => {}
            }
        }
        patch
    }
}
