//! Runs cases through the real dispatcher.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, bail};
use serde::Serialize;
use tenter_runtime::policy::{Config, Event, Layer, Mode, Session};
use tenter_runtime::{Host, Options, Roster, Specimen};

use super::case::{Case, Step, Suite};
use super::expect::{self, Mismatch};
use super::world::{PROJECT, Stage, locate};

/// How one case went.
#[derive(Serialize)]
pub struct Outcome {
    pub file: PathBuf,
    pub line: usize,
    pub name: String,
    /// Empty if it passed.
    pub mismatches: Vec<Mismatch>,
    /// What the plugins printed, if it failed.
    pub printed: String,
}

/// A rule, by its plugin's name and its id.
pub type RuleName = (Arc<str>, String);

pub struct Runner {
    /// The host for files that configure nothing.
    host: Host,
    stage: Arc<Stage>,
    /// The rules of the plugins under test that no case has reached so far.
    pub unreached: BTreeSet<RuleName>,
}

impl Runner {
    pub fn new(mut options: Options) -> anyhow::Result<Runner> {
        let stage = Stage::new()?;
        stage.install(&mut options);
        let host = Host::open(options.clone())?;
        let roster = host.roster();
        ensure_known(&roster, &options.only)?;
        for name in &options.only {
            let table = options.overrides.plugin.entry(name.clone()).or_default();
            (table.enabled, table.mode) = (Some(true), Some(Mode::Enforce));
        }
        // Nothing real is within its reach, so an author need not grant a plugin what it wants.
        let named = options.plugins.clone();
        let is_named_file = |path: &Path| named.iter().any(|named| named == path);
        for plugin in roster.plugins.iter().filter(|plugin| {
            plugin.path().is_some_and(is_named_file) && plugin.terms().grants.is_empty()
        }) {
            options
                .overrides
                .plugin
                .entry(plugin.name.to_string())
                .or_default()
                .grants = Some(plugin.manifest().wants.clone());
        }
        // One that needs settings does not load until a case file supplies them.
        let mut unreached = BTreeSet::new();
        let unloaded = roster.faults.iter().filter_map(|it| it.path.as_deref());
        for path in unloaded.filter(|path| is_named_file(path)) {
            if let Ok(manifest) = Specimen::read(path)?.describe(&options) {
                let name: Arc<str> = manifest.name.as_str().into();
                unreached.extend(manifest.rules.into_iter().map(|it| (name.clone(), it.id)));
                let table = options.overrides.plugin.entry(manifest.name).or_default();
                table.grants = Some(manifest.wants);
            }
        }
        let host = host.reopen(options)?;
        if !host.options().isolated && host.roster().faults.is_empty() {
            // An untrusted or changed plugin is not tested as its author expects.
            crate::ui::notices(&host.take_notices());
        }

        let roster = host.roster();
        let under_test = roster.plugins.iter().filter(|plugin| {
            plugin.terms().enabled
                && (plugin.layer != Layer::Bundled || !host.options().only.is_empty())
        });
        let rules = under_test.flat_map(|plugin| {
            let rules = plugin
                .manifest()
                .rules
                .iter()
                .filter(|rule| plugin.terms().rule_enabled(&rule.id));
            rules.map(|rule| (plugin.name.clone(), rule.id.clone()))
        });
        unreached.extend(rules);
        Ok(Runner {
            unreached,
            host,
            stage,
        })
    }

    /// Runs the chosen cases of a file, and those of a sequence that lead up to them.
    pub async fn run(
        &mut self,
        suite: &Suite,
        chosen: impl Fn(&Case) -> bool,
    ) -> anyhow::Result<Vec<Outcome>> {
        let Some(last) = suite.cases.iter().rposition(&chosen) else {
            return Ok(Vec::new());
        };
        let host = self
            .host_for(&suite.config)
            .with_context(|| suite.path.display().to_string())?;
        if let Some(fault) = host.roster().faults.first() {
            bail!("{}: {}", suite.path.display(), fault.message);
        }
        let mut outcomes = Vec::new();
        for (index, case) in suite.cases[..=last]
            .iter()
            .enumerate()
            .filter(|(_, case)| suite.sequence || chosen(case))
        {
            if index == 0 || !suite.sequence {
                self.stage.clear()?;
                self.stage.add(&suite.given)?;
            }
            self.stage.add(&case.spec.given)?;
            let (mismatches, mut printed) = self.run_case(&host, case).await;
            if mismatches.is_empty() {
                printed.clear();
            }
            if chosen(case) {
                outcomes.push(Outcome {
                    file: suite.path.clone(),
                    line: case.line,
                    name: case.name.clone(),
                    mismatches,
                    printed,
                });
            }
        }
        Ok(outcomes)
    }

    fn host_for(&self, config: &Config) -> anyhow::Result<Host> {
        if config.plugin.is_empty() {
            return Ok(self.host.clone());
        }
        ensure_known(&self.host.roster(), config.plugin.keys())?;
        let mut options = Options::clone(self.host.options());
        for (name, table) in &config.plugin {
            let mut table = table.clone();
            if let Some(base) = options.overrides.plugin.remove(name) {
                (table.enabled, table.mode) =
                    (table.enabled.or(base.enabled), table.mode.or(base.mode));
                table.grants = table.grants.or(base.grants);
            }
            options.overrides.plugin.insert(name.clone(), table);
        }
        Ok(self.host.reopen(options)?)
    }

    async fn run_case(&mut self, host: &Host, case: &Case) -> (Vec<Mismatch>, String) {
        let spec = &case.spec;
        let session = Arc::new(Session {
            id: spec.session.clone().unwrap_or_else(|| "test".to_owned()),
            agent: "tenter".to_owned(),
            subagent: spec.subagent.clone(),
            project: PROJECT.into(),
            cwd: locate(spec.cwd.as_deref().unwrap_or(PROJECT)),
        });
        match &case.step {
            Step::Dispatch(moment) => {
                let judgement = host
                    .dispatch(&Event {
                        session,
                        moment: moment.clone(),
                    })
                    .await;
                for opinion in &judgement.opinions {
                    for ruling in &opinion.rulings {
                        self.unreached
                            .remove(&(opinion.plugin.clone(), ruling.rule.clone()));
                    }
                }
                let printed = judgement
                    .opinions
                    .iter()
                    .map(|opinion| opinion.printed.as_str())
                    .collect();
                (expect::of_judgement(spec, &judgement), printed)
            }
            Step::Run(call) => match host.tool(&call.name) {
                Some(tool) => {
                    let reply = host.call_tool(&tool, session, call.input.clone()).await;
                    (expect::of_reply(spec, &reply), reply.printed)
                }
                None => (
                    vec![Mismatch::new("tool", &call.name, "no plugin offers it")],
                    String::new(),
                ),
            },
        }
    }
}

fn ensure_known<'a>(
    roster: &Roster,
    names: impl IntoIterator<Item = &'a String>,
) -> anyhow::Result<()> {
    let loaded = roster
        .plugins
        .iter()
        .map(|plugin| &*plugin.name)
        .chain(roster.dormant.iter().copied());
    let known: BTreeSet<&str> = loaded.collect();
    match names
        .into_iter()
        .find(|name| !known.contains(name.as_str()))
    {
        // A plugin that did not load has no name yet, and its fault is the better message.
        Some(name) if roster.faults.is_empty() => bail!(
            "no plugin is called {name}; there are: {}",
            Vec::from_iter(known).join(", ")
        ),
        _ => Ok(()),
    }
}
