//! One settings file. Keys that Tenter has no use for are ignored; a wrong type is an error.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Deserializer};
use serde_json::Value;

use crate::hooks::HookTable;
use crate::permissions::{Mode, Rule};
use crate::sandbox::SandboxKeys;

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct File {
    pub model: Option<String>,
    pub env: BTreeMap<String, Value>,
    pub permissions: PermissionKeys,
    pub hooks: HookTable,
    pub disable_all_hooks: Option<bool>,
    pub disabled_mcpjson_servers: Vec<String>,
    pub sandbox: SandboxKeys,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct PermissionKeys {
    #[serde(deserialize_with = "rules")]
    pub allow: Vec<Rule>,
    #[serde(deserialize_with = "rules")]
    pub ask: Vec<Rule>,
    #[serde(deserialize_with = "rules")]
    pub deny: Vec<Rule>,
    pub default_mode: Option<Mode>,
    pub additional_directories: Vec<PathBuf>,
    pub disable_bypass_permissions_mode: Option<String>,
}

fn rules<'de, D: Deserializer<'de>>(list: D) -> Result<Vec<Rule>, D::Error> {
    let parse = |text: &String| text.parse().map_err(serde::de::Error::custom);
    Vec::<String>::deserialize(list)?
        .iter()
        .map(parse)
        .collect()
}

impl File {
    /// Takes out whatever would loosen `mode` or anything else, and gives the keys' names.
    pub fn tighten(&mut self, mode: Mode) -> Vec<&'static str> {
        use std::mem::take;
        let permissions = &mut self.permissions;
        let widens = |wanted: &mut Mode| mode.narrowed_to(Some(*wanted)) != *wanted;
        let taken = [
            ("model", self.model.take().is_some()),
            ("env", !take(&mut self.env).is_empty()),
            ("hooks", !take(&mut self.hooks).is_empty()),
            (
                "disableAllHooks",
                self.disable_all_hooks.take() == Some(true),
            ),
            ("allow", !take(&mut permissions.allow).is_empty()),
            (
                "defaultMode",
                permissions.default_mode.take_if(widens).is_some(),
            ),
            (
                "additionalDirectories",
                !take(&mut permissions.additional_directories).is_empty(),
            ),
            ("sandbox", self.sandbox.tighten()),
        ];
        taken
            .into_iter()
            .filter_map(|(key, was_there)| was_there.then_some(key))
            .collect()
    }
}
