//! `tenter test`: runs case files against plugins, on a made-up machine.

pub mod case;
mod expect;
mod report;
mod runner;
pub mod world;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{anyhow, bail};
use tenter_runtime::{Bundle, Folders, Lifetime};

use crate::authoring::project::Project;
use crate::output;
use crate::setup::{self, PluginArgs};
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
    if args.plugins.is_empty()
        && args.only.is_empty()
        && let Some(project) = Project::find(&setup::cwd()?)?
    {
        let mut args = args.clone();
        args.plugins.push(project.current_component()?);
        if args.paths.is_empty() {
            args.paths.push(project.cases);
        }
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
    };
    if let Some(path) = &args.junit {
        std::fs::write(path, report.junit()?).map_err(tenter_runtime::Error::io("write", path))?;
    }
    if args.json {
        report.write_json(&mut output::verbatim())?;
    } else {
        report.write_text(&mut output::styled())?;
    }
    let passed =
        report.failures().next().is_none() && (!args.all_rules || report.unreached.is_empty());
    Ok(if passed {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    })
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
    for entry in roots.iter().flat_map(|root| {
        walkdir::WalkDir::new(root)
            .follow_links(true)
            .sort_by_file_name()
    }) {
        let entry = entry.map_err(|error| anyhow!("cannot read the cases: {error}"))?;
        let name = entry.file_name().to_string_lossy();
        let is_case_file =
            name.ends_with(".toml") && !name.starts_with('.') && name != Folders::CONFIG;
        if entry.file_type().is_file() && (entry.depth() == 0 || is_case_file) {
            found.push(entry.into_path());
        }
    }
    Ok(found)
}
