//! `tenter log`: filters, follows and sums up the decision log.

mod filter;
pub mod reader;
pub mod show;
mod summary;

use std::collections::VecDeque;
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use tenter_runtime::Folders;
use tenter_runtime::log::{Log, Record};

use crate::output;
use crate::ui;
use filter::Filter;
use reader::Reader;
use summary::Summary;

const SHOWN_BY_DEFAULT: usize = 50;
const FOLLOW_PAUSE: Duration = Duration::from_millis(200);

#[derive(clap::Args)]
pub struct Args {
    /// Read these files or folders, such as other machines' logs, in place of your own log
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Show only the last N [default: 50, or all with --json]
    #[arg(long, short = 'n', value_name = "N")]
    last: Option<usize>,
    /// Show every record that fits
    #[arg(long, conflicts_with = "last")]
    all: bool,
    /// Go on showing records as they are written
    #[arg(long, short, conflicts_with = "files")]
    follow: bool,
    /// Count the records by verdict, rule and plugin
    #[arg(long, conflicts_with_all = ["follow", "last"])]
    summary: bool,
    /// Print a line of JSON for each record, or one object for a summary
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    filter: Filter,
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let mut reader = if args.files.is_empty() {
        Reader::of_log(Log::new(&Folders::from_env()?), usize::MAX)?
    } else {
        Reader::of_files(&args.files)?
    };
    let mut out = BufWriter::new(output::verbatim_if(args.json));
    let everything = args.all || args.json;
    let last = args.last.or((!everything).then_some(SHOWN_BY_DEFAULT));
    let (mut summary, mut tail, mut found) = (Summary::default(), VecDeque::new(), 0);
    while let Some(record) = args.next(&mut reader)? {
        found += 1;
        match last {
            _ if args.summary => summary.add(&record),
            Some(last) => {
                tail.push_back(record);
                tail.drain(..tail.len().saturating_sub(last));
            }
            None => args.write(&mut out, &record)?,
        }
    }
    tail.iter()
        .try_for_each(|record| args.write(&mut out, record))?;
    match (args.summary, args.json) {
        (true, true) => writeln!(out, "{}", summary.to_json())?,
        (true, false) => summary.write(&mut out)?,
        (false, _) => {}
    }
    out.flush()?;

    if reader.unreadable > 0 {
        let lines = ui::count(reader.unreadable, "line");
        ui::note(&format!(
            "Skipped {lines}: torn, or no record that this Tenter knows."
        ));
    }
    if !(args.summary || args.json || args.follow) {
        if found == 0 && reader.records > 0 {
            let records = ui::count(reader.records, "record");
            ui::note(&format!("The filters leave none of {records}."));
        } else if found == 0 {
            ui::note("No decisions found. Sessions, `hook`, `serve` and `mcp` write them.");
        } else if args.last.is_none() && !args.all && found > tail.len() {
            ui::note(&format!(
                "These are the last {} of {found}; --all shows all.",
                tail.len()
            ));
        }
    }
    while args.follow && !output::reader_left() {
        match args.next(&mut reader)? {
            Some(record) => args.write(&mut out, &record)?,
            None => {
                out.flush()?;
                std::thread::sleep(FOLLOW_PAUSE);
            }
        }
    }
    Ok(ExitCode::SUCCESS)
}

impl Args {
    fn next(&self, reader: &mut Reader) -> anyhow::Result<Option<Record>> {
        while !output::reader_left()
            && let Some(record) = reader.next()?
        {
            if self.filter.admits(&record) {
                return Ok(Some(record));
            }
        }
        Ok(None)
    }

    fn write(&self, out: &mut dyn Write, record: &Record) -> io::Result<()> {
        if self.json {
            writeln!(out, "{}", serde_json::to_string(record)?)
        } else {
            show::write_record(out, record)
        }
    }
}
