//! `tenter plugin inspect`.

use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, bail};
use serde_json::{Value, json};
use tenter_runtime::policy::{Manifest, Terms, is_plugin_name};
use tenter_runtime::{Lifetime, Options, Specimen};

use super::catalog::{Catalog, Entry};
use super::{card, fetch, list};
use crate::output;
use crate::setup::PluginArgs;
use crate::ui::{self, one_line, row};

#[derive(clap::Args)]
pub struct Args {
    /// An installed plugin's name, or a file or URL. Nothing is installed
    #[arg(value_name = "NAME|FILE|URL")]
    what: String,
    /// Print one JSON object, with the whole manifest
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    plugins: PluginArgs,
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let options = args.plugins.options(Lifetime::OneShot)?;
    let what = &args.what;
    let is_file = what.contains("://") || Path::new(what).is_file() || what.ends_with(".wasm");
    if is_file && !is_plugin_name(what) {
        let specimen = fetch::obtain(what)?;
        let manifest = fetch::describe(&specimen, what, &options)?;
        args.write(&manifest, &specimen.digest, None)?;
    } else {
        let catalog = Catalog::open(options)?;
        let entry = catalog.find(what)?;
        let (manifest, digest) = describe(entry, catalog.options())?;
        args.write(&manifest, &digest, Some(entry))?;
    }
    Ok(ExitCode::SUCCESS)
}

/// The manifest and the digest of an entry, compiling it if it is off.
pub fn describe(entry: &Entry, options: &Options) -> anyhow::Result<(Manifest, String)> {
    let specimen = match (&entry.plugin, &entry.path) {
        (Some(plugin), _) => return Ok((plugin.manifest().clone(), plugin.digest.to_string())),
        (None, Some(path)) => Specimen::read(path)?,
        (None, None) => {
            let mut bundled = options.bundle.plugins.iter();
            let bundled = bundled.find(|plugin| plugin.name == entry.name);
            Specimen::new(bundled.context("it is not in the bundle")?.wasm.to_vec())
        }
    };
    match (
        fetch::describe(&specimen, &entry.name, options),
        &entry.error,
    ) {
        (Err(_), Some(error)) => bail!("{error}"),
        (manifest, _) => Ok((manifest?, specimen.digest)),
    }
}

impl Args {
    fn write(&self, manifest: &Manifest, digest: &str, entry: Option<&Entry>) -> io::Result<()> {
        let out = &mut output::verbatim_if(self.json);
        if self.json {
            let installed = entry.map(Entry::to_json);
            let report = json!({ "sha256": digest, "manifest": manifest, "installed": installed });
            return writeln!(out, "{report}");
        }
        card::write(out, manifest)?;
        if let Some(entry) = entry {
            write_standing(out, entry)?;
        }
        row(out, "sha256", digest)?;
        let terms = entry.map(|entry| &entry.terms);
        write_rules(out, manifest, terms)?;
        write_settings(out, manifest)
    }
}

fn write_standing(out: &mut dyn Write, entry: &Entry) -> io::Result<()> {
    card::write_grants(out, "granted", &entry.terms.grants)?;
    if let Some(plugin) = entry.plugin.as_ref().filter(|it| !it.missing.is_empty()) {
        row(
            out,
            "lacks",
            &one_line(&plugin.missing.command(&entry.name)),
        )?;
    }
    row(out, "state", &list::painted_state(entry))?;
    if let Some(error) = &entry.error {
        row(out, "error", &one_line(error))?;
    }
    row(out, "layer", &list::spell_layer(entry))?;
    entry
        .path
        .iter()
        .try_for_each(|path| row(out, "file", &one_line(&path.to_string_lossy())))
}

fn write_rules(out: &mut dyn Write, manifest: &Manifest, terms: Option<&Terms>) -> io::Result<()> {
    let rows = manifest.rules.iter().map(|rule| {
        let level = terms.and_then(|terms| terms.rules.get(&rule.id));
        let level = level.map_or_else(String::new, |level| {
            format!(" (set to {level:?})").to_lowercase()
        });
        [one_line(&rule.id) + &level, one_line(&rule.description)]
    });
    ui::table(out, ["RULE", "WHAT IT STOPS"], &Vec::from_iter(rows))
}

/// The values are left out, since a setting may be a credential.
fn write_settings(out: &mut dyn Write, manifest: &Manifest) -> io::Result<()> {
    let schema = manifest.settings.as_ref().unwrap_or(&Value::Null);
    let rows = schema["properties"].as_object().into_iter().flatten();
    let rows = rows.map(|(key, schema)| {
        let field = |name: &str| one_line(schema[name].as_str().unwrap_or_default());
        [one_line(key), field("type"), field("description")]
    });
    ui::table(out, ["SETTING", "TYPE", "MEANING"], &Vec::from_iter(rows))
}
