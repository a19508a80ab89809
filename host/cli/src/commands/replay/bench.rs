//! A set of plugins that judges past events on a made-up machine.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::bail;
use serde::Serialize;
use tenter_runtime::log::{Excerpt, mask};
use tenter_runtime::policy::{Event, Judgement, Verdict};
use tenter_runtime::{Error, Folders, Host, Options};

use super::history::Past;
use crate::commands::log::show::rule_name;
use crate::commands::test::world::{Stage, World};
use crate::ui;

/// How many projects' hosts are kept at once.
const MOST_HOSTS: usize = 128;
const MOST_CAUSES: usize = 10;

pub struct Bench {
    /// Sees the machine that `tenter test` does.
    pub host: Host,
    pub stage: Arc<Stage>,
    given: World,
    by_project: HashMap<PathBuf, Host>,
}

/// What a set of plugins says about one event.
#[derive(Clone, Default, Serialize)]
pub struct Outcome {
    pub verdict: Verdict,
    /// Whether only an observed plugin gave that verdict, so that nothing would come of it yet.
    pub observed: bool,
    pub causes: Vec<Cause>,
}

/// A ruling that gave the verdict.
#[derive(Clone, Serialize)]
pub struct Cause {
    pub plugin: Arc<str>,
    pub rule: String,
    pub reason: String,
    /// Whether the plugin failed, so that it says nothing about the call.
    pub failed: bool,
}

impl Bench {
    pub fn new(options: Options, given: World) -> anyhow::Result<Bench> {
        let open = |options| ui::while_busy("Compiling plugins", || Host::open(options));
        Bench::on_new_stage(options, given, open)
    }

    /// The same plugins on a machine of their own, as it was at the start.
    pub fn twin(&self) -> anyhow::Result<Bench> {
        let options = Options::clone(self.host.options());
        Bench::on_new_stage(options, self.given.clone(), |options| {
            self.host.reopen(options)
        })
    }

    fn on_new_stage(
        mut options: Options,
        given: World,
        open: impl FnOnce(Options) -> Result<Host, Error>,
    ) -> anyhow::Result<Bench> {
        let stage = Stage::new()?;
        stage.install(&mut options);
        stage.add(&given)?;
        let host = open(options)?;
        if let Some(fault) = host.roster().faults.first() {
            bail!("{}", fault.message);
        }
        Ok(Bench {
            host,
            stage,
            given,
            by_project: HashMap::new(),
        })
    }

    /// Judges an event in its own project and at its own time.
    pub async fn judge(&mut self, past: &Past) -> anyhow::Result<Judgement> {
        let project = &past.event.session.project;
        if !self.by_project.contains_key(project) {
            if self.by_project.len() == MOST_HOSTS {
                self.by_project.clear();
            }
            let mut options = Options::clone(self.host.options());
            options.pretend = Some((self.folders_for(project), project.clone()));
            self.by_project
                .insert(project.clone(), self.host.reopen(options)?);
        }
        if let Some(time) = past.time.and_then(|time| time.try_into().ok()) {
            self.stage.set_clock(time);
        }
        Ok(self.by_project[project].dispatch(&past.event).await)
    }

    /// The folders of the user who worked in `project`, who may have been on another machine.
    pub fn folders_for(&self, project: &Path) -> Folders {
        let own = &self.host.options().folders;
        let is_home = |folder: &&Path| {
            let parent = folder.parent().and_then(Path::to_str);
            matches!(parent, Some("/home" | "/Users")) || *folder == Path::new("/root")
        };
        let home = project.ancestors().find(is_home);
        let Some(home) = home.filter(|_| !project.starts_with(&own.home)) else {
            return own.clone();
        };
        let moved = |folder: &PathBuf| {
            folder
                .strip_prefix(&own.home)
                .map_or(folder.clone(), |rest| home.join(rest))
        };
        Folders {
            home: home.to_owned(),
            user: moved(&own.user),
            cache: moved(&own.cache),
            state: moved(&own.state),
            ..own.clone()
        }
    }
}

/// The verdict if every observed plugin were enforced.
pub fn strictest(judgement: &Judgement) -> Verdict {
    let verdicts = judgement.opinions.iter().map(|opinion| opinion.verdict());
    verdicts.max().unwrap_or_default()
}

impl Outcome {
    /// The rulings that gave `verdict`, with no secrets in them.
    pub fn new(event: &Event, judgement: &Judgement, verdict: Verdict) -> Outcome {
        let excerpt = Excerpt::of_event(event);
        let observed = verdict != judgement.verdict;
        let opinions = judgement.opinions.iter();
        let rulings = opinions
            .filter(|opinion| opinion.observed == observed)
            .flat_map(|opinion| opinion.rulings.iter().map(move |ruling| (opinion, ruling)))
            .filter(|(_, ruling)| ruling.action.verdict() == verdict);
        let causes = rulings.take(MOST_CAUSES).map(|(opinion, ruling)| Cause {
            plugin: opinion.plugin.clone(),
            rule: mask(&ruling.rule).into_owned(),
            reason: excerpt.remark(&ruling.reason),
            failed: opinion.failure.is_some(),
        });
        Outcome {
            verdict,
            observed,
            causes: causes.collect(),
        }
    }
}

impl Cause {
    /// Such as `shell-guard/git.reset-hard`.
    pub fn name(&self) -> String {
        let name = rule_name(&self.plugin, &self.rule);
        if self.failed {
            name + " (failed)"
        } else {
            name
        }
    }
}
