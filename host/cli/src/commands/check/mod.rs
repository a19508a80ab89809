//! `tenter check`: judges one call and runs nothing.

mod report;

use std::io;
use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Context, bail};
use serde_json::{Map, Value, json};
use tenter_runtime::policy::{Event, Moment, Session, ToolCall, ToolKind, Verdict};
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
    #[arg(hide = true, value_name = "WORD", trailing_var_arg = true, value_parser = unquoted)]
    _further_words: Vec<String>,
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

/// The user's shell has already taken such a command apart, and may have run some of it.
fn unquoted(_: &str) -> Result<String, &'static str> {
    Err("put the whole command in quotes, as in: tenter check 'git reset --hard'")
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
    let host = host.reopen(options)?;
    // They would name grants to make, and no grant reaches this copy.
    host.take_notices();
    Ok(host)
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
            None if serde_json::from_str::<Map<_, _>>(text).is_ok() => {
                bail!("that is JSON, not a shell command; name the tool that it is for with --tool")
            }
            None => ("Bash".to_owned(), json!({ "command": text })),
        };
        let call = ToolCall {
            id: String::new(),
            name,
            input,
        };
        if let Some(key) = missing_key(&call) {
            ui::note(&format!(
                "The input has no `{key}`, so the guards have nothing to judge."
            ));
        }
        Ok(call)
    }
}

/// The usual key for what a tool of this kind works on, if the input does not say that.
fn missing_key(call: &ToolCall) -> Option<&'static str> {
    let meaning = call.meaning();
    match ToolKind::of(&call.name) {
        ToolKind::Shell if meaning.command.is_none() => Some("command"),
        ToolKind::Read | ToolKind::Write if meaning.paths.is_empty() => Some("file_path"),
        _ => None,
    }
}
