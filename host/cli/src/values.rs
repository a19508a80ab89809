//! Reads the values of flags that several commands have.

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
