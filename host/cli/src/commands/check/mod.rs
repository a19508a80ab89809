//! `tenter check`: judges one call and runs nothing.

mod report;

use std::io;
use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::Context;
use serde_json::{Value, json};
use tenter_runtime::policy::{Event, Moment, Session, ToolCall, Verdict};
use tenter_runtime::{Host, Lifetime, Options, Specimen, files};

use crate::authoring::project::Project;
use crate::output;
use crate::setup::{self, PluginArgs};
use crate::ui;
use report::Report;

/// The exit status for a call that would be denied or asked about. 1 is an error, and 2 a usage error.
const STOPPED: u8 = 3;

#[derive(clap::Args)]
#[command(after_help = "Exits with 3 if the call would be denied or need approval.")]
pub struct Args {
    /// A shell command, or with --tool that tool's input as JSON. `-` reads it from standard input
    #[arg(value_name = "COMMAND")]
    input: String,
    /// Check a call to this tool, under any agent's name for it
    #[arg(long, value_name = "NAME")]
    tool: Option<String>,
    /// Check what happens after the call, had it given this output
    #[arg(long, value_name = "TEXT")]
    output: Option<String>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    plugins: PluginArgs,
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let call = Arc::new(args.call()?);
    let mut host = Host::open(args.plugins.options(Lifetime::OneShot)?)?;
    let mut copy = None;
    if args.plugins.plugins.is_empty()
        && let Some(project) = Project::find(&setup::cwd()?)?
    {
        host = with_draft(host, &project, copy.insert(tempfile::tempdir()?).path())?;
    }
    ui::notices(&host.take_notices());
    let session = Arc::new(Session {
        id: "check".to_owned(),
        agent: "tenter".to_owned(),
        subagent: None,
        project: host.project().to_owned(),
        cwd: setup::cwd()?,
    });
    let moment = match &args.output {
        Some(output) => Moment::PostToolUse {
            call,
            output: output.as_str().into(),
            failed: false,
        },
        None => Moment::PreToolUse(call),
    };
    let event = Event { session, moment };
    let judgement = setup::block_on(async { Ok(host.dispatch(&event).await) })?;

    let report = Report {
        analysis: host.analyse(&event),
        judgement: &judgement,
        cwd: &event.session.cwd,
    };
    if args.json {
        report.write_json(&mut output::verbatim())?;
    } else {
        report.write_text(&mut output::styled())?;
    }
    Ok(if judgement.verdict >= Verdict::Ask {
        ExitCode::from(STOPPED)
    } else {
        ExitCode::SUCCESS
    })
}

/// A host that runs the project's plugin: `host` if that build is installed, or else one that has
/// only the bundled plugins besides.
fn with_draft(host: Host, project: &Project, empty_folder: &Path) -> anyhow::Result<Host> {
    let draft = Specimen::read(&project.current_component()?)?;
    let roster = host.roster();
    if roster.plugins.iter().any(|it| *it.digest == draft.digest) {
        return Ok(host);
    }
    ui::note(&format!(
        "This build of {} is not installed, so it runs with no grants or settings.",
        project.name
    ));
    // The project may be a stranger's, and a configuration beside the file would be trusted.
    let copy = empty_folder.join(format!("{}.wasm", project.name));
    files::write_atomically(&copy, &draft.wasm)?;
    let mut options = Options::clone(host.options());
    (options.isolated, options.plugins) = (true, vec![copy]);
    Ok(host.reopen(options)?)
}

impl Args {
    fn call(&self) -> anyhow::Result<ToolCall> {
        let text = if self.input == "-" {
            io::read_to_string(io::stdin()).context("cannot read standard input")?
        } else {
            self.input.clone()
        };
        let text = text.trim_start_matches('\u{feff}');
        let (name, input) = match &self.tool {
            Some(tool) => {
                let input = serde_json::from_str(text).context(r#"with --tool, give the input as a JSON object, such as '{"file_path": "a.txt"}'"#)?;
                (tool.clone(), Value::Object(input))
            }
            None => ("Bash".to_owned(), json!({ "command": text })),
        };
        Ok(ToolCall {
            id: String::new(),
            name,
            input,
        })
    }
}
