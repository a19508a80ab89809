//! What an operator's command does to a plugin's table, and whether that has any effect.

use tenter_runtime::policy::{Grants, Layer, Mode, PluginTable, Source, Standing, Terms};

#[derive(Clone, Debug)]
pub enum Change {
    Enable,
    Disable,
    Observe,
    Grant(Grants),
    Revoke(Grants),
}

/// A plugin's place among the layers, and the layer to be changed.
pub struct Setting<'a> {
    pub home: Layer,
    pub standing: Standing,
    /// Every layer's table for the plugin.
    pub sources: Vec<Source<'a>>,
    pub target: Layer,
    /// Whether the target's file may loosen.
    pub trusted: bool,
}

impl Setting<'_> {
    /// The terms if the target's table were `table`, counting the layers up to `last`.
    pub fn terms_with(&self, table: &PluginTable, last: Layer) -> Terms {
        let mut sources = self.sources.clone();
        // An untrusted file's last trusted version applies before it, with the grants that both have.
        let last_trusted = sources
            .iter()
            .find(|it| it.layer == self.target && it.trusted && !self.trusted);
        let mut last_trusted = last_trusted.map(|it| it.table.clone()).unwrap_or_default();
        if let Some(grants) = &mut last_trusted.grants {
            grants.retain_common(&table.grants.clone().unwrap_or_default());
        }
        sources.retain(|it| it.layer <= last && it.layer != self.target);
        let layer = self.target;
        let tables = [(&last_trusted, true), (table, self.trusted)];
        sources.extend(tables.map(|(table, trusted)| Source {
            layer,
            table,
            trusted,
        }));
        sources.sort_by_key(|source| source.layer);
        Terms::settle(self.home, self.standing, &sources)
    }

    /// The grants that an edit of `table` starts from. A layer's grants replace those of earlier
    /// layers, except that a project's only add to those of another layer's plugin.
    fn starting_grants(&self, table: &PluginTable) -> Grants {
        match &table.grants {
            Some(grants) => grants.clone(),
            None if self.target == Layer::Project && self.home != Layer::Project => {
                Grants::default()
            }
            None => self.terms_with(table, self.target).grants,
        }
    }
}

impl Change {
    /// The target's table with this change made.
    pub fn apply(&self, setting: &Setting<'_>, before: &PluginTable) -> PluginTable {
        let now = setting.terms_with(before, setting.target);
        let mut table = before.clone();
        // The administrator's word counts even where it changes nothing: it binds the later layers.
        let binding = setting.target == Layer::System;
        let mut run_in = |mode| {
            if !now.enabled || binding {
                table.enabled = Some(true);
            }
            if now.mode != mode || binding || setting.terms_with(before, Layer::Flag).mode != mode {
                table.mode = Some(mode);
            }
        };
        match self {
            Change::Enable => run_in(Mode::Enforce),
            Change::Observe => run_in(Mode::Observe),
            Change::Disable => table.enabled = Some(false),
            Change::Grant(more) => {
                let mut grants = setting.starting_grants(before);
                grants.extend(&more.without(&grants));
                table.grants = Some(grants);
            }
            Change::Revoke(less) => {
                table.grants = Some(setting.starting_grants(before).without(less))
            }
        }
        table
    }

    /// Whether these terms are what the change asks for.
    pub fn holds_in(&self, terms: &Terms) -> bool {
        match self {
            Change::Enable => terms.enabled && terms.mode == Mode::Enforce,
            Change::Observe => terms.enabled && terms.mode == Mode::Observe,
            Change::Disable => !terms.enabled,
            Change::Grant(more) => more.without(&terms.grants).is_empty(),
            Change::Revoke(less) => less.without(&terms.grants) == *less,
        }
    }
}
