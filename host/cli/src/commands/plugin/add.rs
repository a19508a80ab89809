//! `tenter plugin add`: installs or updates a plugin.

use std::process::ExitCode;

use anyhow::{bail, ensure};
use serde_json::{Value, json};
use tenter_runtime::policy::{Grants, Layer, Manifest, Mode, PluginTable, Standing, Terms};
use tenter_runtime::{Folders, Lifetime, Specimen};

use super::catalog::{Catalog, Entry};
use super::config_file::ConfigFile;
use super::layer::{LayerArgs, root_of};
use super::{card, fetch};
use crate::consent::Consent;
use crate::setup::PluginArgs;
use crate::ui;
use crate::values::parse_digest;

#[derive(clap::Args)]
#[command(after_help = "\
A new plugin is granted what it wants, once you agree. An update keeps the grants that it had,
and gets no more.")]
pub struct Args {
    /// The component
    #[arg(value_name = "FILE|URL")]
    source: String,
    /// Install it only if it has this SHA-256. A URL needs one
    #[arg(long, visible_alias = "digest", value_name = "HEX", value_parser = parse_digest)]
    sha256: Option<String>,
    #[command(flatten)]
    choices: Choices,
}

/// How to install a plugin. The default is the user's folder, after asking.
#[derive(Default, clap::Args)]
pub struct Choices {
    /// Only log its verdicts, until `tenter plugin enable`
    #[arg(long)]
    pub observe: bool,
    /// Grant it nothing
    #[arg(long)]
    pub no_grants: bool,
    #[command(flatten)]
    pub layer: LayerArgs,
    #[command(flatten)]
    pub consent: Consent,
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    ensure!(
        args.sha256.is_some() || !fetch::is_url(&args.source),
        "a URL needs --sha256, so that you get the build that was reviewed. `tenter plugin inspect URL` shows it"
    );
    let specimen = fetch::obtain(&args.source)?;
    if let Some(expected) = &args.sha256 {
        let actual = &specimen.digest;
        ensure!(
            expected == actual,
            "nothing was installed: its SHA-256 is {actual}, not {expected}"
        );
    }
    let (line, json) = install(&specimen, &args.source, &args.choices)?;
    args.choices.consent.conclude(&line, &json)?;
    Ok(ExitCode::SUCCESS)
}

/// Compiles a component, shows what it wants, asks, and installs it under its manifest's name.
/// `label` names it in errors. Returns the outcome as a sentence and as JSON.
pub fn install(
    specimen: &Specimen,
    label: &str,
    choices: &Choices,
) -> anyhow::Result<(String, Value)> {
    let options = PluginArgs::default().options(Lifetime::OneShot)?;
    let manifest = fetch::describe(specimen, label, &options)?;
    let catalog = Catalog::open(options)?;
    let (name, layer) = (manifest.name.as_str(), choices.layer.layer());
    let old = predecessor(&catalog, name, layer)?;
    let usual = root_of(layer, catalog.options())
        .join(Folders::PLUGINS)
        .join(format!("{name}.wasm"));
    let path = old.and_then(|old| old.path.clone()).unwrap_or(usual);
    if let Some(other) = catalog
        .entries
        .iter()
        .find(|it| it.path.as_ref() == Some(&path) && it.name != name)
    {
        bail!(
            "{} holds the plugin {}; rename that file first",
            path.display(),
            other.name
        );
    }

    let terms = Terms::settle(layer, Standing::Trusted, &catalog.roster.sources(name));
    let may_configure = layer == Layer::System || !terms.managed;
    ensure!(
        may_configure || !choices.observe,
        "the administrator's settings for {name} win, so it cannot be observed"
    );
    let grants = match old {
        None if may_configure && !choices.no_grants => Some(manifest.wants.clone()),
        _ => (may_configure && choices.no_grants).then(Grants::default),
    };
    ask(specimen, &manifest, old, grants.as_ref(), choices.consent)?;

    // Without its settings it would fail to load, and so deny every call.
    let unset = missing_setting(&manifest, &terms).filter(|_| old.is_none() && may_configure);
    let mut file = ConfigFile::lock(layer, catalog.options())?;
    let before = file.table(name);
    let table = PluginTable {
        enabled: unset.map(|_| false).or(before.enabled),
        mode: choices.observe.then_some(Mode::Observe).or(before.mode),
        grants: grants
            .filter(|new| *new != terms.grants)
            .or_else(|| before.grants.clone()),
        ..before
    };
    // The table comes first, so that the plugin never runs under other terms than were agreed.
    file.write(name, &table)?;
    file.put_plugin(&path, Some(&specimen.wasm))?;
    if !file.trusted {
        ui::note(&format!(
            "{} can only tighten until you run `tenter trust`.",
            file.path.display()
        ));
    }
    drop(file);

    let after = catalog.reopen()?;
    let entry = after.find(name)?;
    if let Some(key) = unset {
        ui::note(&format!(
            "{name} needs `{key}` under [plugin.{name}.settings]. Set it, then run `tenter plugin enable {name}`."
        ));
    } else if let Some(shortfall) = entry.shortfall() {
        ui::note(&shortfall);
    }
    let verb = if old.is_some() {
        "Updated"
    } else {
        "Installed"
    };
    let line = format!("{verb} {name} ({}) at {}.", entry.state(), path.display());
    Ok((
        line,
        json!({ "updated": old.is_some(), "plugin": entry.to_json() }),
    ))
}

/// The plugin that this one would update. Grants go by name, so it may take no earlier layer's.
fn predecessor<'a>(
    catalog: &'a Catalog,
    name: &str,
    layer: Layer,
) -> anyhow::Result<Option<&'a Entry>> {
    let named = catalog.named(name);
    if let Some(owner) = named.first().filter(|owner| owner.layer < layer) {
        bail!(
            "the {} layer has a plugin called {name} already, and no later layer can replace it",
            owner.layer
        );
    }
    Ok(named.into_iter().find(|entry| entry.layer == layer))
}

fn ask(
    specimen: &Specimen,
    manifest: &Manifest,
    old: Option<&Entry>,
    grants: Option<&Grants>,
    consent: Consent,
) -> anyhow::Result<()> {
    let screen = &mut consent.screen();
    card::write(screen, manifest)?;
    ui::row(screen, "sha256", &specimen.digest)?;
    let name = &manifest.name;
    consent.ask(&match old {
        Some(old) if manifest.wants.without(&old.terms.grants).is_empty() => {
            format!("Update {name}?")
        }
        Some(_) => format!("Update {name}, with no more grants than it has?"),
        None if grants.is_some_and(|grants| !grants.is_empty()) => {
            format!("Install {name}, and grant it all that it wants?")
        }
        None => format!("Install {name}?"),
    })
}

fn missing_setting<'a>(manifest: &'a Manifest, terms: &Terms) -> Option<&'a str> {
    let required = manifest.settings.as_ref()?["required"].as_array()?;
    let mut keys = required.iter().filter_map(Value::as_str);
    keys.find(|key| !terms.settings.contains_key(*key))
}
