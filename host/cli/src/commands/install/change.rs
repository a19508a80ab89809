//! A change to one settings file, worked out before any is made.

use std::fs;
use std::io::Write;

use anyhow::Context;
use serde_json::{Map, Value};
use tenter_runtime::{Error, Options, Trust, files};

use crate::output;
use crate::ui::{self, BOLD, paint};
use crate::wiring::Scope;
use crate::wiring::document::Document;

/// A file, and the text that it is to have.
pub struct Change {
    document: Document,
    text: String,
}

pub type Edit<'a> = &'a dyn Fn(&mut Map<String, Value>) -> anyhow::Result<()>;

impl Change {
    /// The change that these edits make, if they make one.
    pub fn plan(document: Document, edits: &[Edit<'_>]) -> anyhow::Result<Option<Change>> {
        let edited = || {
            let mut settings = document.value.as_object().cloned().unwrap_or_default();
            edits.iter().try_for_each(|edit| edit(&mut settings))?;
            let changed = document.value.as_object() != Some(&settings)
                || document.has_fatal_bom && document.text.contains("tenter");
            changed.then(|| document.text_for(&settings)).transpose()
        };
        let text = edited().with_context(|| format!("cannot edit {}", document.path.display()))?;
        Ok(text.map(|text| Change { document, text }))
    }

    /// Writes the file, or removes it if nothing is left in it.
    pub fn apply(&self, scope: Scope) -> anyhow::Result<()> {
        let path = &self.document.path;
        let verb = if Document::is_void(&self.text) && !path.is_symlink() {
            fs::remove_file(path).map_err(Error::io("remove", path))?;
            "Removed"
        } else if scope == Scope::Project && !path.exists() {
            files::replace_readably(path, self.text.as_bytes())?;
            "Wrote"
        } else {
            files::write_atomically(path, self.text.as_bytes())?;
            "Wrote"
        };
        let path = paint(BOLD, path.display());
        Ok(writeln!(output::styled(), "{verb} {path}")?)
    }

    /// A project's file that was trusted stays so, since only Tenter's own entries have changed.
    pub fn renew_trust(&self, options: &Options) -> anyhow::Result<()> {
        let old = &self.document;
        let mut trust = Trust::load(&options.folders, &options.project)?;
        if trust.covers(&old.path, old.text.as_bytes()) {
            let content = old.path.exists().then_some(self.text.as_bytes());
            trust.update([(old.path.as_path(), content)])?;
        }
        Ok(())
    }
}

/// Prints the changes as a diff.
pub fn show(changes: &[Change]) -> anyhow::Result<()> {
    let out = &mut output::styled();
    for Change { document, text } in changes {
        writeln!(
            out,
            "{}",
            paint(BOLD, format!("── {}", document.path.display()))
        )?;
        ui::write_changes(out, document.text.as_bytes(), text.as_bytes())?;
    }
    let outcome = if changes.is_empty() {
        "There is nothing to change."
    } else {
        "Nothing was changed."
    };
    writeln!(out, "{outcome}")?;
    Ok(())
}
