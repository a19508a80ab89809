//! `tenter test`: runs case files against plugins, on a made-up machine.

pub mod case;
mod expect;
mod report;
mod runner;
pub mod world;

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, bail, ensure};
use tenter_runtime::{Bundle, Folders, Lifetime, is_plugin_file};

use crate::authoring::project::{self, Project};
use crate::output;
use crate::setup::{self, PluginArgs};
use crate::walk;
use case::{Case, Suite};
use report::Report;
use runner::Runner;

#[derive(Clone, Default, clap::Args)]
#[command(after_help = "\
Exits with 1 if a case fails. A case file is TOML:
  [[case]]
  command = \"git reset --hard\"
  verdict = \"deny\"")]
pub struct Args {
    /// Case files, or folders of them [default: cases, or else .tenter/cases]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// Test this folder's plugins with the bundled ones, or this file alone, in place of your own set-up
    #[arg(long, visible_alias = "plugin", value_name = "PATH")]
    pub plugins: Vec<PathBuf>,
    /// Test only the plugin of this name, even if it is off or observed
    #[arg(long, value_name = "NAME")]
    only: Vec<String>,
    /// Run only the cases whose name, command or expected rule holds this text
    #[arg(long, short, value_name = "TEXT")]
    filter: Option<String>,
    /// Fail if a rule is reached by no case
    #[arg(long, conflicts_with = "filter")]
    all_rules: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Also write a JUnit report to this file
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    if let Some(args) = args.for_project()? {
        return run(&args);
    }
    let mut options = PluginArgs {
        plugins: args.plugins.clone(),
    }
    .options(Lifetime::Resident)?;
    options.isolated = !args.plugins.is_empty();
    options.only.clone_from(&args.only);
    if options.isolated && args.only.is_empty() && args.plugins.iter().all(|path| path.is_file()) {
        options.bundle = Bundle::default();
    }
    let suites = case_files(&args.paths, &options.project)?
        .iter()
        .map(|path| Suite::read(path))
        .collect::<anyhow::Result<Vec<_>>>()?;

    let chosen = |case: &Case| {
        let holds = |filter: &str| {
            case.name.contains(filter)
                || case
                    .spec
                    .rule
                    .as_ref()
                    .is_some_and(|rule| rule.contains(filter))
        };
        args.filter.as_deref().is_none_or(holds)
    };
    let mut runner = Runner::new(options)?;
    let mut outcomes = Vec::new();
    setup::block_on(async {
        for suite in &suites {
            outcomes.extend(runner.run(suite, chosen).await?);
        }
        Ok(())
    })?;
    let unreached = match &args.filter {
        Some(filter) if outcomes.is_empty() => bail!("no case matches {filter:?}"),
        Some(_) => BTreeSet::new(),
        None if outcomes.is_empty() => {
            bail!("there are no cases; each is a [[case]] table in a .toml file")
        }
        None => runner.unreached(),
    };

    let report = Report {
        outcomes,
        unreached,
        needs_all_rules: args.all_rules,
        judges: runner.judges,
    };
    if let Some(path) = &args.junit {
        let xml = report.junit()?;
        let folder = path.parent().map_or(Ok(()), fs::create_dir_all);
        let written = folder.and_then(|()| fs::write(path, xml));
        written.with_context(|| format!("cannot write {}", path.display()))?;
    }
    if args.json {
        report.write_json(&mut output::verbatim())?;
    } else {
        report.write_text(&mut output::styled())?;
    }
    Ok(if report.passed() {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    })
}

impl Args {
    /// The arguments for the plugin's project that was named, or that this runs in, if there is one.
    fn for_project(&self) -> anyhow::Result<Option<Args>> {
        if !(self.plugins.is_empty() && self.only.is_empty()) {
            return Ok(None);
        }
        let mut args = self.clone();
        let project = match self.paths.as_slice() {
            [folder] if folder.join(project::DESCRIPTION).is_file() => {
                args.paths.clear();
                Some(Project::open(folder)?)
            }
            _ => Project::find(&setup::cwd()?)?,
        };
        let Some(project) = project else {
            return Ok(None);
        };
        args.plugins.push(project.current_component()?);
        if args.paths.is_empty() {
            args.paths.push(project.cases);
        }
        Ok(Some(args))
    }
}

fn case_files(paths: &[PathBuf], project: &Path) -> anyhow::Result<Vec<PathBuf>> {
    let usual = [
        PathBuf::from("cases"),
        project.join(Folders::PROJECT).join("cases"),
    ];
    let roots = match (paths, usual.iter().find(|folder| folder.is_dir())) {
        ([], Some(folder)) => std::slice::from_ref(folder),
        ([], None) => {
            bail!("there is no `cases` folder here; name a case file or a folder of them")
        }
        _ => paths,
    };
    let mut found = Vec::new();
    for root in roots {
        ensure!(
            !is_plugin_file(root),
            "{} is a plugin, not a case file; put --plugin before it",
            root.display()
        );
        found.extend(walk::files(root, is_case_file)?);
    }
    Ok(found)
}

fn is_case_file(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.ends_with(".toml") && !name.starts_with('.') && name != Folders::CONFIG
}
