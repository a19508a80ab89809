//! Reads a payload's top-level fields, keeping those that came before any flaw: even a refusal
//! must be in the right dialect, and must know a Stop from a tool call.

use std::fmt;

use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::{Map, Value};

/// The largest payload that is judged.
pub const MAX_PAYLOAD_BYTES: usize = 64 << 20;

/// Enough of an oversized payload to hold the fields that name its agent and event.
const HEAD_BYTES: usize = 1 << 20;

/// Why a payload cannot be judged.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Flaw {
    /// There is nothing in it.
    #[error("the hook's input is empty; it must be one event, as JSON")]
    Empty,
    /// It is cut short, nested too deeply, or no JSON object.
    #[error("the hook's input is not one whole JSON object ({0})")]
    Torn(String),
    /// It is larger than [`MAX_PAYLOAD_BYTES`].
    #[error("the hook's input is larger than the limit of {} MiB; work in smaller pieces", MAX_PAYLOAD_BYTES >> 20)]
    Oversized,
    /// A field that the event needs is absent, or has the wrong type.
    #[error("the hook's input has no valid `{0}`")]
    Missing(&'static str),
}

/// The fields that could be read, and what stopped the reading.
pub(crate) fn read(bytes: &[u8]) -> (Map<String, Value>, Option<Flaw>) {
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let mut fields = Map::new();
    let flaw = if bytes.len() > MAX_PAYLOAD_BYTES {
        let _ = collect(&bytes[..HEAD_BYTES], &mut fields);
        Some(Flaw::Oversized)
    } else if bytes.trim_ascii().is_empty() {
        Some(Flaw::Empty)
    } else {
        collect(bytes, &mut fields)
            .or_else(|_| collect(well_formed(bytes).as_bytes(), &mut fields))
            .err()
            .map(|error| Flaw::Torn(error.to_string()))
    };
    (fields, flaw)
}

fn collect(bytes: &[u8], fields: &mut Map<String, Value>) -> serde_json::Result<()> {
    let mut deserializer = serde_json::Deserializer::from_slice(bytes);
    deserializer.deserialize_map(Collector(fields))?;
    deserializer.end()
}

struct Collector<'a>(&'a mut Map<String, Value>);

impl<'de> Visitor<'de> for Collector<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        while let Some((key, value)) = entries.next_entry()? {
            self.0.insert(key, value);
        }
        Ok(())
    }
}

/// The JSON with U+FFFD for whatever is no character. An agent written in JavaScript sends half of
/// a surrogate pair whenever it cuts an output in the middle of an emoji.
pub fn well_formed(json: &[u8]) -> String {
    let unit = |text: &str| u16::from_str_radix(text.strip_prefix("\\u")?.get(..4)?, 16).ok();
    let json = String::from_utf8_lossy(json);
    let mut mended = String::with_capacity(json.len());
    let mut rest = &*json;
    while let Some(start) = rest.find('\\') {
        let (plain, escape) = rest.split_at(start);
        let (length, stand_in) = match unit(escape) {
            Some(0xd800..0xdc00) if matches!(unit(&escape[6..]), Some(0xdc00..0xe000)) => {
                (12, None)
            }
            Some(0xd800..0xe000) => (6, Some("\u{fffd}")),
            _ if escape.starts_with("\\\\") => (2, None),
            _ => (1, None),
        };
        mended.extend([plain, stand_in.unwrap_or(&escape[..length])]);
        rest = &escape[length..];
    }
    mended + rest
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn half_a_surrogate_pair_is_no_flaw() {
        let (fields, flaw) = read(br#"{"a": "\ud83d\ude00 \\ud83d \ude00\ud83d"}"#);
        assert_eq!(flaw, None);
        assert_eq!(fields["a"], "😀 \\ud83d \u{fffd}\u{fffd}");
    }

    #[test]
    fn a_payload_cut_anywhere_is_flawed_and_yields_only_its_own_top_level_fields() {
        let whole = r#"{"a":"é\ud83d\ude00","b":{"hook_event_name":"Stop"},"c":[1]}"#.as_bytes();
        let (all, _) = read(whole);
        for cut in 0..whole.len() {
            let (fields, flaw) = read(&whole[..cut]);
            assert!(flaw.is_some(), "cut at {cut}");
            assert!(fields.iter().all(|(key, value)| all[key] == *value));
        }
    }
}
