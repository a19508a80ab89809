//! Markdown files that start with YAML between two `---` lines.

use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

/// Keys whose values people write as prose, colons and brackets and all, which is no valid YAML.
const PROSE_KEYS: [&str; 3] = ["description: ", "argument-hint: ", "when_to_use: "];

/// The front matter, which is empty if there is none, and the body.
pub(super) fn split(text: &str) -> Result<(Map<String, Value>, &str), String> {
    let Some(rest) = text
        .strip_prefix("---")
        .filter(|rest| rest.starts_with('\n'))
    else {
        return Ok((Map::new(), text.trim()));
    };
    let (yaml, body) = rest
        .split_once("\n---")
        .ok_or("its front matter has no closing `---`")?;
    let mut lines = yaml.lines().peekable();
    let mut quoted = String::new();
    while let Some(line) = lines.next() {
        let goes_on = lines
            .peek()
            .is_some_and(|next| next.starts_with([' ', '\t']));
        let prose = PROSE_KEYS
            .iter()
            .find_map(|key| Some((key, line.strip_prefix(key)?.trim())));
        quoted += &match prose
            .filter(|(_, value)| !goes_on && !value.starts_with(['"', '\'', '|', '>']))
        {
            Some((key, value)) => format!("{key}{}\n", Value::from(value)),
            None => format!("{line}\n"),
        };
    }
    let keys: Option<Map<String, Value>> = serde_saphyr::from_str(&quoted)
        .map_err(|error| format!("its front matter is invalid: {error}"))?;
    Ok((keys.unwrap_or_default(), body.trim()))
}

pub(super) fn typed<T: DeserializeOwned>(mut keys: Map<String, Value>) -> Result<T, String> {
    keys.retain(|_, value| !value.is_null());
    serde_json::from_value(keys.into())
        .map_err(|error| format!("its front matter is invalid: {error}"))
}
