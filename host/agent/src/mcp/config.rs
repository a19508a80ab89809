//! Which MCP servers there are, and how to reach each.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;
use serde::Deserialize;
use serde_json::{Map, Value};
use tenter_dialects::wiring;

use crate::StartError;
use crate::settings::{Places, Source, places};
use crate::tools::process;

/// Servers' entries by name, as `.mcp.json` has them.
pub type Entries = Map<String, Value>;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct File {
    mcp_servers: Entries,
}

/// The servers of `.mcp.json` and of `flags`, the values of `--mcp-config`, which prevail.
pub(crate) fn configured(
    places: &Places,
    flags: &[String],
    only_flags: bool,
    disabled: &[String],
    notices: &mut Vec<String>,
) -> Result<Entries, StartError> {
    let parse = |path: &Path, bytes: &[u8]| -> Result<Entries, StartError> {
        let mut servers = places::parse::<File>(path, bytes)?.mcp_servers;
        servers.retain(|_, entry| !wiring::is_own_entry(entry));
        Ok(servers)
    };
    let mut servers = Entries::new();
    let path = places.project.join(".mcp.json");
    if !only_flags
        && places.uses(Source::Project)
        && let Some(bytes) = places::read(&path)?
    {
        servers = parse(&path, &bytes)?;
        servers.retain(|name, _| !disabled.contains(name));
        if !servers.is_empty() && !places.trust.covers(&path, &bytes) {
            servers.clear();
            notices.push(format!(
                "{} is not trusted, so its servers are not started. Run `tenter trust` to review it.",
                path.display()
            ));
        }
    }
    for flag in flags {
        let (path, bytes) = places::json_or_file("--mcp-config", flag, &places.cwd)?;
        servers.extend(parse(&path, &bytes)?);
    }
    Ok(servers)
}

pub(super) enum Address {
    Stdio {
        command: String,
        args: Vec<String>,
        env: BTreeMap<String, String>,
    },
    Http {
        url: String,
        headers: BTreeMap<String, String>,
    },
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Entry {
    #[serde(rename = "type")]
    kind: Option<String>,
    command: Option<String>,
    args: Vec<String>,
    env: BTreeMap<String, String>,
    url: Option<String>,
    headers: BTreeMap<String, String>,
}

impl Address {
    /// Reads an entry, and fills in its `${NAME}` and `${NAME:-default}`.
    pub fn parse(entry: &Value, env: &[(String, String)]) -> Result<Self, String> {
        let mut entry =
            Entry::deserialize(entry).map_err(|e| format!("its entry is malformed: {e}"))?;
        let texts = (entry
            .command
            .iter_mut()
            .chain(&mut entry.url)
            .chain(&mut entry.args))
        .chain(entry.env.values_mut())
        .chain(entry.headers.values_mut());
        for text in texts {
            *text = fill_in(text, env)?;
        }
        let Entry {
            args, env, headers, ..
        } = entry;
        match (entry.kind.as_deref(), entry.command, entry.url) {
            (None | Some("stdio"), Some(command), _) => Ok(Self::Stdio { command, args, env }),
            (None | Some("http" | "streamable-http"), _, Some(url)) => {
                Ok(Self::Http { url, headers })
            }
            _ => Err("its entry needs a `command`, or `\"type\": \"http\"` and a `url`".to_owned()),
        }
    }
}

fn fill_in(text: &str, env: &[(String, String)]) -> Result<String, String> {
    static VARIABLE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\$\{([A-Za-z0-9_]+)(?::-([^}]*))?\}").expect("the pattern is valid")
    });
    let mut missing = None;
    let filled = VARIABLE.replace_all(text, |found: &regex::Captures| {
        let value =
            process::variable(&found[1], env).or_else(|| Some(found.get(2)?.as_str().to_owned()));
        value.unwrap_or_else(|| {
            missing = Some(format!(
                "it needs ${}, which is not set or not handed on",
                &found[1]
            ));
            String::new()
        })
    });
    missing.map_or(Ok(filled.into_owned()), Err)
}
