//! Gives each candidate its terms, and puts the roster together.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use tenter_policy::{Layer, Mode, Standing, Terms, text};

use super::candidates::{Candidate, Finder};
use super::clashes::settle_name_clashes;
use super::configs::Configs;
use super::entry::Build;
use super::{Fault, Roster, Survey};
use crate::builds::{BuildError, Job};
use crate::code::Code;
use crate::sandbox::Charter;
use crate::{Options, Plugin, PluginTool, State, Trust};

/// Makes each roster, keeping what it can from the last.
pub(crate) struct Loader {
    options: Arc<Options>,
    finder: Finder,
    state: State,
    /// The files as they were for the last roster, if seeing them so again proves it current.
    seen: Option<Survey>,
    /// The last roster's code by job, so that a reload maps only what has changed.
    code: HashMap<String, Arc<Code>>,
}

impl Loader {
    pub(crate) fn new(options: Arc<Options>) -> Loader {
        Loader {
            finder: Finder::new(&options),
            state: State::new(&options.folders),
            options,
            seen: None,
            code: HashMap::new(),
        }
    }

    pub(crate) fn is_current(&self) -> bool {
        self.seen
            .as_ref()
            .is_some_and(|seen| *seen == Survey::take(&self.options))
    }

    pub(crate) fn load(&mut self) -> Roster {
        let options = self.options.clone();
        let survey = Survey::take(&options);
        let settled = survey.is_settled();
        self.finder.should_retry = false;

        let mut roster = Roster::default();
        let trust = survey.trust.as_ref().and_then(|record| {
            let fault = |error: crate::Error| {
                let (path, message) = (Some(record.path.clone()), error.to_string());
                roster.faults.push(Fault {
                    name: "tenter".to_owned(),
                    layer: Layer::Project,
                    path,
                    message,
                    observed: false,
                    managed: false,
                });
            };
            Trust::load(&options.folders, &options.project)
                .map_err(fault)
                .ok()
        });
        let configs = Configs::read(&options, &survey, trust.as_ref(), &mut roster);
        let mut candidates = self.finder.bundled(&options, &configs, &mut roster);
        for shelf in &survey.shelves {
            candidates.extend(self.finder.shelved(
                &options,
                &configs,
                shelf,
                trust.as_ref(),
                &mut roster,
            ));
        }
        settle_name_clashes(&mut candidates, &mut roster);

        for name in roster.dormant.clone() {
            roster.problems.extend(configs.explain_ignored(
                name,
                &configs.terms(name, Layer::Bundled, Standing::Trusted),
            ));
        }
        let names: HashSet<&str> = candidates
            .iter()
            .map(|candidate| &*candidate.name)
            .chain(roster.dormant.clone())
            .collect();
        roster
            .problems
            .extend(configs.explain_strays(|name| names.contains(name)));

        let last_code = std::mem::take(&mut self.code);
        let chosen = |candidate: &&Candidate| {
            options.only.is_empty() || options.only.contains(&candidate.name)
        };
        for candidate in candidates.iter().filter(chosen) {
            self.admit(candidate, &configs, &last_code, &mut roster);
        }
        offer_tools(&options, &mut roster);
        roster.configs = configs;
        self.seen = (settled && !self.finder.should_retry).then_some(survey);
        roster
    }

    fn admit(
        &mut self,
        candidate: &Candidate,
        configs: &Configs,
        last_code: &HashMap<String, Arc<Code>>,
        roster: &mut Roster,
    ) {
        let Candidate {
            layer,
            origin,
            name,
            ..
        } = candidate;
        let terms = configs.terms(name, *layer, candidate.standing);
        roster
            .problems
            .extend(configs.explain_ignored(name, &terms));
        let (build, job) = match self.configured(candidate, &terms, configs) {
            Ok(configured) => configured,
            Err(_) if !terms.enabled => return,
            Err(cause) => {
                let disable = format!("`tenter plugin disable {}`", text::shell_word(name));
                let message =
                    format!("{cause}. Calls are denied until it is mended or you run {disable}.");
                let (path, observed) = (origin.path().map(Into::into), terms.mode == Mode::Observe);
                return roster.faults.push(Fault {
                    name: name.clone(),
                    layer: *layer,
                    path,
                    message,
                    observed,
                    managed: terms.managed,
                });
            }
        };
        let runs_init = build.manifest.init && job.settings.is_none();
        let code = self.code.entry(job.key()).or_insert_with_key(|key| {
            last_code.get(key).cloned().unwrap_or_else(|| {
                Arc::new(Code::new(job, origin.clone(), self.finder.builds.clone()))
            })
        });
        let seen = self.options.as_seen();
        let plugin = Plugin {
            name: name.as_str().into(),
            digest: build.digest.clone(),
            layer: *layer,
            missing: terms
                .grants
                .missing(&build.manifest.wants, &seen.project, &seen.folders.home),
            origin: origin.clone(),
            charter: Arc::new(Charter {
                manifest: build.manifest.clone(),
                terms,
                digest: build.digest.clone(),
                state: Some(self.state.clone()),
                runs_init,
            }),
            code: code.clone(),
        };
        if plugin.terms().enabled {
            roster.problems.extend(shortfalls(&plugin, configs));
        }
        roster.plugins.push(Arc::new(plugin));
    }

    /// The candidate's build, if it has one and the settings suit it, and the job whose code serves.
    fn configured<'a>(
        &mut self,
        candidate: &'a Candidate,
        terms: &Terms,
        configs: &Configs,
    ) -> Result<(&'a Build, Job), String> {
        let build = candidate
            .build
            .as_ref()
            .map_err(|why| format!("{} did not load: {why}", candidate.place()))?;
        let job = build
            .configure(&self.finder.builds, &candidate.origin, terms)
            .map_err(|why| {
                self.finder.should_retry |= matches!(why, BuildError::Unavailable(_));
                format!(
                    "[plugin.{}.settings] in {} was refused: {why}",
                    candidate.name,
                    configs.places(&candidate.name)
                )
            })?;
        Ok((build, job))
    }
}

/// What keeps a plugin from working as its author or its operator meant.
fn shortfalls(plugin: &Plugin, configs: &Configs) -> Vec<String> {
    let (name, manifest, terms) = (&plugin.name, plugin.manifest(), plugin.terms());
    let mut problems = Vec::new();
    if terms.standing == Standing::Stranger {
        if plugin.layer == Layer::Project {
            problems.push(format!(
                "The project's plugin {name} can only deny or ask until you run `tenter trust`."
            ));
        }
    } else if !plugin.missing.is_empty() {
        problems.push(format!(
            "{name} wants more than it is granted. To grant it: {}",
            plugin.missing.command(name)
        ));
    }
    // A plugin that lists no rules takes their ids from its settings.
    for rule in terms.rules.keys().filter(|_| !manifest.rules.is_empty()) {
        if !manifest.rules.iter().any(|known| known.id == *rule) {
            problems.push(format!(
                "{}: {name} has no rule {rule}; `tenter plugin inspect {name}` lists them",
                configs.places(name)
            ));
        }
    }
    problems
}

fn offer_tools(options: &Options, roster: &mut Roster) {
    let trusted = |plugin: &&Arc<Plugin>| {
        plugin.terms().enabled && plugin.terms().standing == Standing::Trusted
    };
    for plugin in roster.plugins.iter().filter(trusted) {
        for (index, tool) in plugin.manifest().tools.iter().enumerate() {
            let rival = roster
                .tools
                .iter()
                .find(|offered| offered.info().name == tool.name)
                .map(|offered| &*offered.plugin.name);
            match rival.or(options.reserved_tools.contains(&tool.name).then_some("the agent")) {
                Some(rival) => roster.problems.push(format!(
                    "{}: its tool {} is not offered, since {rival} has one of that name. Rename one, or disable a plugin.",
                    plugin.path().map_or_else(|| plugin.name.to_string(), |path| path.display().to_string()),
                    tool.name
                )),
                None => roster.tools.push(Arc::new(PluginTool::new(plugin.clone(), index))),
            }
        }
    }
}
