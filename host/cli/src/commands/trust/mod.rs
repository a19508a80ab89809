//! `tenter trust`: gives a project's files authority, each bound to the content that was shown.

mod dossier;
mod review;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::ensure;
use serde_json::json;
use tenter_runtime::{Lifetime, Options, Trust};

use crate::consent::Consent;
use crate::setup::PluginArgs;
use crate::ui::{self, DIM, paint};
use crate::values::parse_digest;
use dossier::{Dossier, Status};
use review::Review;

#[derive(clap::Args)]
pub struct Args {
    /// Show what would be trusted, and its digest, but change nothing
    #[arg(long, group = "action")]
    show: bool,
    /// Trust the files without asking, if they have this digest
    #[arg(long, group = "action", value_name = "SHA256", value_parser = parse_digest)]
    digest: Option<String>,
    /// Make the project a stranger again
    #[arg(long, group = "action")]
    withdraw: bool,
    #[command(flatten)]
    consent: Consent,
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let options = PluginArgs::default().options(Lifetime::OneShot)?;
    options.folders.secure(&options.project)?;
    let mut trust = Trust::load(&options.folders, &options.project)?;
    if args.withdraw {
        withdraw(args.consent, &options, &mut trust)?;
    } else {
        extend(args, &options, &mut trust)?;
    }
    Ok(ExitCode::SUCCESS)
}

fn extend(args: &Args, options: &Options, trust: &mut Trust) -> anyhow::Result<()> {
    let project = options.project.display();
    let dossier = Dossier::gather(&options.project, trust)?;
    let digest = dossier.digest();
    if let Some(expected) = &args.digest {
        ensure!(
            *expected == digest,
            "nothing was trusted: the files in {project} have the digest {digest}, not {expected}. \
             Review them with `tenter trust --show`"
        );
    }
    let review = Review::new(&dossier, options);
    let mut screen = args.consent.screen();
    review.write(&mut screen, trust)?;
    if !dossier.0.is_empty() {
        writeln!(screen, "{}\n", paint(DIM, format!("digest  {digest}")))?;
    }

    let unseen = dossier.0.iter().enumerate();
    let unseen = unseen.filter(|(_, file)| file.status != Status::Trusted);
    let (accepted, left_out): (Vec<_>, Vec<_>) = unseen.partition(|(index, file)| {
        !args.show && !review.is_rejected(*index) && (file.is_shared() || args.digest.is_none())
    });
    if !accepted.is_empty() && args.digest.is_none() {
        let question = format!("Trust {} in {project}?", count_files(accepted.len()));
        args.consent.ask(&question)?;
    }
    let mut gone: BTreeSet<PathBuf> = trust.files().collect();
    for file in &dossier.0 {
        gone.remove(&file.path);
    }
    if !args.show && (!accepted.is_empty() || !gone.is_empty()) {
        let contents = accepted.iter();
        let contents = contents.map(|(_, file)| (file.path.as_path(), Some(file.bytes())));
        trust.update(contents.chain(gone.iter().map(|path| (path.as_path(), None))))?;
    }

    let line = match (accepted.len(), left_out.len()) {
        _ if dossier.0.is_empty() => format!("{project} has no plugins or settings to trust."),
        (0, 0) => format!("Everything in {project} is trusted already."),
        (0, left) => format!("Not trusted in {project}: {}.", count_files(left)),
        (done, 0) => format!("Trusted {} in {project}.", count_files(done)),
        (done, left) => format!(
            "Trusted {} in {project}, and left out {left}.",
            count_files(done)
        ),
    };
    let json = json!({
        "project": project.to_string(),
        "digest": digest,
        "trusted": left_out.is_empty(),
        "files": review.files_json(),
    });
    Ok(args.consent.conclude(&line, &json)?)
}

fn withdraw(consent: Consent, options: &Options, trust: &mut Trust) -> anyhow::Result<()> {
    let project = options.project.display();
    let files: Vec<PathBuf> = trust.files().collect();
    let line = if files.is_empty() {
        format!("Nothing in {project} was trusted.")
    } else {
        // This can loosen too: the project's guards lose their grants, and bundled ones their settings.
        consent.ask(&format!("Withdraw the trust in {project}?"))?;
        trust.update(files.iter().map(|path| (path.as_path(), None)))?;
        format!(
            "Withdrew the trust in {} in {project}.",
            count_files(files.len())
        )
    };
    let names = files.iter();
    let names = names.map(|path| dossier::name_in(&options.project, path));
    let json = json!({ "project": project.to_string(), "withdrawn": Vec::from_iter(names) });
    Ok(consent.conclude(&line, &json)?)
}

fn count_files(count: usize) -> String {
    ui::count(count as u64, "file")
}
