//! `tenter plugin list`.

use std::io::{self, Write};
use std::process::ExitCode;

use serde_json::{Value, json};
use tenter_runtime::policy::{Layer, Standing, text};
use tenter_runtime::{Host, Lifetime};

use super::catalog::{Catalog, Entry};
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
    let problems = &catalog.roster.problems;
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

fn write_table(out: &mut dyn Write, catalog: &Catalog) -> io::Result<()> {
    let (faults, problems) = (&catalog.roster.faults, &catalog.roster.problems);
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
            text::printable(problem)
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
