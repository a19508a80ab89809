//! `tenter new`: writes a small plugin project whose cases pass.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, ensure};
use tenter_runtime::Error;
use tenter_runtime::policy::{ManifestError, is_plugin_name, text};

use crate::authoring::embedded;
use crate::authoring::languages::Language;
use crate::authoring::project::{self, Project};
use crate::output;

#[derive(clap::Args)]
pub struct Args {
    /// The folder to make. Its name is the plugin's
    #[arg(value_name = "NAME")]
    folder: PathBuf,
    /// The language to write it in
    #[arg(long, short, value_name = "LANGUAGE", ignore_case = true)]
    lang: &'static Language,
    /// What to start from
    #[arg(long, short, default_value = "guard")]
    kind: Kind,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Kind {
    /// A hook that judges shell commands
    Guard,
    /// A tool for the model
    Tool,
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let folder = &args.folder;
    let absolute = std::path::absolute(folder)?;
    let name = absolute.file_name().unwrap_or(folder.as_os_str());
    let name = name.to_string_lossy();
    ensure!(is_plugin_name(&name), ManifestError::Name(name.into()));
    ensure!(
        !is_bundled(&name),
        "a bundled plugin is called {name}; choose another name"
    );
    ensure!(
        !folder.exists() || fs::read_dir(folder).is_ok_and(|mut files| files.next().is_none()),
        "{} exists already; choose another name",
        folder.display()
    );
    write(folder, &name, args.lang, args.kind)
        .with_context(|| format!("cannot write {}", folder.display()))?;
    Project::open(folder)?.vendor_sdk()?;

    let (source, folder) = (args.lang.source, folder.display());
    let message = format!(
        "Wrote {folder}. Its code is in {source}, and its cases are in cases/. Next:\n  cd {folder}\n  tenter build --install"
    );
    writeln!(output::verbatim(), "{}", text::printable(&message))?;
    Ok(ExitCode::SUCCESS)
}

/// Whether a plugin inside the binary has this name, which no other can then take.
fn is_bundled(name: &str) -> bool {
    let mut plugins = tenter_bundled::BUNDLE.plugins.iter();
    plugins.any(|plugin| plugin.name == name)
}

fn write(folder: &Path, name: &str, language: &Language, kind: Kind) -> Result<(), Error> {
    let (example, source, cases) = match kind {
        Kind::Guard => (
            "no-sudo",
            language.guard,
            include_str!("../../../../examples/cases/no-sudo.toml"),
        ),
        Kind::Tool => (
            "word-count",
            language.tool,
            include_str!("../../../../plugins/templates/tool.toml"),
        ),
    };
    let ignored = [project::BUILD, project::SDK]
        .iter()
        .chain(language.ignored);
    let files = [
        (
            language.source.into(),
            source.replace(&format!("{example:?}"), &format!("{name:?}")),
        ),
        (format!("cases/{name}.toml").into(), cases.to_owned()),
        (
            project::DESCRIPTION.into(),
            format!("name = {name:?}\nlanguage = {:?}\n", language.name),
        ),
        (
            ".gitignore".into(),
            ignored.map(|folder| format!("{folder}/\n")).collect(),
        ),
    ];
    embedded::files(language.project)
        .map(|(path, text)| (path.to_owned(), text.replace("my-plugin", name)))
        .chain(files)
        .try_for_each(|(path, text)| embedded::put(&folder.join(path), text))
}
