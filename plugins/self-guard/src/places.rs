//! The paths that the guards depend on.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use tenter_sdk::Call;
use tenter_sdk::glob::{self, Position};
use tenter_sdk::shell::changes::Effect;
use tenter_sensitive_paths::{AGENT_SETTINGS, fold, is_agent_folder, is_agent_settings};

use crate::finding::Rule;

/// No system opens a longer path.
const LONGEST_PATH: usize = 4096;

/// What is known about the paths of one call. The host is asked only if something is changed.
pub(crate) struct Places<'a> {
    call: &'a Call,
    own: OnceCell<Vec<String>>,
    settings: OnceCell<Vec<String>>,
    links: OnceCell<BTreeMap<String, String>>,
}

impl<'a> Places<'a> {
    pub(crate) fn new(call: &'a Call) -> Places<'a> {
        Places {
            call,
            own: OnceCell::new(),
            settings: OnceCell::new(),
            links: OnceCell::new(),
        }
    }

    /// The rule under which a change to this absolute path or pattern falls.
    pub(crate) fn rule_for(&self, path: &str, is_glob: bool, effect: Effect) -> Option<Rule> {
        if path.len() > LONGEST_PATH {
            return None;
        }
        self.rule_as_named(path, is_glob, effect).or_else(|| {
            let resolved = self
                .touched()
                .get(path)
                .filter(|resolved| *resolved != path)?;
            self.rule_as_named(resolved, is_glob, effect)
        })
    }

    /// The call's paths as it names them, each with where it really leads.
    pub(crate) fn touched(&self) -> &BTreeMap<String, String> {
        self.links.get_or_init(|| {
            let mut touched = BTreeMap::new();
            for path in self.call.paths() {
                touched.insert(path.named, path.resolved);
            }
            touched
        })
    }

    fn rule_as_named(&self, path: &str, is_glob: bool, effect: Effect) -> Option<Rule> {
        let folded = fold(path);
        // What `find` gives for all that is in a folder.
        let path = folded.strip_suffix("/**").unwrap_or(&folded);
        let reaches = |kept: &String| match glob::position(path, is_glob, kept) {
            Position::Within => true,
            Position::Above => effect == Effect::Remove,
            Position::Apart => false,
        };
        let own = self.own.get_or_init(|| {
            tenter_sdk::own_folders()
                .iter()
                .map(|own| fold(own))
                .collect()
        });

        if is_binary(path) {
            Some(Rule::Binary)
        } else if path.split('/').any(|part| part == ".tenter")
            || path.ends_with("/**/tenter.toml")
            || own.iter().any(reaches)
        {
            Some(Rule::OwnFiles)
        } else {
            let is_settings = is_agent_settings(path)
                || effect != Effect::Write && is_agent_folder(path)
                || is_glob && self.settings().iter().any(reaches);
            is_settings.then_some(Rule::AgentSettings)
        }
    }

    /// The agents' settings in the project and the home folder, to try a pattern on.
    fn settings(&self) -> &[String] {
        self.settings.get_or_init(|| {
            let session = tenter_sdk::session();
            let roots = [fold(&session.project), fold(&session.home)];
            let under = |file: &&str| roots.each_ref().map(|root| [root, "/", file].concat());
            AGENT_SETTINGS.iter().flat_map(under).collect()
        })
    }
}

fn is_binary(path: &str) -> bool {
    let path = path.strip_suffix(".exe").unwrap_or(path);
    let (folder, name) = path.rsplit_once('/').unwrap_or_default();
    // `$(which tenter)` is `$PATH/tenter`.
    matches!(name, "tenter" | "tenter-hook")
        && (folder.ends_with("/bin") || folder.ends_with("$path"))
}
