//! `tenter doctor`: proves that the guards are live in each agent, and finds what silently stops them.

mod inspect;
mod layers;
mod probe;
mod switches;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::ValueEnum;
use serde::Serialize;
use serde_json::{Value, json};
use tenter_runtime::policy::Mode;
use tenter_runtime::{Host, Lifetime, Options, Roster, files};

use super::install::Target;
use crate::output;
use crate::setup::PluginArgs;
use crate::ui::{BAD, BOLD, DIM, GOOD, WARNING, paint};
use layers::Layers;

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

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
enum Level {
    Ok,
    /// What Tenter cannot do there, whatever the settings.
    Note,
    Warning,
    /// Calls go unguarded, or are all blocked.
    Fault,
}

#[derive(PartialEq, Serialize)]
struct Finding {
    level: Level,
    text: String,
}

/// What was found about one subject, each thing once.
#[derive(Default, Serialize)]
struct Findings(Vec<Finding>);

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let host = Host::open(PluginArgs::default().options(Lifetime::OneShot)?)?;
    let roster = host.roster();
    let mut sections = vec![("policy", policy(&roster))];
    let mut installed = false;
    for &target in args
        .agent
        .as_ref()
        .map_or(Target::value_variants(), std::slice::from_ref)
    {
        let layers = Layers::read(target, host.options());
        let mut findings = Findings::default();
        if layers.mention_tenter() {
            installed = true;
            inspect::all(&layers, &mut findings);
            probe::run(&layers, &host, &mut findings);
            limits(target)
                .iter()
                .for_each(|limit| findings.add(Level::Note, *limit));
        } else {
            findings.add(
                Level::Note,
                format!("Not installed: run `tenter install {}`.", target.agent()),
            );
        }
        sections.push((target.agent().name(), findings));
    }
    if !installed {
        for finding in sections[1..]
            .iter_mut()
            .flat_map(|(_, findings)| &mut findings.0)
        {
            finding.level = Level::Fault;
        }
    }

    let faults: usize = sections
        .iter()
        .map(|(_, findings)| findings.count(Level::Fault))
        .sum();
    let digest = digest(&roster);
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
        match faults {
            0 => writeln!(out, "{}", paint(GOOD, "No faults."))?,
            1 => writeln!(out, "{}", paint(BAD, "1 fault."))?,
            _ => writeln!(out, "{}", paint(BAD, format!("{faults} faults.")))?,
        }
    }
    Ok(ExitCode::from(u8::from(faults > 0)))
}

/// Writes what, in the agent's settings, still keeps the hooks from running.
pub fn write_obstacles(out: &mut dyn Write, target: Target, options: &Options) -> io::Result<()> {
    let mut findings = Findings::default();
    inspect::all(&Layers::read(target, options), &mut findings);
    findings.0.retain(|finding| finding.level != Level::Ok);
    findings.write(out)
}

fn policy(roster: &Roster) -> Findings {
    let mut findings = Findings::default();
    let enabled = roster
        .plugins
        .iter()
        .filter(|plugin| plugin.terms().enabled);
    let names: Vec<String> = enabled
        .map(|plugin| match plugin.terms().mode {
            Mode::Enforce => plugin.name.to_string(),
            Mode::Observe => format!("{} (only observed)", plugin.name),
        })
        .collect();
    if names.is_empty() {
        findings.add(
            Level::Warning,
            "No plugin is in force; see `tenter plugin list`.",
        );
    } else {
        findings.add(Level::Ok, format!("In force: {}.", names.join(", ")));
    }
    for fault in &roster.faults {
        findings.add(
            if fault.observed {
                Level::Warning
            } else {
                Level::Fault
            },
            &fault.message,
        );
    }
    roster
        .problems
        .iter()
        .for_each(|problem| findings.add(Level::Warning, problem));
    findings
}

/// Names the builds in force and their terms, but no path, so that machines can be compared.
fn digest(roster: &Roster) -> String {
    let enabled = roster
        .plugins
        .iter()
        .filter(|plugin| plugin.terms().enabled);
    let plugins: Value = enabled
        .map(|plugin| {
            let terms = plugin.terms();
            let standing = format!("{:?}", terms.standing);
            json!([
                plugin.digest,
                standing,
                terms.mode,
                terms.grants,
                terms.limits,
                terms.rules,
                terms.settings
            ])
        })
        .collect();
    let mut policy = json!([
        plugins,
        roster
            .faults
            .iter()
            .map(|fault| &fault.name)
            .collect::<Vec<_>>()
    ]);
    policy.sort_all_objects();
    format!("sha256:{}", files::digest(policy.to_string().as_bytes()))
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

impl Findings {
    fn add(&mut self, level: Level, text: impl Into<String>) {
        let finding = Finding {
            level,
            text: text.into(),
        };
        if !self.0.contains(&finding) {
            self.0.push(finding);
        }
    }

    fn count(&self, level: Level) -> usize {
        self.0
            .iter()
            .filter(|finding| finding.level == level)
            .count()
    }

    fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        self.0.iter().try_for_each(|Finding { level, text }| {
            let label = match level {
                Level::Ok => paint(GOOD, "ok     "),
                Level::Note => paint(DIM, "note   "),
                Level::Warning => paint(WARNING, "warning"),
                Level::Fault => paint(BAD, "fault  "),
            };
            let text =
                tenter_runtime::policy::text::printable(text.trim()).replace('\n', "\n          ");
            writeln!(out, "  {label} {text}")
        })
    }
}
