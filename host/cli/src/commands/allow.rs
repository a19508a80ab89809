//! `tenter allow`: a person lets one refused call through, once.

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::{Context, ensure};
use jiff::{SignedDuration, Timestamp};
use serde_json::json;
use tenter_runtime::log::{Log, Record, Refusal};
use tenter_runtime::policy::text;
use tenter_runtime::{Folders, Passes, files};

use super::log::{reader::Reader, show};
use crate::consent::Consent;
use crate::ui::{self, BOLD, WARNING, one_line, paint};

/// A refusal older than this is no longer the call that a person has in mind.
const OLDEST_REFUSAL: SignedDuration = SignedDuration::from_hours(1);

#[derive(clap::Args)]
#[command(after_help = "\
The pass is for that tool, input and folder, lasts 10 minutes and is spent by the next such call.
It never holds against what the administrator has set.")]
pub struct Args {
    /// The id in the refusal; `tenter log` shows it too
    id: String,
    #[command(flatten)]
    consent: Consent,
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let folders = Folders::from_env()?;
    files::ensure_private_folder(&folders.state)?;
    let id = args.id.trim().to_ascii_lowercase();
    let (record, refusal) = find(&folders, &id)?.with_context(|| {
        format!("no refused call has the id {id}; `tenter log --verdict deny,ask` shows the ids")
    })?;
    ensure!(
        Timestamp::now().duration_since(record.time) < OLDEST_REFUSAL,
        "that call was refused over an hour ago; have the agent try it again first"
    );

    write_call(&mut args.consent.screen(), &record)?;
    args.consent.ask("Let this call through, once?")?;
    Passes::new(&folders).issue(&refusal)?;

    let minutes = Passes::LIFETIME.as_secs() / 60;
    let line = format!("Allowed once. Have the agent repeat the call within {minutes} minutes.");
    let json = json!({ "id": id, "expires": Timestamp::now() + Passes::LIFETIME, "call": record });
    args.consent.conclude(&line, &json)?;
    Ok(ExitCode::SUCCESS)
}

/// The latest refusal with this id.
fn find(folders: &Folders, id: &str) -> anyhow::Result<Option<(Record, Refusal)>> {
    let mut found = None;
    // The older files are read only if the newest do not have it.
    for old_files in [0, usize::MAX] {
        let mut reader = Reader::of_log(Log::new(folders), old_files)?;
        while let Some(record) = reader.next()? {
            if let Some(refusal) = record
                .refusal
                .clone()
                .filter(|one| one.id() == id && !one.passed)
            {
                found = Some((record, refusal));
            }
        }
        if found.is_some() {
            break;
        }
    }
    Ok(found)
}

fn write_call(out: &mut dyn Write, record: &Record) -> io::Result<()> {
    let tool = record.tool.as_deref().unwrap_or_default();
    let heading = format!("{} wants to call {tool} in {}", record.agent, record.cwd);
    writeln!(out, "{}", paint(BOLD, one_line(&heading)))?;
    for (key, value) in record.input.as_object().into_iter().flatten() {
        let value = value
            .as_str()
            .map_or_else(|| value.to_string(), str::to_owned);
        let value = text::printable(&value).replace('\n', "\n           ");
        ui::row(out, &one_line(key), &value)?;
    }
    if record.partial || record.input.to_string().contains("REDACTED") {
        let note = "This is not all of it: the log leaves out secrets and content. See the rest in the agent.";
        writeln!(out, "{}", paint(WARNING, note))?;
    }
    writeln!(
        out,
        "{}",
        paint(BOLD, format!("Refused at {:.0}", record.time))
    )?;
    show::write_findings(out, record)
}
