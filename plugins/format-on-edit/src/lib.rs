//! Runs formatters on each file that the agent edits.

use serde::Deserialize;
use tenter_sdk::serde_json::{Map, Value, from_value};
use tenter_sdk::{Call, Kind, Output, OutputVerdict, Plugin, Result, Session, glob, programs};

const FILE: &str = "{file}";

#[derive(Deserialize)]
struct Formatter {
    paths: Vec<String>,
    run: Vec<String>,
}

tenter_sdk::plugin!(
    Plugin::new("format-on-edit")
        .description(env!("CARGO_PKG_DESCRIPTION"))
        .rule("failed", "A formatter fails on an edited file")
        .settings(include_str!("../settings.schema.json"))
        .wants_run("**")
        .post_tool_use(Kind::Write, format)
);

fn format(call: &Call, output: &Output) -> Result<Vec<OutputVerdict>> {
    if output.failed {
        return Ok(Vec::new());
    }
    let session = tenter_sdk::session();
    let files = edited_files(call, &session);
    let mut complaints = Vec::new();
    for (name, table) in tenter_sdk::settings::<Map<String, Value>>()? {
        let formatter: Formatter = from_value(table)?;
        formatter
            .paths
            .iter()
            .try_for_each(|pattern| glob::check(pattern))?;
        for file in files.iter().filter(|file| formatter.takes(file, &session)) {
            let exit = programs::run(formatter.arguments(file), "")?;
            if exit.code != 0 {
                let said = tenter_secrets::excerpt(&[exit.output, exit.errors].join("\n"));
                let reason = format!(
                    "The edit was made, but the formatter {name} fails on {file}. Mend what it reports:\n{said}"
                );
                complaints.push(OutputVerdict::feedback("failed", reason));
            }
        }
    }
    Ok(complaints)
}

/// The project's files that a call has left in place. A link out of the project is not followed.
fn edited_files(call: &Call, session: &Session) -> Vec<String> {
    let gone = call.patch().removed;
    let is_gone = |path: &str| {
        call.name == "Delete"
            || gone
                .iter()
                .any(|name| std::path::Path::new(&session.cwd).join(name) == *path)
    };
    let paths = call.paths().into_iter();
    paths
        .filter(|path| glob::covers("*", &path.resolved, session) && !is_gone(&path.named))
        .map(|path| path.resolved)
        .collect()
}

impl Formatter {
    fn takes(&self, file: &str, session: &Session) -> bool {
        self.paths
            .iter()
            .any(|pattern| glob::covers(pattern, file, session))
    }

    /// The path is absolute, so that no file's name can be taken for an option.
    fn arguments(&self, file: &str) -> Vec<String> {
        let mut arguments: Vec<String> = self
            .run
            .iter()
            .map(|word| word.replace(FILE, file))
            .collect();
        if !self.run.iter().any(|word| word.contains(FILE)) {
            arguments.push(file.to_owned());
        }
        arguments
    }
}
