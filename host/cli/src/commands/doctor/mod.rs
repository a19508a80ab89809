//! `tenter doctor`: proves that the guards are live in each agent, and finds what silently stops them.

mod policy;
mod probe;

use std::io::Write;
use std::process::ExitCode;

use clap::ValueEnum;
use serde_json::{Value, json};
use tenter_runtime::{Host, Lifetime};

use crate::output;
use crate::setup::PluginArgs;
use crate::ui::{self, BAD, BOLD, GOOD, paint};
use crate::wiring::findings::{Findings, Level};
use crate::wiring::layers::Layers;
use crate::wiring::{Scope, Target, inspect};

#[derive(clap::Args)]
#[command(
    after_help = "Run it in a project, whose settings can switch hooks off. Exits with 1 if it finds a fault."
)]
pub struct Args {
    /// Check this agent, instead of each one that Tenter is installed in
    #[arg(value_enum)]
    agent: Option<Target>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let host = Host::open(PluginArgs::default().options(Lifetime::OneShot)?)?;
    let targets = match &args.agent {
        Some(target) => std::slice::from_ref(target),
        None => Target::value_variants(),
    };
    let agents = Vec::from_iter(targets.iter().map(|&it| Layers::read(it, host.options())));
    // Few people have every agent, but one who has Tenter in none is not guarded.
    let absence = if agents.iter().any(Layers::mention_tenter) {
        Level::Note
    } else {
        Level::Fault
    };
    let mut sections = vec![("policy", policy::check(&host))];
    for layers in &agents {
        let findings = check_agent(layers, &host, absence);
        sections.push((layers.target.agent().name(), findings));
    }

    let faults: usize = sections
        .iter()
        .map(|(_, findings)| findings.count(Level::Fault))
        .sum();
    let digest = policy::digest(&host.roster());
    let out = &mut output::verbatim_if(args.json);
    if args.json {
        let findings: Value = sections
            .iter()
            .map(|(name, findings)| (*name, json!(findings)))
            .collect();
        writeln!(
            out,
            "{}",
            json!({ "faults": faults, "digest": digest, "findings": findings })
        )?;
    } else {
        for (name, findings) in &sections {
            writeln!(out, "{}", paint(BOLD, name))?;
            findings.write(out)?;
        }
        writeln!(out, "\nPolicy digest: {digest}")?;
        let conclusion = match faults {
            0 => paint(GOOD, "No faults."),
            _ => paint(BAD, ui::count(faults as u64, "fault") + "."),
        };
        writeln!(out, "{conclusion}")?;
    }
    Ok(ExitCode::from(u8::from(faults > 0)))
}

/// `absence` is how bad it is if Tenter is not installed there.
fn check_agent(layers: &Layers, host: &Host, absence: Level) -> Findings {
    if !layers.mention_tenter() {
        let mut findings = Findings::default();
        let mend = layers.reinstall(Scope::User);
        findings.add(absence, format!("Not installed: run {mend}."));
        return findings;
    }
    let mut findings = inspect::all(layers);
    probe::run(layers, host, &mut findings);
    for limit in limits(layers.target) {
        findings.add(Level::Note, *limit);
    }
    findings
}

/// What no hook can guard in this agent.
fn limits(target: Target) -> &'static [&'static str] {
    match target {
        Target::ClaudeCode => &[
            "Not guarded: a failed command's output reaches the model unchanged, and so does a file named with @ in a prompt.",
            "Not guarded: `claude --bare` runs no hooks.",
        ],
        Target::Codex => &[
            "Not guarded: hosted tools, such as web search, fire no hook, and a command's own working directory is not reported.",
            "Not guarded: what the model types into a running command, and that command's output until it ends.",
            "Codex cannot ask, so a call that needs approval is denied until you run `tenter allow`.",
        ],
        Target::Gemini => &[
            "Not guarded: a call goes ahead if the hook is killed, since Gemini CLI has no fail-closed option.",
            "Gemini CLI cannot ask, so a call that needs approval is denied until you run `tenter allow`.",
        ],
    }
}
