//! The `sandbox` table of settings files.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::Deserialize;

use crate::permissions::ShellAccess;

/// What one file says. An unknown key is an error, since it may be meant as a restriction.
#[derive(Debug, Default, PartialEq, Clone, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub(crate) struct SandboxKeys {
    enabled: Option<bool>,
    auto_allow_bash_if_sandboxed: Option<bool>,
    allow_unsandboxed_commands: Option<bool>,
    enable_weaker_nested_sandbox: Option<bool>,
    /// Commands are always refused then, whatever this says.
    fail_if_unavailable: Option<bool>,
    excluded_commands: Vec<String>,
    ignore_violations: BTreeMap<String, Vec<String>>,
    network: NetworkKeys,
}

#[derive(Debug, Default, PartialEq, Clone, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
struct NetworkKeys {
    allowed_domains: Vec<String>,
    allow_unix_sockets: Vec<PathBuf>,
    allow_all_unix_sockets: Option<bool>,
    allow_local_binding: Option<bool>,
}

impl SandboxKeys {
    /// Takes out whatever would loosen, and says whether there was any.
    pub fn tighten(&mut self) -> bool {
        let only = |value: Option<bool>, safe: bool| value.filter(|value| *value == safe);
        let tight = Self {
            enabled: only(self.enabled, true),
            auto_allow_bash_if_sandboxed: only(self.auto_allow_bash_if_sandboxed, false),
            allow_unsandboxed_commands: only(self.allow_unsandboxed_commands, false),
            enable_weaker_nested_sandbox: only(self.enable_weaker_nested_sandbox, false),
            fail_if_unavailable: self.fail_if_unavailable,
            network: NetworkKeys {
                allow_all_unix_sockets: only(self.network.allow_all_unix_sockets, false),
                allow_local_binding: only(self.network.allow_local_binding, false),
                ..NetworkKeys::default()
            },
            ..Self::default()
        };
        std::mem::replace(self, tight) != *self
    }

    /// Switching the sandbox on would let commands run unasked, which a stranger must not bring about.
    pub fn withhold_auto_allow(&mut self) {
        if self.enabled == Some(true) {
            self.auto_allow_bash_if_sandboxed = Some(false);
        }
    }
}

/// What all files add up to.
#[derive(Clone, Debug)]
pub(crate) struct Sandbox {
    pub enabled: bool,
    pub auto_allow: bool,
    allow_unsandboxed: bool,
    pub(super) weaker_nested: bool,
    excluded: Vec<String>,
    pub(super) ignored_violations: Vec<String>,
    pub domains: Vec<String>,
    pub(super) unix_sockets: Vec<PathBuf>,
    pub(super) all_unix_sockets: bool,
    pub(super) local_binding: bool,
}

/// Where a command runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Confinement {
    /// In the sandbox.
    Inside,
    /// Outside: there is none, or the command is excluded.
    Outside,
    /// Outside at its own wish, which only a person can grant.
    Escaping,
}

impl Default for Sandbox {
    fn default() -> Self {
        Self {
            enabled: false,
            auto_allow: true,
            allow_unsandboxed: true,
            weaker_nested: false,
            excluded: Vec::new(),
            ignored_violations: Vec::new(),
            domains: Vec::new(),
            unix_sockets: Vec::new(),
            all_unix_sockets: false,
            local_binding: false,
        }
    }
}

impl Sandbox {
    pub fn merge(&mut self, keys: SandboxKeys) {
        for (setting, value) in [
            (&mut self.enabled, keys.enabled),
            (&mut self.auto_allow, keys.auto_allow_bash_if_sandboxed),
            (&mut self.allow_unsandboxed, keys.allow_unsandboxed_commands),
            (&mut self.weaker_nested, keys.enable_weaker_nested_sandbox),
            (
                &mut self.all_unix_sockets,
                keys.network.allow_all_unix_sockets,
            ),
            (&mut self.local_binding, keys.network.allow_local_binding),
        ] {
            *setting = value.unwrap_or(*setting);
        }
        // `docker` stands for the program with any arguments.
        let with_arguments = |command: String| {
            if command.contains('*') {
                command
            } else {
                command + " *"
            }
        };
        self.excluded
            .extend(keys.excluded_commands.into_iter().map(with_arguments));
        self.ignored_violations
            .extend(keys.ignore_violations.into_values().flatten());
        self.domains.extend(
            keys.network
                .allowed_domains
                .iter()
                .map(|d| d.to_lowercase()),
        );
        self.unix_sockets.extend(keys.network.allow_unix_sockets);
    }

    pub fn confinement(&self, shell: &ShellAccess) -> Confinement {
        let excluded: Vec<&str> = self.excluded.iter().map(String::as_str).collect();
        if !self.enabled || shell.runs_only(&excluded) {
            Confinement::Outside
        } else if shell.wants_out_of_sandbox && self.allow_unsandboxed {
            Confinement::Escaping
        } else {
            Confinement::Inside
        }
    }
}
