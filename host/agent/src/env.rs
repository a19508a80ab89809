//! The variables that configure a session.

use std::collections::BTreeMap;
use std::str::FromStr;

use crate::StartError;

/// The process's variables, under those that settings and options lay over them.
#[derive(Debug, Default, Clone)]
pub(crate) struct Env {
    overlay: BTreeMap<String, String>,
}

impl Env {
    pub fn new(overlay: impl IntoIterator<Item = (String, String)>) -> Self {
        Self {
            overlay: overlay.into_iter().collect(),
        }
    }

    /// What commands get besides the process's own variables.
    pub fn overlay(&self) -> Vec<(String, String)> {
        self.overlay.clone().into_iter().collect()
    }

    /// An empty variable counts as unset, and a pasted line ending is no part of a value.
    pub fn get(&self, name: &str) -> Option<String> {
        let value = self
            .overlay
            .get(name)
            .cloned()
            .or_else(|| std::env::var(name).ok())?;
        Some(value.trim().to_owned()).filter(|value| !value.is_empty())
    }

    pub fn is_on(&self, name: &str) -> bool {
        self.get(name).is_some_and(|value| {
            !["0", "false", "no", "off"].contains(&value.to_ascii_lowercase().as_str())
        })
    }

    pub fn number<T: FromStr>(&self, name: &str) -> Result<Option<T>, StartError> {
        let parse = |value: String| {
            value.parse().map_err(|_| StartError::Variable {
                name: name.to_owned(),
                problem: format!("is {value:?}; set it to a whole number, or unset it"),
            })
        };
        self.get(name).map(parse).transpose()
    }
}
