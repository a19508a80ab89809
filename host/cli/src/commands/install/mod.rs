//! `tenter install` and `tenter uninstall`: wire Tenter into an agent's settings, and out again.

mod change;
mod managed;

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::anyhow;
use tenter_runtime::{Host, Lifetime, Options};

use crate::output;
use crate::setup::PluginArgs;
use crate::wiring::document::Document;
use crate::wiring::entries::{self, Programs};
use crate::wiring::layers::Layers;
use crate::wiring::{Scope, Target, inspect};
use crate::{links, ui};
use change::{Change, Edit};

/// The arguments of `uninstall`, which `install` has too.
#[derive(clap::Args)]
pub struct Choice {
    /// The agent. Cursor and Copilot read Claude Code's settings
    #[arg(value_enum)]
    agent: Target,
    /// Edit this project's settings, which are shared, instead of your own
    #[arg(long)]
    project: bool,
    /// Show the change, and make none
    #[arg(long)]
    dry_run: bool,
}

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    choice: Choice,
    /// Print settings for an administrator to deploy, and change nothing
    #[arg(long, conflicts_with = "project")]
    managed: bool,
}

pub fn install(args: &Args) -> anyhow::Result<ExitCode> {
    let Choice {
        agent: target,
        dry_run,
        ..
    } = args.choice;
    let options = PluginArgs::default().options(Lifetime::OneShot)?;
    if args.managed {
        return managed::print(target, &options).map(|()| ExitCode::SUCCESS);
    }
    let programs = Programs::for_scope(args.choice.scope())?;
    let changes = args.choice.plan(
        &options,
        &|settings| entries::add_hooks(settings, target, &programs),
        &|settings| entries::add_server(settings, target, &programs),
    )?;
    if dry_run {
        return change::show(&changes).map(|()| ExitCode::SUCCESS);
    }
    // A hook that cannot start would block the agent, so that is found out first. It also compiles
    // the plugins, which spares the first tool call the wait.
    let host = Host::open(options)?;
    ui::notices(&host.take_notices());
    args.choice.apply(&changes, host.options())?;

    let out = &mut output::styled();
    let already = if changes.is_empty() { "already " } else { "" };
    writeln!(
        out,
        "Tenter is {already}installed in {}.",
        target.agent().title()
    )?;
    let findings = inspect::all(&Layers::read(target, host.options()));
    findings.obstacles().write(out)?;
    writeln!(
        out,
        "Start a new session there. `tenter doctor` proves that the guards are live."
    )?;
    Ok(ExitCode::SUCCESS)
}

pub fn uninstall(choice: &Choice) -> anyhow::Result<ExitCode> {
    let options = PluginArgs::default().options(Lifetime::OneShot)?;
    let changes = choice.plan(
        &options,
        &|settings| {
            entries::remove_hooks(settings);
            Ok(())
        },
        &|settings| {
            entries::remove_server(settings, choice.agent);
            Ok(())
        },
    )?;
    if choice.dry_run {
        return change::show(&changes).map(|()| ExitCode::SUCCESS);
    }
    choice.apply(&changes, &options)?;
    let state = if changes.is_empty() {
        "was not"
    } else {
        "is no longer"
    };
    let whose = if choice.project {
        "this project's"
    } else {
        "your"
    };
    writeln!(
        output::styled(),
        "Tenter {state} in {whose} settings for {}.",
        choice.agent.agent().title()
    )?;
    let layers = Layers::read(choice.agent, &options);
    let (event, _) = entries::events(choice.agent)[0];
    if let Some(wire) = layers.wires(event).next() {
        let mend = match wire.scope {
            Scope::User => "To take them out, leave out --project",
            Scope::Project => "To take them out, add --project",
            Scope::Managed => "Only the administrator can take them out",
        };
        let path = wire.file.path.display();
        ui::note(&format!("Its hooks are still in {path}. {mend}."));
    }
    Ok(ExitCode::SUCCESS)
}

impl Choice {
    fn scope(&self) -> Scope {
        if self.project {
            Scope::Project
        } else {
            Scope::User
        }
    }

    /// Works out every change before any is made, so that one bad file leaves all as they were.
    fn plan(
        &self,
        options: &Options,
        hooks: Edit<'_>,
        servers: Edit<'_>,
    ) -> anyhow::Result<Vec<Change>> {
        let places = self
            .agent
            .places(self.scope(), &options.folders.home, &options.project);
        let files = if places.hooks == places.servers {
            vec![(places.hooks, vec![hooks, servers])]
        } else {
            vec![(places.hooks, vec![hooks]), (places.servers, vec![servers])]
        };
        let plan = |(path, edits): (PathBuf, Vec<Edit<'_>>)| {
            if self.project {
                links::ensure_inside(&path, &options.project)?;
            }
            Change::plan(Document::read(&path, self.agent)?, &edits)
        };
        let changes: anyhow::Result<_> = files
            .into_iter()
            .map(plan)
            .filter_map(Result::transpose)
            .collect();
        changes.map_err(|error| {
            anyhow!("{error:#}. Nothing was changed; mend the file and run this again")
        })
    }

    fn apply(&self, changes: &[Change], options: &Options) -> anyhow::Result<()> {
        for change in changes {
            change.apply(self.scope())?;
            if self.project {
                change.renew_trust(options)?;
            }
        }
        Ok(())
    }
}
