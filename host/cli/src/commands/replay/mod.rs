//! `tenter replay`: shows what the plugins would have said to past sessions, and runs nothing.

mod bench;
mod cases;
mod feed;
mod findings;
mod history;
mod page;
mod panel;

use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{anyhow, ensure};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use jiff::Timestamp;
use tenter_runtime::log::Log;
use tenter_runtime::{Folders, Lifetime, files};

use super::test::case::Suite;
use crate::output;
use crate::setup::{self, PluginArgs};
use crate::ui;
use crate::values::parse_time;
use bench::Bench;
use cases::Cases;
use feed::Feed;
use findings::{Finding, Totals};
use page::Page;
use panel::{Panel, Trial};

/// The exit status if a candidate changes a verdict. 1 is an error, and 2 a usage error.
const CHANGED: u8 = 3;

#[derive(clap::Args)]
#[command(after_help = "With --against, exits with 3 if any verdict would change.")]
pub struct Args {
    /// Transcripts, decision logs or folders of them; `-` is standard input [default: your decision log]
    #[arg(value_name = "FILE")]
    history: Vec<PathBuf>,
    /// Judge with the bundled plugins and this folder or file, in place of your own set-up
    #[arg(long, visible_alias = "plugin", value_name = "PATH")]
    plugins: Vec<PathBuf>,
    /// Show only the verdicts that would change with the bundled plugins and this folder or file
    #[arg(long, value_name = "PATH")]
    against: Vec<PathBuf>,
    /// Leave out what is older: a span such as 30d, a UTC date, or an RFC 3339 time
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    since: Option<Timestamp>,
    /// Judge the tools' outputs in transcripts too
    #[arg(long)]
    outputs: bool,
    /// Let plugins find the files, hosts and programs in this case file's [given] table
    #[arg(long, value_name = "FILE")]
    given: Option<PathBuf>,
    /// Write the findings as cases for `tenter test`
    #[arg(long, value_name = "FILE")]
    save_cases: Option<PathBuf>,
    /// Write a self-contained report
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Print the summary alone
    #[arg(long)]
    summary: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    args.html
        .iter()
        .try_for_each(|path| check_replaceable(path, Some(page::FIRST_LINE)))?;
    // Saved cases are there to be edited, so they are never written over.
    args.save_cases
        .iter()
        .try_for_each(|path| check_replaceable(path, None))?;
    let (files, bytes) = feed::find_files(&args.history()?)?;
    let comparing = !args.against.is_empty();
    let on_trial = if comparing {
        &args.against
    } else {
        &args.plugins
    };
    let trial = Trial {
        bench: args.bench(on_trial)?,
        present: comparing.then(|| args.bench(&args.plugins)).transpose()?,
    };
    for bench in trial.present.iter().chain([&trial.bench]) {
        ui::notices(&bench.host.take_notices());
    }
    let cases = args.save_cases.as_ref().map(|_| trial.bench.twin());
    let mut cases = cases.transpose()?.map(Cases::new);
    let mut panel = Panel::new(trial)?;
    let mut page = args.html.as_ref().map(|_| Page::default());

    let style =
        ProgressStyle::with_template("Replaying {bytes} of {total_bytes} {wide_bar} {eta}")?;
    let progress = ProgressBar::new(bytes)
        .with_style(style)
        .with_finish(ProgressFinish::AndClear);
    let feed = Feed {
        files,
        since: args.since,
        with_outputs: args.outputs,
        progress: progress.clone(),
    };
    let (batches, reader) = feed.start();

    let mut out = BufWriter::new(output::verbatim_if(args.json));
    let mut totals = Totals {
        comparing,
        ..Totals::default()
    };
    // Once a finding has been printed the status is known, so only a file is worth going on for.
    let saves = args.html.is_some() || args.save_cases.is_some();
    let is_abandoned = || !saves && output::reader_left();
    setup::block_on(async {
        for batch in batches {
            let mut listing = Vec::new();
            for (past, finding) in batch.iter().zip(panel.judge(&batch)?) {
                totals.events += 1;
                totals.partial += u64::from(past.partial);
                let Some(finding) = finding else {
                    continue;
                };
                args.list(&mut listing, &finding, totals.findings)?;
                totals.add(&finding);
                page.iter_mut().for_each(|page| page.add(&finding));
                if let Some(cases) = &mut cases {
                    cases.add(past, &finding).await?;
                }
            }
            if !listing.is_empty() {
                progress.suspend(|| out.write_all(&listing).and_then(|()| out.flush()))?;
            }
            if is_abandoned() {
                break;
            }
        }
        Ok(())
    })?;
    let changed = comparing && totals.findings > 0;
    let status = ExitCode::from(if changed { CHANGED } else { 0 });
    if is_abandoned() {
        return Ok(status);
    }
    totals.intake = reader.join().map_err(|_| anyhow!("the reader stopped"))??;
    progress.finish_and_clear();
    // In CI, an empty history must not pass for an unchanged policy.
    ensure!(totals.events > 0, args.explain_no_calls(&totals));

    args.save(page.as_ref(), cases.as_ref(), &totals)?;
    if args.json {
        let opening = if args.summary || totals.findings == 0 {
            JSON_OPENING
        } else {
            ""
        };
        writeln!(out, "{opening}\n],\"summary\":{}}}", totals.to_json())?;
    } else {
        totals.write(&mut out)?;
    }
    out.flush()?;
    Ok(status)
}

/// Findings are printed as they are found, so the object is written in pieces.
const JSON_OPENING: &str = "{\"findings\":[";

impl Args {
    fn history(&self) -> anyhow::Result<Vec<PathBuf>> {
        if !self.history.is_empty() {
            return Ok(self.history.clone());
        }
        let log = Log::new(&Folders::from_env()?);
        ensure!(
            log.folder().is_dir(),
            "there is no decision log yet; name transcripts, or a folder of them"
        );
        Ok(vec![log.folder().to_owned()])
    }

    /// The user's own set-up, or else the bundled plugins and these.
    fn bench(&self, plugins: &[PathBuf]) -> anyhow::Result<Bench> {
        let mut options = PluginArgs {
            plugins: plugins.to_vec(),
        }
        .options(Lifetime::Resident)?;
        options.isolated = !plugins.is_empty();
        let given = self.given.as_deref().map(Suite::read).transpose()?;
        Bench::new(options, given.map(|suite| suite.given).unwrap_or_default())
    }

    fn explain_no_calls(&self, totals: &Totals) -> String {
        let files = ui::count(totals.intake.files, "file");
        let cause = match self.since {
            Some(since) => {
                format!("found no tool calls since {since:.0} in {files}; try an earlier --since.")
            }
            None => format!(
                "found no tool calls in {files}; give Claude Code or Tenter transcripts, or decision logs, with one JSON record a line."
            ),
        };
        [vec![cause], totals.caveats()].concat().join(" ")
    }

    fn list(&self, out: &mut Vec<u8>, finding: &Finding, earlier: u64) -> anyhow::Result<()> {
        match (self.summary, self.json) {
            (true, _) => {}
            (false, true) => {
                writeln!(out, "{}", if earlier == 0 { JSON_OPENING } else { "," })?;
                serde_json::to_writer(out, finding)?;
            }
            (false, false) => finding.write(out)?,
        }
        Ok(())
    }

    fn save(
        &self,
        page: Option<&Page>,
        cases: Option<&Cases>,
        totals: &Totals,
    ) -> anyhow::Result<()> {
        if let Some((path, page)) = self.html.as_ref().zip(page) {
            files::write_atomically(&std::path::absolute(path)?, page.render(totals).as_bytes())?;
        }
        if let Some((path, cases)) = self.save_cases.as_ref().zip(cases) {
            files::write_atomically(&std::path::absolute(path)?, cases.finish().as_bytes())?;
            let mut note = format!(
                "Saved {} in {}.",
                ui::count(cases.saved, "case"),
                path.display()
            );
            if cases.left_out > 0 {
                let findings = ui::count(cases.left_out, "finding");
                note += &format!(" Left out {findings} that a case cannot repeat.");
            }
            ui::note(&note);
        }
        Ok(())
    }
}

/// Refuses to write over a file, unless it is empty or has this first line.
fn check_replaceable(path: &Path, first_line: Option<&str>) -> anyhow::Result<()> {
    let is_ours = |start: Vec<u8>| {
        start.is_empty() || first_line.is_some_and(|line| start.starts_with(line.as_bytes()))
    };
    ensure!(
        !path.exists() || files::read_bounded(path, 64 << 20).is_ok_and(is_ours),
        "{} exists already; name a new file, or delete that one",
        path.display()
    );
    Ok(())
}
