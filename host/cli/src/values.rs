//! Reads values that people type for several commands.

use std::convert::Infallible;

use jiff::tz::TimeZone;
use jiff::{Span, SpanRelativeTo, Timestamp, civil};
use serde::de::DeserializeOwned;

/// Reads a value by the name that it has in JSON. The error lists the names.
pub fn by_name<T: DeserializeOwned>(name: &str) -> serde_json::Result<T> {
    serde_json::from_value(name.into())
}

/// Reads a time, or a span before now.
pub fn parse_time(text: &str) -> Result<Timestamp, &'static str> {
    let ago = || {
        let span = text.parse::<Span>()?.abs();
        Timestamp::now().checked_sub(span.to_duration(SpanRelativeTo::days_are_24_hours())?)
    };
    text.parse()
        .or_else(|_| TimeZone::UTC.to_timestamp(text.parse::<civil::DateTime>()?))
        .or_else(|_| ago())
        .map_err(|_| "write it like 30m, 12h, 7d, 2026-05-01 or 2026-05-01T09:00:00+02:00")
}

/// Reads a SHA-256 in either case, with or without the `sha256:` that some tools print.
pub fn parse_digest(text: &str) -> Result<String, Infallible> {
    Ok(text.trim().trim_start_matches("sha256:").to_lowercase())
}

/// Whether `text` names a rule: by its id, or as `plugin/id`, which the log and a replay show.
pub fn names_rule(text: &str, plugin: &str, id: &str) -> bool {
    text == id || text.split_once('/') == Some((plugin, id))
}

/// The name that `word` is most likely a slip for.
pub fn nearest<'a>(word: &str, names: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let scored = names.into_iter().map(|it| (strsim::jaro(word, it), it));
    let close = scored.filter(|(likeness, _)| *likeness > 0.8);
    Some(close.max_by(|a, b| a.0.total_cmp(&b.0))?.1)
}
