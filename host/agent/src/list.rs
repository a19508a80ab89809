//! Lists in front matter and in agent definitions, which people also write as one line.

use serde::{Deserialize, Deserializer};

#[derive(Deserialize)]
#[serde(untagged, expecting = "a list, or its items with commas between them")]
pub(crate) enum List {
    Items(Vec<String>),
    Line(String),
}

impl List {
    pub fn into_line(self) -> String {
        match self {
            Self::Items(items) => items.join(","),
            Self::Line(line) => line,
        }
    }

    /// For `deserialize_with`. Commas in brackets, as in `*.{ts,tsx}`, do not count.
    pub fn items<'de, D: Deserializer<'de>>(value: D) -> Result<Vec<String>, D::Error> {
        let line = Option::deserialize(value)?
            .map(Self::into_line)
            .unwrap_or_default();
        let mut depth = 0;
        let items = line.split(|c| {
            depth += i32::from("({".contains(c)) - i32::from(")}".contains(c));
            c == ',' && depth == 0
        });
        let items = items.map(str::trim).filter(|item| !item.is_empty());
        Ok(items.map(str::to_owned).collect())
    }
}
