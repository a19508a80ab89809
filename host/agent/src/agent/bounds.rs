//! How an agent's definition narrows what the session permits.

use std::path::PathBuf;
use std::sync::Arc;

use crate::permissions::{
    Access, Behavior, Decision, HookVerdict, Mode, Permissions, Request, Rule, RuleError,
};
use crate::tools::Workspace;

/// The default narrows nothing.
#[derive(Debug, Clone, Default)]
pub(crate) struct Bounds {
    /// The definition's `tools`.
    pub tools: Option<Vec<Rule>>,
    /// The modes and deny rules of this agent and of those above it.
    pub modes: Vec<Mode>,
    pub denied: Vec<Rule>,
    /// The one thing that it may do beyond the session's rules: keep notes here.
    pub memory: Option<PathBuf>,
}

impl Bounds {
    pub fn has(&self, tool: &str) -> bool {
        self.tools
            .as_ref()
            .is_none_or(|rules| rules.iter().any(|rule| rule.names(tool)))
    }

    /// The specifiers to which `tools` holds a tool, as in `Bash(git diff *)`, if it has no other entry for it.
    fn scopes(&self, tool: &str) -> Option<Vec<Rule>> {
        let rules: Vec<Rule> = self
            .tools
            .iter()
            .flatten()
            .filter(|rule| rule.names(tool))
            .cloned()
            .collect();
        (!rules.is_empty() && rules.iter().all(|rule| rule.rule_content.is_some())).then_some(rules)
    }

    /// Whether `Agent(one, other)`, if `tools` has such an entry, names this type.
    pub fn may_start(&self, agent_type: &str) -> bool {
        self.scopes("Agent").is_none_or(|rules| {
            let mut types = rules
                .iter()
                .flat_map(|rule| rule.rule_content.as_deref().unwrap_or_default().split(','));
            types.any(|name| [agent_type, "*"].contains(&name.trim()))
        })
    }

    /// Whether a call stays within the specifiers: whether they alone, as allow rules, would let it run.
    pub fn covers(&self, request: &Request, workspace: &Workspace) -> bool {
        if let Access::Agent(agent_type) = &request.access {
            return self.may_start(agent_type);
        }
        self.scopes(&request.tool).is_none_or(|rules| {
            let mut alone =
                Permissions::new(workspace.project().to_owned(), workspace.home().to_owned());
            alone.add_rules(Behavior::Allow, &rules).is_ok()
                && alone.decide(request, HookVerdict::Pass) == Decision::Run
        })
    }

    pub fn apply(&self, mut permissions: Arc<Permissions>) -> Result<Arc<Permissions>, RuleError> {
        if !self.modes.is_empty() || !self.denied.is_empty() || self.memory.is_some() {
            let own = Arc::make_mut(&mut permissions);
            own.set_mode(
                self.modes
                    .iter()
                    .fold(own.mode(), |mode, wanted| mode.narrowed_to(Some(*wanted))),
            );
            own.add_rules(Behavior::Deny, &self.denied)?;
            own.keep_notes_in(self.memory.clone());
        }
        Ok(permissions)
    }
}
