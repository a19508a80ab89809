//! The terms under which one plugin runs, settled from every layer's table for it.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::{Map, Value};

use crate::{
    Action, Answer, Grants, Hook, Layer, Level, Limits, Manifest, Mode, PluginTable, Power, Ruling,
};

/// One layer's table for a plugin.
#[derive(Clone, Copy, Debug)]
pub struct Source<'a> {
    /// The layer whose file holds the table.
    pub layer: Layer,
    /// The table.
    pub table: &'a PluginTable,
    /// False for a project's file that has not been trusted as it now is.
    pub trusted: bool,
}

/// How far a plugin's own file is trusted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Standing {
    /// It gets what it wants and is granted.
    #[default]
    Trusted,
    /// It gets nothing, offers no tools, and can only deny or ask.
    Stranger,
}

/// How a plugin runs.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Terms {
    /// How far its file is trusted.
    pub standing: Standing,
    /// Whether it runs at all.
    pub enabled: bool,
    /// Whether its verdicts are acted on.
    pub mode: Mode,
    /// What the operator grants, wanted or not.
    pub grants: Grants,
    /// What a call may use up.
    pub limits: Limits,
    /// The rules whose level is changed.
    pub rules: BTreeMap<String, Level>,
    /// Its own settings.
    pub settings: Map<String, Value>,
    /// Whether the administrator installed or configured it, so that later layers can only tighten.
    pub managed: bool,
    /// The keys that were ignored because they would loosen, each with the layer that set it.
    #[serde(skip)]
    pub ignored: Vec<(Layer, &'static str)>,
}

impl Terms {
    /// Settles the terms of a plugin that lives in layer `home`. `sources` are in layer order.
    pub fn settle(home: Layer, standing: Standing, sources: &[Source<'_>]) -> Terms {
        let mut terms = Terms {
            standing,
            enabled: true,
            managed: home == Layer::System,
            ..Terms::default()
        };
        let mut disabled_by = Layer::Bundled;
        for source in sources {
            let (table, layer) = (source.table, source.layer);
            let mut ignore = |key: &'static str| terms.ignored.push((layer, key));
            let may_widen = source.trusted && !(terms.managed && layer > Layer::System);
            // A plugin that can only deny or ask gains nothing from its own project's settings.
            let may_loosen =
                may_widen || (home == layer && standing == Standing::Stranger && !terms.managed);
            let may_switch_off = may_loosen && (home == layer || layer != Layer::Project);

            match table.enabled {
                Some(false) if may_switch_off => (terms.enabled, disabled_by) = (false, layer),
                Some(true)
                    if may_loosen && (layer != Layer::Project || disabled_by == Layer::Bundled) =>
                {
                    terms.enabled = true;
                }
                Some(enabled) if enabled != terms.enabled => ignore("enabled"),
                // What is bundled off is only waiting to be configured.
                None if may_loosen
                    && disabled_by == Layer::Bundled
                    && !table.settings.is_empty() =>
                {
                    terms.enabled = true;
                }
                _ => {}
            }
            match table.mode {
                Some(Mode::Observe) if may_switch_off => terms.mode = Mode::Observe,
                Some(Mode::Enforce) if may_widen || terms.grants.verdicts.is_empty() => {
                    terms.mode = Mode::Enforce
                }
                Some(mode) if mode != terms.mode => ignore("mode"),
                _ => {}
            }
            match &table.grants {
                Some(grants) if may_widen && may_switch_off => terms.grants = grants.clone(),
                // Taking a grant from another layer's guard could disable it.
                Some(grants) if may_widen => terms.grants.extend(grants),
                Some(grants) if !grants.is_empty() && *grants != terms.grants => ignore("grants"),
                _ => {}
            }
            // A lower limit is no tightening: a stop hook that runs out of time lets the turn end.
            if may_widen {
                terms.limits.apply(&table.limits);
            } else if table.limits != Limits::default() {
                ignore("limits");
            }
            for (rule, &level) in &table.rules {
                if may_loosen || level >= terms.rules.get(rule).copied().unwrap_or(Level::Deny) {
                    terms.rules.insert(rule.clone(), level);
                } else {
                    ignore("rules");
                }
            }
            for (key, value) in &table.settings {
                if may_loosen {
                    terms.settings.insert(key.clone(), value.clone());
                } else if terms.settings.get(key) != Some(value) {
                    ignore("settings");
                }
            }
            terms.managed |= layer == Layer::System;
        }
        terms.ignored.dedup();
        if standing == Standing::Stranger {
            terms.grants = Grants::default();
        }
        terms
    }

    /// Whether the plugin is called for this hook, if its manifest names it.
    pub fn admits(&self, hook: Hook) -> bool {
        self.enabled
            && (self.standing == Standing::Trusted
                || matches!(hook, Hook::PreToolUse | Hook::PromptSubmit))
    }

    /// Whether the operator has left this rule on.
    pub fn rule_enabled(&self, rule: &str) -> bool {
        self.rules.get(rule) != Some(&Level::Off)
    }

    /// Whether the plugin wants and is granted a verdict that widens.
    pub fn empowers(&self, manifest: &Manifest, power: Power) -> bool {
        self.grants.verdicts.contains(&power) && manifest.wants.verdicts.contains(&power)
    }

    /// Brings a plugin's answer within these terms.
    pub fn temper(&self, manifest: &Manifest, answer: &mut Answer) {
        if self.standing == Standing::Stranger {
            answer.context.clear();
        }
        answer.rulings.retain_mut(|ruling| {
            match (self.rules.get(&ruling.rule), &ruling.action) {
                (Some(Level::Off), _) => return false,
                (Some(Level::Ask), Action::Deny | Action::Allow | Action::Rewrite(_)) => {
                    ruling.action = Action::Ask
                }
                (Some(Level::Deny), Action::Ask | Action::Allow | Action::Rewrite(_)) => {
                    ruling.action = Action::Deny
                }
                _ => {}
            }
            let (power, fallback) = match ruling.action {
                Action::Allow => return self.empowers(manifest, Power::Allow),
                Action::Rewrite(_) => (Power::RewriteInput, Action::Ask),
                Action::Replace(_) => (Power::RewriteOutput, Action::Withhold),
                _ => return true,
            };
            if !self.empowers(manifest, power) {
                let mend = self.mend_for(manifest, power);
                *ruling = Ruling {
                    action: fallback,
                    rule: ruling.rule.clone(),
                    reason: format!("{} ({mend})", ruling.reason),
                };
            }
            true
        });
    }

    fn mend_for(&self, manifest: &Manifest, power: Power) -> String {
        if self.standing == Standing::Stranger {
            "Its change was not made, since the plugin is not trusted: see `tenter trust`."
                .to_owned()
        } else if manifest.wants.verdicts.contains(&power) {
            let grant = Grants {
                verdicts: vec![power],
                ..Grants::default()
            };
            format!(
                "Its change was not made, for lack of a grant: `{}`.",
                grant.command(&manifest.name)
            )
        } else {
            format!(
                "Its change was not made, since its manifest does not want the `{power}` verdict."
            )
        }
    }
}

impl Action {
    /// What follows when a handler fails: a guard that fails, blocks. `may_replace` says whether
    /// the handler could have changed the output, so that something may have gone unhidden.
    pub fn on_failure(hook: Hook, may_replace: bool) -> Option<Action> {
        match hook {
            Hook::PreToolUse | Hook::PromptSubmit => Some(Action::Deny),
            Hook::PostToolUse => may_replace.then_some(Action::Withhold),
            Hook::Stop | Hook::SubagentStop | Hook::SessionStart | Hook::SessionEnd => None,
        }
    }
}
