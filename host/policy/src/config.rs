//! One `tenter.toml`, as it is written.

use std::collections::BTreeMap;

use serde::de::{DeserializeOwned, Error as _};
use serde::{Deserialize, Deserializer, Serialize};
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
    #[serde(deserialize_with = "rule_levels")]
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
        parse_toml(bytes)
    }
}

/// Reads any of Tenter's TOML files.
pub fn parse_toml<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, ConfigError> {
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

/// Reads a `rules` table. Ids have dots, so one written without quotes arrives as nested tables.
fn rule_levels<'de, D: Deserializer<'de>>(table: D) -> Result<BTreeMap<String, Level>, D::Error> {
    let mut levels = BTreeMap::new();
    let mut pending = Vec::from_iter(Map::deserialize(table)?);
    while let Some((id, value)) = pending.pop() {
        if let Value::Object(inner) = value {
            let inner = inner.into_iter();
            pending.extend(inner.map(|(key, value)| (format!("{id}.{key}"), value)));
            continue;
        }
        let mend = || {
            D::Error::custom(format!(
                r#"set `{id}` to "off", "ask" or "deny", not {value}"#
            ))
        };
        let level = Level::deserialize(&value).map_err(|_| mend())?;
        if levels.insert(id.clone(), level).is_some() {
            return Err(D::Error::custom(format!("`{id}` is set twice")));
        }
    }
    Ok(levels)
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
    fn a_rules_id_needs_no_quotes() {
        let parse = |rules: &str| Config::parse(format!("[plugin.a.rules]\n{rules}").as_bytes());
        let rules = &parse("git.reset-hard = 'ask'").unwrap().plugin["a"].rules;
        assert_eq!(*rules, [("git.reset-hard".into(), Level::Ask)].into());
        for (rules, cause) in [
            ("a.b = 'ask'\n'a.b' = 'off'", "`a.b` is set twice"),
            (
                "a.b = false",
                r#"set `a.b` to "off", "ask" or "deny", not false"#,
            ),
        ] {
            assert_eq!(parse(rules).unwrap_err().message, cause);
        }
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
