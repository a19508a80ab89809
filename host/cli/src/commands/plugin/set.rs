//! `tenter plugin enable`, `disable`, `observe`, `grant` and `revoke`.

use std::process::ExitCode;

use anyhow::{bail, ensure};
use serde_json::json;
use tenter_runtime::policy::{Grants, Layer, Power, Standing, Terms, is_plugin_name};
use tenter_runtime::{Lifetime, Options};

use super::catalog::{Catalog, Entry};
use super::change::{Change, Setting};
use super::config_file::ConfigFile;
use super::layer::LayerArgs;
use super::{card, inspect};
use crate::consent::Consent;
use crate::setup::PluginArgs;
use crate::ui;
use crate::values::by_name;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// The plugin, as `tenter plugin list` names it
    name: String,
    #[command(flatten)]
    layer: LayerArgs,
    #[command(flatten)]
    consent: Consent,
    #[command(flatten)]
    plugins: PluginArgs,
}

#[derive(clap::Args)]
pub struct GrantArgs {
    #[command(flatten)]
    pub common: Args,
    /// Files to read: a folder or a glob. It may start with {project} or ~; a relative one is in the project
    #[arg(long, value_name = "PATH")]
    read: Vec<String>,
    /// Files to read and write
    #[arg(long, value_name = "PATH")]
    write: Vec<String>,
    /// A host to send HTTP requests to
    #[arg(long, value_name = "HOST")]
    http: Vec<String>,
    /// An environment variable to read
    #[arg(long, value_name = "NAME")]
    env: Vec<String>,
    /// A program to run outside the sandbox, as a pattern of arguments
    #[arg(long, value_name = "PATTERN")]
    run: Vec<String>,
    /// A header that the host adds to requests, as 'HOST HEADER: Bearer $VARIABLE'
    #[arg(long, value_name = "SPEC")]
    credentials: Vec<String>,
    /// A verdict that widens: allow, rewrite-input or rewrite-output
    #[arg(long, value_name = "POWER", value_delimiter = ',', value_parser = by_name::<Power>)]
    verdicts: Vec<Power>,
}

impl GrantArgs {
    pub fn grants(&self) -> Grants {
        Grants {
            read: self.read.clone(),
            write: self.write.clone(),
            http: self.http.clone(),
            env: self.env.clone(),
            run: self.run.clone(),
            credentials: self.credentials.clone(),
            verdicts: self.verdicts.clone(),
        }
    }
}

pub fn run(args: &Args, change: Change) -> anyhow::Result<ExitCode> {
    let name = args.name.as_str();
    let catalog = Catalog::open(args.plugins.options(Lifetime::OneShot)?)?;
    let entry = subject(&catalog, name, &change)?;
    let change = complete(change, &entry, &catalog)?;
    let target = args.layer.layer();
    let plan = |file: &ConfigFile| {
        let setting = Setting {
            home: entry.layer,
            standing: entry.terms.standing,
            sources: catalog.roster.sources(name),
            target,
            trusted: file.trusted,
        };
        let before = file.table(name);
        let table = change.apply(&setting, &before);
        let own = setting.terms_with(&table, target);
        if !change.holds_in(&own) {
            bail!(
                "nothing was changed, since it would have no effect: {}",
                obstacle(&own, file, &catalog)
            );
        }
        let is_moot = target != Layer::System
            && change.holds_in(&setting.terms_with(&before, target))
            && change.holds_in(&setting.terms_with(&before, Layer::Flag));
        let table = if is_moot { before } else { table };
        let terms = setting.terms_with(&table, Layer::Flag);
        Ok((table, terms, is_moot))
    };

    // The lock is not held while a person thinks.
    let (.., is_moot) = plan(&ConfigFile::lock(target, catalog.options())?)?;
    if !is_moot {
        confirm(args.consent, &change, &entry)?;
    }
    let mut file = ConfigFile::lock(target, catalog.options())?;
    let (table, terms, _) = plan(&file)?;
    let changed = file.write(name, &table)?;
    let path = file.path.display().to_string();
    drop(file);

    let effective = change.holds_in(&terms);
    let line = match (changed, outcome(&change, name)) {
        (true, outcome) => format!("{outcome}, in {path}."),
        (false, outcome) if effective => format!("{outcome} already."),
        (false, outcome) => format!("{outcome} already, in {path}."),
    };
    let after = catalog.reopen()?;
    let now = after.named(name).first().map(|entry| entry.to_json());
    let json = json!({ "file": path, "changed": changed, "effective": effective, "plugin": now });
    args.consent.conclude(&line, &json)?;
    for entry in after.named(name) {
        advise(&change, entry, after.options());
    }
    ensure!(
        effective,
        "a later layer overrides that here; repeat it with --project, or edit the tenter.toml of --plugins"
    );
    Ok(ExitCode::SUCCESS)
}

/// Says what keeps the change from having the result that was meant.
fn advise(change: &Change, entry: &Entry, options: &Options) {
    if let (Change::Grant(grants), Some(manifest)) = (change, entry.manifest()) {
        let (project, home) = (&options.project, &options.folders.home);
        for (key, value) in manifest.wants.missing(grants, project, home).entries() {
            ui::note(&format!(
                "{} does not want `{key} {value}`, and a plugin gets only what it wants.",
                entry.name
            ));
        }
    }
    let shortfall = match change {
        Change::Disable | Change::Revoke(_) => entry.error.clone(),
        Change::Enable | Change::Observe | Change::Grant(_) => entry.shortfall(),
    };
    if let Some(shortfall) = shortfall {
        ui::note(&shortfall);
    }
}

/// The plugin that the command is about.
fn subject(catalog: &Catalog, name: &str, change: &Change) -> anyhow::Result<Entry> {
    let named = catalog.named(name);
    // Tables go by name, so a broken file could borrow a guard's name to have that switched off.
    if let ([_, .., other], Change::Disable | Change::Observe) = (named.as_slice(), change)
        && let Some(path) = &other.path
    {
        bail!(
            "{} is called {name} too, and this would apply to both. Delete or rename that file first",
            path.display()
        );
    }
    // The command that a refusal names must work for a plugin that only --plugins loads.
    if let ([], Change::Grant(grants)) = (named.as_slice(), change)
        && !grants.is_empty()
        && is_plugin_name(name)
    {
        let slip = catalog.nearest(name);
        let slip = slip.map_or_else(String::new, |meant| format!(" (there is {meant})"));
        ui::note(&format!(
            "No plugin here is called {name}{slip}. The grant is for one that --plugins loads."
        ));
        return Ok(Entry::unloaded(&catalog.roster, name, Layer::Flag));
    }
    catalog.find(name).cloned()
}

/// Spells out a grant or a revocation of everything, and refuses one of what is not there.
fn complete(change: Change, entry: &Entry, catalog: &Catalog) -> anyhow::Result<Change> {
    let held = &entry.terms.grants;
    if let Change::Grant(grants) | Change::Revoke(grants) = &change {
        grants.check().map_err(anyhow::Error::msg)?;
    }
    Ok(match change {
        Change::Grant(all) if all.is_empty() => {
            Change::Grant(inspect::describe(entry, catalog.options())?.0.wants)
        }
        Change::Revoke(all) if all.is_empty() => {
            let mut all = Grants::default();
            for source in catalog.roster.sources(&entry.name) {
                let grants = source.table.grants.clone().unwrap_or_default();
                all.extend(&grants.without(&all));
            }
            Change::Revoke(all)
        }
        Change::Revoke(some) if entry.terms.standing == Standing::Trusted => {
            // A typing error must not leave the operator believing that a grant is gone.
            if let Some((key, value)) = some.without(held).entries().next() {
                let name = &entry.name;
                bail!(
                    "{name} has no grant `{key} {value}`; `tenter plugin inspect {name}` spells those that it has"
                );
            }
            Change::Revoke(some)
        }
        other => other,
    })
}

/// Asks a person, if the change loosens.
fn confirm(consent: Consent, change: &Change, entry: &Entry) -> anyhow::Result<()> {
    let name = ui::one_line(&entry.name);
    let steers = |power: &Power| *power != Power::RewriteOutput;
    let question = match change {
        Change::Disable => format!("Stop running {name}?"),
        Change::Observe => format!("Run {name} without acting on its verdicts?"),
        Change::Grant(grants) => {
            card::write_grants(&mut consent.screen(), "grant", grants)?;
            format!("Grant this to {name}?")
        }
        Change::Enable if entry.terms.grants.verdicts.iter().any(steers) => {
            format!("{name} is granted to approve or rewrite calls. Act on its verdicts?")
        }
        Change::Enable | Change::Revoke(_) => return Ok(()),
    };
    consent.ask(&question)
}

/// Why the layer that is being changed cannot bring the change about.
fn obstacle(terms: &Terms, file: &ConfigFile, catalog: &Catalog) -> String {
    if terms.managed && file.layer != Layer::System {
        let folder = catalog.options().folders.system.display();
        format!("the administrator's settings in {folder} win, and can only be tightened")
    } else if terms.standing == Standing::Stranger || !file.trusted {
        "the project's files are not trusted as they are now. Run `tenter trust` first".to_owned()
    } else {
        "a project cannot do that to another layer's plugin. Leave out --project".to_owned()
    }
}

fn outcome(change: &Change, name: &str) -> String {
    let spell = |grants: &Grants| {
        let entries = grants
            .entries()
            .map(|(key, value)| format!("{key} {value}"));
        Vec::from_iter(entries).join(", ")
    };
    match change {
        Change::Enable => format!("{name} is enforced"),
        Change::Disable => format!("{name} is disabled"),
        Change::Observe => format!("{name} is observed"),
        Change::Grant(none) if none.is_empty() => format!("{name} has all that it wants"),
        Change::Revoke(none) if none.is_empty() => format!("{name} has no grants"),
        Change::Grant(grants) => format!("{name} is granted {}", spell(grants)),
        Change::Revoke(grants) => format!("{name} is not granted {}", spell(grants)),
    }
}
