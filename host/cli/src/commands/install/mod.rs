//! `tenter install` and `tenter uninstall`: wire Tenter into an agent's settings, and out again.

pub mod document;
pub mod entries;
mod places;

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, ensure};
use serde_json::{Map, Value, json};
use tenter_runtime::{Host, Lifetime, Options, Trust, files};

use super::doctor;
use crate::output;
use crate::setup::PluginArgs;
use crate::ui::{self, BOLD, paint};
use document::Document;
use entries::Programs;
pub use places::{Scope, Target};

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

/// A file, and the text that it is to have.
struct Change {
    document: Document,
    text: String,
}

type Edit<'a> = &'a dyn Fn(&mut Map<String, Value>) -> anyhow::Result<()>;

pub fn install(args: &Args) -> anyhow::Result<ExitCode> {
    let Choice {
        agent: target,
        dry_run,
        ..
    } = args.choice;
    let options = PluginArgs::default().options(Lifetime::OneShot)?;
    if args.managed {
        return print_managed(target, &options);
    }
    let programs = Programs::for_scope(args.choice.scope())?;
    let changes = args.choice.plan(
        &options,
        &|settings| entries::add_hooks(settings, target, &programs),
        &|settings| entries::add_server(settings, target, &programs),
    )?;
    if dry_run {
        return show(&changes);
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
    doctor::write_obstacles(out, target, host.options())?;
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
        return show(&changes);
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
                ensure_inside(&path, &options.project)?;
            }
            Change::plan(Document::read(&path, self.agent)?, &edits)
        };
        let changes: anyhow::Result<_> = files
            .into_iter()
            .map(plan)
            .filter_map(Result::transpose)
            .collect();
        changes.context("nothing was changed; mend the file and run this again")
    }

    fn apply(&self, changes: &[Change], options: &Options) -> anyhow::Result<()> {
        for Change { document, text } in changes {
            let path = &document.path;
            let verb = if Document::is_void(text) && !path.is_symlink() {
                fs::remove_file(path)
                    .with_context(|| format!("cannot remove {}", path.display()))?;
                "Removed"
            } else {
                files::write_atomically(path, text.as_bytes())?;
                "Wrote"
            };
            writeln!(output::styled(), "{verb} {}", paint(BOLD, path.display()))?;
            if self.project {
                renew_trust(document, text, options)?;
            }
        }
        Ok(())
    }
}

impl Change {
    /// The change that these edits make, if they make one.
    fn plan(document: Document, edits: &[Edit<'_>]) -> anyhow::Result<Option<Change>> {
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
}

/// A cloned project could link its settings to any file of the user's.
fn ensure_inside(path: &Path, project: &Path) -> anyhow::Result<()> {
    let project = project.canonicalize()?;
    let place = path.ancestors().find_map(|place| place.canonicalize().ok());
    ensure!(
        place.is_some_and(|place| place.starts_with(project)),
        "{} leads out of the project",
        path.display()
    );
    Ok(())
}

/// A file that was trusted stays so, since only Tenter's own entries have changed.
fn renew_trust(old: &Document, text: &str, options: &Options) -> anyhow::Result<()> {
    let mut trust = Trust::load(&options.folders, &options.project)?;
    if trust.covers(&old.path, old.text.as_bytes()) {
        let content = old.path.exists().then_some(text.as_bytes());
        trust.update([(old.path.as_path(), content)])?;
    }
    Ok(())
}

fn show(changes: &[Change]) -> anyhow::Result<ExitCode> {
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
    Ok(ExitCode::SUCCESS)
}

fn print_managed(target: Target, options: &Options) -> anyhow::Result<ExitCode> {
    let programs = Programs::for_scope(Scope::Managed)?;
    let mut settings = Map::new();
    // Said here, it cannot be unsaid by a user or a project.
    let (key, hooks_on) = match target {
        Target::ClaudeCode => ("disableAllHooks", json!(false)),
        Target::Codex => ("features", json!({ "hooks": true })),
        Target::Gemini => ("hooksConfig", json!({ "enabled": true })),
    };
    settings.insert(key.to_owned(), hooks_on);
    entries::add_hooks(&mut settings, target, &programs)?;
    // The other two can only restrict MCP servers from this file.
    if target == Target::Gemini {
        entries::add_server(&mut settings, target, &programs)?;
    }
    let text = match target {
        Target::Codex => toml::to_string(&settings)?,
        Target::ClaudeCode | Target::Gemini => format!("{:#}\n", Value::Object(settings)),
    };
    write!(output::verbatim(), "{text}")?;
    ui::note(&format!(
        "Merge this into {} on each machine. Tenter must be at the same path there, where users cannot replace it. Their policy goes in {}.",
        target
            .places(Scope::Managed, &options.folders.home, &options.project)
            .hooks
            .display(),
        options.folders.system.display()
    ));
    Ok(ExitCode::SUCCESS)
}
