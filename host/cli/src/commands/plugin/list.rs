//! `tenter plugin list`.

use std::io::{self, Write};
use std::process::ExitCode;

use serde_json::{Value, json};
use tenter_runtime::policy::{Layer, Mode, Standing, text};
use tenter_runtime::{Folders, Host, Lifetime, Roster};

use super::catalog::{Catalog, Entry};
use super::layer;
use crate::output;
use crate::setup::PluginArgs;
use crate::ui::{self, BAD, BOLD, DIM, GOOD, WARNING, one_line, paint};

#[derive(clap::Args)]
pub struct Args {
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    plugins: PluginArgs,
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let catalog = Catalog::open(args.plugins.options(Lifetime::OneShot)?)?;
    let faults = Vec::from_iter(catalog.roster.faults.iter().map(|fault| &fault.message));
    let problems = problems(&catalog.host);
    let mut out = output::verbatim_if(args.json);
    if args.json {
        let plugins = Value::from_iter(catalog.entries.iter().map(Entry::to_json));
        let report = json!({ "plugins": plugins, "faults": faults, "problems": problems });
        writeln!(out, "{report}")?;
        return Ok(ExitCode::SUCCESS);
    }
    write_table(&mut out, &catalog)?;
    Ok(ExitCode::SUCCESS)
}

/// Lists what a running host has in force.
pub fn write_live(out: &mut dyn Write, host: &Host) -> io::Result<()> {
    write_table(out, &Catalog::of(host.clone()))
}

/// What the user should know, though it blocks nothing.
pub fn problems(host: &Host) -> Vec<String> {
    let mut problems = host.roster().problems.clone();
    for (layer, file) in layer::plugin_files(host.options(), "") {
        let folder = layer::root_of(layer, host.options()).join(Folders::PLUGINS);
        let (file, folder) = (file.display(), folder.display());
        problems.push(format!("{file} is not loaded; move it into {folder}"));
    }
    problems
}

/// The names of the plugins that run, each marked if nothing comes of its verdicts.
pub fn in_force(roster: &Roster) -> Vec<String> {
    let enabled = roster.plugins.iter().filter(|it| it.terms().enabled);
    let names = enabled.map(|plugin| match plugin.terms().mode {
        Mode::Enforce => plugin.name.to_string(),
        Mode::Observe => format!("{} (only observed)", plugin.name),
    });
    names.collect()
}

fn write_table(out: &mut dyn Write, catalog: &Catalog) -> io::Result<()> {
    let (faults, problems) = (&catalog.roster.faults, problems(&catalog.host));
    let project = catalog.options().project.display();
    writeln!(out, "Plugins for {}", paint(BOLD, project))?;
    let headings = ["NAME", "STATE", "LAYER", "VERSION", "HOOKS", "TOOLS"];
    ui::table(
        out,
        headings,
        &Vec::from_iter(catalog.entries.iter().map(row)),
    )?;
    if !(faults.is_empty() && problems.is_empty()) {
        writeln!(out)?;
    }
    for fault in faults {
        writeln!(
            out,
            "{} {}",
            paint(BAD, "error:"),
            text::printable(&fault.message)
        )?;
    }
    for problem in problems {
        writeln!(
            out,
            "{} {}",
            paint(WARNING, "note:"),
            text::printable(&problem)
        )?;
    }
    Ok(())
}

fn row(entry: &Entry) -> [String; 6] {
    let mut version = entry
        .manifest()
        .map_or_else(String::new, |it| one_line(&it.version));
    text::shorten(&mut version, 24);
    [
        paint(BOLD, one_line(&entry.name)),
        painted_state(entry),
        spell_layer(entry),
        version,
        entry.hooks().join(", "),
        entry.tools().join(", "),
    ]
}

pub fn painted_state(entry: &Entry) -> String {
    let style = match entry.state() {
        "enforced" => GOOD,
        "observed" => WARNING,
        "failed" => BAD,
        _ => DIM,
    };
    paint(style, entry.state())
}

pub fn spell_layer(entry: &Entry) -> String {
    if entry.terms.standing == Standing::Stranger {
        format!("{} (untrusted)", entry.layer)
    } else if entry.terms.managed && entry.layer != Layer::System {
        format!("{} (managed)", entry.layer)
    } else {
        entry.layer.to_string()
    }
}
