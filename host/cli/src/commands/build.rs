//! `tenter build`: builds a plugin's project, loads the result, runs its cases and installs it.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::thread;
use std::time::{Duration, SystemTime};

use anyhow::{Context, ensure};
use tenter_runtime::policy::text;
use tenter_runtime::{Folders, Lifetime, Specimen, files};

use super::plugin::{add, fetch};
use super::test;
use crate::authoring::project::{self, Project};
use crate::authoring::workshop::Workshop;
use crate::consent::Consent;
use crate::output;
use crate::setup::{self, PluginArgs};
use crate::ui;

/// How often `--watch` looks. A save counts once nothing has changed for as long again.
const WATCH_INTERVAL: Duration = Duration::from_millis(100);

#[derive(clap::Args)]
#[command(after_help = "\
The component is written to build/NAME.wasm. It is installed only if its cases pass, and a rebuild
keeps the grants that it had.")]
pub struct Args {
    /// A project that `tenter new` wrote [default: the one that you are in]
    #[arg(value_name = "FOLDER")]
    folder: Option<PathBuf>,
    /// Put it in your plugins folder, where running sessions pick it up
    #[arg(long)]
    install: bool,
    /// Do it all again whenever a file is saved
    #[arg(long, short)]
    watch: bool,
    /// Install without asking
    #[arg(long, short, requires = "install")]
    yes: bool,
    /// Do not run the cases
    #[arg(long)]
    no_test: bool,
    /// Where to install toolchains, which projects may share [default: build/tools]
    #[arg(long, env = "TENTER_TOOLS_DIR", value_name = "FOLDER")]
    tools: Option<PathBuf>,
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let mut project = match &args.folder {
        Some(folder) => Project::open(folder)?,
        None => Project::find(&setup::cwd()?)?.with_context(|| {
            format!(
                "there is no {} here; `tenter new` starts a project",
                project::DESCRIPTION
            )
        })?,
    };
    if !args.watch {
        return round(args, &project, args.yes).map(|()| ExitCode::SUCCESS);
    }
    let plugins = Folders::from_env()?.user.join(Folders::PLUGINS);
    let installed = |project: &Project| plugins.join(format!("{}.wasm", project.name));
    let mut agreed_to = None;
    loop {
        // Taken first, so that a save during the build starts another.
        let seen = project.files();
        let outcome = Project::open(&project.root).and_then(|current| {
            project = current;
            // An update gets no more grants, so one answer covers them all. A new plugin would.
            let file = installed(&project);
            let is_update = file.exists() && agreed_to == Some(file);
            round(args, &project, args.yes || is_update)
        });
        let status = ExitCode::from(u8::from(outcome.is_err()));
        match outcome {
            Ok(()) => agreed_to = Some(installed(&project)),
            Err(error) => ui::error(&format!("{error:#}")),
        }
        say("Watching for changes.")?;
        if output::reader_left() {
            return Ok(status);
        }
        wait_for_save(&project, &seen);
    }
}

fn wait_for_save(project: &Project, seen: &[(PathBuf, SystemTime)]) {
    let mut last = seen.to_vec();
    loop {
        thread::sleep(WATCH_INTERVAL);
        let now = project.files();
        if now != seen && now == last {
            return;
        }
        last = now;
    }
}

fn round(args: &Args, project: &Project, agreed: bool) -> anyhow::Result<()> {
    let specimen = build(project, args.tools.as_deref())?;
    if !args.no_test {
        ensure!(
            project.cases.exists(),
            "there are no cases in {}; write some, or add --no-test",
            project.cases.display()
        );
        let mut cases = test::Args::default();
        cases.paths.push(project.cases.clone());
        cases.plugins.push(project.component());
        let passed = test::run(&cases)? == ExitCode::SUCCESS;
        let consequence = args.install.then_some(", so it was not installed");
        ensure!(passed, "its cases fail{}", consequence.unwrap_or_default());
    }
    if args.install {
        let choices = add::Choices {
            consent: Consent {
                yes: agreed,
                json: false,
            },
            ..add::Choices::default()
        };
        say(&add::install(&specimen, &project.name, &choices)?.0)?;
    }
    Ok(())
}

/// Builds the component. It replaces the last one only if it loads.
fn build(project: &Project, tools: Option<&Path>) -> anyhow::Result<Specimen> {
    project.vendor_sdk()?;
    let usual = project.root.join(project::BUILD).join("tools");
    let workshop = Workshop {
        project,
        tools: std::path::absolute(tools.unwrap_or(&usual))?,
    };
    let specimen = Specimen::read(&(project.language.build)(&workshop)?)?;
    let options = PluginArgs::default().options(Lifetime::OneShot)?;
    let manifest = fetch::describe(&specimen, &project.name, &options)?;
    ensure!(
        manifest.name == project.name,
        "the plugin calls itself {}, but {} says {}; make them agree",
        manifest.name,
        project::DESCRIPTION,
        project.name
    );

    let component = project.component();
    files::replace_readably(&component, &specimen.wasm)?;
    let size = indicatif::DecimalBytes(specimen.wasm.len() as u64);
    say(&format!("Built {} ({size}).", component.display()))?;
    Ok(specimen)
}

fn say(line: &str) -> io::Result<()> {
    writeln!(output::verbatim(), "{}", text::printable(line))
}
