//! One `tenter.toml`, as it is written.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::{Grants, Limits};

/// The content of one `tenter.toml`.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    /// One table for each plugin, by name.
    pub plugin: BTreeMap<String, PluginTable>,
}

/// One `[plugin.NAME]` table. What it leaves out, an earlier layer decides.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct PluginTable {
    /// Whether the plugin runs.
    pub enabled: Option<bool>,
    /// Whether its verdicts are acted on.
    pub mode: Option<Mode>,
    /// What it may use, in place of what earlier layers granted.
    #[serde(deserialize_with = "Grants::deserialize_checked")]
    pub grants: Option<Grants>,
    /// What a call may use up.
    pub limits: Limits,
    /// Rules that are switched off, or changed between ask and deny, by id.
    pub rules: BTreeMap<String, Level>,
    /// The plugin's own settings.
    pub settings: Map<String, Value>,
}

/// Whether a plugin's verdicts are acted on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Mode {
    /// They are only logged.
    Observe,
    /// They decide.
    #[default]
    Enforce,
}

/// What a rule does when it applies, from loosest to strictest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Level {
    /// Nothing.
    Off,
    /// It asks a person.
    Ask,
    /// It denies.
    Deny,
}

/// Why a configuration could not be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {message}")]
pub struct ConfigError {
    /// The line at fault, from 1.
    pub line: usize,
    /// What is wrong, and what was expected.
    pub message: String,
}

impl Config {
    /// Reads a configuration. An unknown key is an error, since it may be a mistyped restriction.
    pub fn parse(bytes: &[u8]) -> Result<Config, ConfigError> {
        let fault = |offset: usize, message: &str| ConfigError {
            line: 1 + bytes
                .iter()
                .take(offset)
                .filter(|byte| **byte == b'\n')
                .count(),
            message: message.to_owned(),
        };
        let text = str::from_utf8(bytes)
            .map_err(|error| fault(error.valid_up_to(), "not UTF-8; save it as UTF-8"))?;
        toml::from_str(text)
            .map_err(|error| fault(error.span().map_or(0, |span| span.start), error.message()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bom_and_crlf_change_nothing() {
        let clean = Config::parse(b"[plugin.a]\nenabled = false\n");
        assert_eq!(
            Config::parse(b"\xef\xbb\xbf[plugin.a]\r\nenabled = false\r\n"),
            clean
        );
        assert_eq!(clean.unwrap().plugin["a"].enabled, Some(false));
    }

    #[test]
    fn a_mistyped_key_is_named_with_its_line_and_the_choices() {
        let error = Config::parse(b"[plugin.a]\n\nenabld = false\n").unwrap_err();
        assert_eq!(error.line, 3);
        assert!(
            error.message.contains("`enabld`") && error.message.contains("`enabled`"),
            "{error}"
        );
    }
}
