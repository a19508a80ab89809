//! `tenter plugin remove`.

use std::process::ExitCode;

use anyhow::bail;
use serde_json::json;
use tenter_runtime::Lifetime;
use tenter_runtime::policy::{Layer, PluginTable};

use super::catalog::Catalog;
use super::config_file::ConfigFile;
use super::layer::LayerArgs;
use crate::consent::Consent;
use crate::setup::PluginArgs;
use crate::ui;

#[derive(clap::Args)]
pub struct Args {
    /// The plugin, as `tenter plugin list` names it
    name: String,
    #[command(flatten)]
    layer: LayerArgs,
    #[command(flatten)]
    consent: Consent,
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let (name, layer) = (args.name.as_str(), args.layer.layer());
    let catalog = Catalog::open(PluginArgs::default().options(Lifetime::OneShot)?)?;
    let named = catalog.named(name);
    // Of two files with one name, the one that does not own it is the one in the way.
    let entry = named.iter().rfind(|entry| entry.layer == layer);
    let Some(path) = entry.and_then(|entry| entry.path.as_ref()) else {
        match catalog.find(name)?.layer {
            Layer::Bundled => {
                bail!("{name} is part of Tenter; `tenter plugin disable {name}` switches it off")
            }
            Layer::User => bail!("{name} is in your own folder; leave out --{layer}"),
            other => bail!("{name} is in the {other} layer; to remove it there, use --{other}"),
        }
    };
    let place = path.display().to_string();
    args.consent
        .ask(&format!("Delete {}?", ui::one_line(&place)))?;

    let mut file = ConfigFile::lock(layer, catalog.options())?;
    file.put_plugin(path, None)?;
    if named.len() == 1 {
        // Whatever takes the name next must not inherit what this one was granted.
        let table = PluginTable {
            enabled: None,
            mode: None,
            grants: None,
            ..file.table(name)
        };
        file.write(name, &table)?;
        if table != PluginTable::default() {
            ui::note(&format!(
                "Its settings are still in {}.",
                file.path.display()
            ));
        }
    }
    args.consent.conclude(
        &format!("Removed {place}."),
        &json!({ "name": name, "removed": place }),
    )?;
    Ok(ExitCode::SUCCESS)
}
