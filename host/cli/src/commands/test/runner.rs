//! Runs cases through the real dispatcher.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, bail};
use serde::Serialize;
use tenter_runtime::policy::{Config, Event, Grants, Layer, Mode, Session, Standing, Terms};
use tenter_runtime::{Host, Options, Specimen};

use super::case::{Case, Step, Suite};
use super::expect::{self, Mismatch};
use super::world::{PROJECT, Stage, locate};
use crate::commands::plugin::list;
use crate::ui;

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
    /// The plugins as they are before a case file has its say.
    host: Host,
    stage: Arc<Stage>,
    /// What each plugin that was named by its file wants, if it is granted nothing.
    wants: BTreeMap<String, Grants>,
    /// The rules of the plugins under test.
    rules: BTreeSet<RuleName>,
    reached: BTreeSet<RuleName>,
    /// The plugins that have been in force for any case.
    pub judges: BTreeSet<String>,
    announced: BTreeSet<String>,
}

impl Runner {
    pub fn new(mut options: Options) -> anyhow::Result<Runner> {
        let stage = Stage::new()?;
        stage.install(&mut options);
        for name in &options.only {
            let table = options.overrides.plugin.entry(name.clone()).or_default();
            (table.enabled, table.mode) = (Some(true), Some(Mode::Enforce));
        }
        let host = ui::while_busy("Compiling plugins", || Host::open(options))?;
        ensure_known(&host, &host.options().only)?;
        Ok(Runner {
            wants: ungranted_wants(&host)?,
            rules: rules_under_test(&host),
            reached: BTreeSet::new(),
            judges: BTreeSet::new(),
            announced: BTreeSet::new(),
            host,
            stage,
        })
    }

    /// The rules that no case has reached so far.
    pub fn unreached(&self) -> BTreeSet<RuleName> {
        &self.rules - &self.reached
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
        self.take_stock(&host);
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

    /// Notes what a case file is about to be run against.
    fn take_stock(&mut self, host: &Host) {
        self.rules.extend(rules_under_test(host));
        self.judges.extend(list::in_force(&host.roster()));
        if !host.options().isolated {
            // An untrusted or changed plugin is not tested as its author expects.
            let mut notices = host.take_notices();
            notices.retain(|notice| self.announced.insert(notice.to_string()));
            ui::notices(&notices);
        }
    }

    /// A host under a case file's terms.
    fn host_for(&self, config: &Config) -> anyhow::Result<Host> {
        if config.plugin.is_empty() && self.wants.is_empty() {
            return Ok(self.host.clone());
        }
        ensure_known(&self.host, config.plugin.keys())?;
        let mut options = Options::clone(self.host.options());
        let forced = std::mem::replace(&mut options.overrides, config.clone());
        let tables = &mut options.overrides.plugin;
        for (name, forced) in forced.plugin {
            let table = tables.entry(name).or_default();
            table.enabled = table.enabled.or(forced.enabled);
            table.mode = table.mode.or(forced.mode);
        }
        for (name, wants) in &self.wants {
            let table = tables.entry(name.clone()).or_default();
            table.grants.get_or_insert_with(|| wants.clone());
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
                        self.reached
                            .insert((opinion.plugin.clone(), ruling.rule.clone()));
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

/// Nothing real is within a plugin's reach here, so its author need not grant it what it wants.
fn ungranted_wants(host: &Host) -> anyhow::Result<BTreeMap<String, Grants>> {
    let (options, roster) = (host.options(), host.roster());
    let mut wants = BTreeMap::new();
    for file in options.plugins.iter().filter(|path| path.is_file()) {
        // The file is asked, since a plugin that lacks its settings is not in the roster.
        if let Ok(manifest) = Specimen::read(file)?.describe(options) {
            let sources = roster.sources(&manifest.name);
            let granted = Terms::settle(Layer::Flag, Standing::Trusted, &sources).grants;
            if granted.is_empty() && !manifest.wants.is_empty() {
                wants.insert(manifest.name, manifest.wants);
            }
        }
    }
    Ok(wants)
}

/// Bundled plugins are under test only if they are named.
fn rules_under_test(host: &Host) -> BTreeSet<RuleName> {
    let mut rules = BTreeSet::new();
    for plugin in &host.roster().plugins {
        let terms = plugin.terms();
        if terms.enabled && (plugin.layer != Layer::Bundled || !host.options().only.is_empty()) {
            let ids = plugin.manifest().rules.iter().map(|rule| &rule.id);
            let ids = ids.filter(|id| terms.rule_enabled(id));
            rules.extend(ids.map(|id| (plugin.name.clone(), id.clone())));
        }
    }
    rules
}

fn ensure_known<'a>(
    host: &Host,
    names: impl IntoIterator<Item = &'a String>,
) -> anyhow::Result<()> {
    let roster = host.roster();
    let loaded = roster.plugins.iter().map(|plugin| &*plugin.name);
    let known = BTreeSet::from_iter(loaded.chain(roster.dormant.iter().copied()));
    // A plugin that did not load has no name yet, and its fault is the better message.
    let is_unknown = |name: &&String| !known.contains(name.as_str()) && roster.faults.is_empty();
    let unknown = Vec::from_iter(names.into_iter().filter(is_unknown));
    match unknown.first() {
        None => Ok(()),
        Some(name) if host.options().only.is_empty() => bail!(
            "no plugin is called {name}; there are: {}",
            Vec::from_iter(known).join(", ")
        ),
        // `--only` hides the other plugins.
        Some(_) => {
            let mut options = Options::clone(host.options());
            options.only.clear();
            ensure_known(&host.reopen(options)?, unknown)
        }
    }
}
