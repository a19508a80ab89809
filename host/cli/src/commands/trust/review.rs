//! Shows a person all that is new in a dossier.

use std::fs;
use std::io::{self, Write};

use serde_json::{Value, json};
use tenter_runtime::policy::Manifest;
use tenter_runtime::{Options, Trust};

use super::dossier::{Content, Dossier, Exhibit, Status};
use crate::commands::plugin::card;
use crate::ui::{BAD, BOLD, GOOD, WARNING, one_line, paint, write_changes};

/// Each file, and for a plugin what it says of itself.
pub struct Review<'a>(Vec<(&'a Exhibit, Option<Result<Manifest, String>>)>);

impl<'a> Review<'a> {
    pub fn new(dossier: &'a Dossier, options: &Options) -> Review<'a> {
        let describe = |file: &'a Exhibit| match &file.content {
            Content::Plugin(specimen) => (file, Some(specimen.describe(options))),
            Content::Text(_) => (file, None),
        };
        Review(dossier.0.iter().map(describe).collect())
    }

    /// Whether trust in this file would be blind: it is a plugin that does not say what it wants.
    pub fn is_rejected(&self, index: usize) -> bool {
        matches!(self.0[index].1, Some(Err(_)))
    }

    pub fn write(&self, out: &mut dyn Write, trust: &Trust) -> io::Result<()> {
        let unseen = self.0.iter();
        for (file, plugin) in unseen.filter(|(file, _)| file.status != Status::Trusted) {
            writeln!(
                out,
                "{}",
                paint(BOLD, format!("── {}", one_line(&file.name)))
            )?;
            match plugin {
                Some(Ok(manifest)) => card::write(out, manifest)?,
                Some(Err(why)) => {
                    let why = format!("It does not load, so it is left out: {}", one_line(why));
                    writeln!(out, "{}", paint(BAD, why))?;
                }
                None => {
                    let old = trust.copy_of(&file.path).and_then(|old| fs::read(old).ok());
                    write_changes(out, &old.unwrap_or_default(), file.bytes())?;
                }
            }
            writeln!(out)?;
        }
        self.0.iter().try_for_each(|(file, _)| {
            let status = match file.status {
                Status::New => paint(WARNING, "new    "),
                Status::Changed => paint(WARNING, "changed"),
                Status::Trusted => paint(GOOD, "trusted"),
            };
            writeln!(out, "{status} {}", one_line(&file.name))
        })
    }

    pub fn files_json(&self) -> Value {
        let describe = |(file, plugin): &(&Exhibit, Option<Result<Manifest, String>>)| {
            let mut entry =
                json!({ "path": file.name, "sha256": file.digest(), "was": file.status });
            match plugin {
                Some(Ok(manifest)) => entry["manifest"] = json!(manifest),
                Some(Err(why)) => entry["error"] = json!(why),
                None => {}
            }
            entry
        };
        self.0.iter().map(describe).collect()
    }
}
