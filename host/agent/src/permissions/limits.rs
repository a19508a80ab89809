//! The rules as the Bash sandbox needs them: as sets of paths and domains.

use std::path::{Path, PathBuf};

use super::{Access, Behavior, PathPattern, Permissions, Request, Scope, wildcard};

impl Permissions {
    /// The project, and then the added directories.
    pub(crate) fn working_directories(&self) -> impl Iterator<Item = &Path> {
        std::iter::once(&self.project)
            .chain(&self.directories)
            .map(PathBuf::as_path)
    }

    pub(crate) fn protected_folders(&self) -> &[PathBuf] {
        &self.protected
    }

    /// The patterns of `Edit` rules if `edits`, and else those of `Read` rules.
    pub(crate) fn path_patterns(
        &self,
        behavior: Behavior,
        edits: bool,
    ) -> impl Iterator<Item = &PathPattern> {
        self.rules(behavior)
            .filter_map(move |rule| match (&rule.scope, edits) {
                (Scope::Edit(pattern), true) | (Scope::Read(pattern), false) => Some(pattern),
                _ => None,
            })
    }

    /// Whether a rule names the domain, and none stands against it. A bare `WebFetch` names none.
    pub(crate) fn allows_domain(&self, host: &str) -> bool {
        let request = Request::new("WebFetch", Access::Fetch(host.to_owned()), true);
        let named = |behavior| self.rules(behavior).any(|rule| rule.names_target(&request));
        (named(Behavior::Allow)
            || self
                .sandbox
                .domains
                .iter()
                .any(|domain| wildcard(domain, host)))
            && !(named(Behavior::Deny) || named(Behavior::Ask))
    }
}
