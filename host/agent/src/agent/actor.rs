//! Who an agent is: the part of it that its running calls and its subagents share.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use tenter_policy::{self as policy, Hook, Judgement, Moment, Opinion};
use tokio_util::sync::CancellationToken;

use super::plugin_tool::PluginTool;
use super::{Bounds, Inbox};
use crate::context::Instructions;
use crate::model::{Effort, Params};
use crate::permissions::Permissions;
use crate::session::Core;
use crate::tools::{Tool, Workspace};
use crate::{ContextUsage, Event, EventKind, Finding, Task, lock};

/// The room that is kept for the next reply and its results, and for writing a summary.
const COMPACTION_RESERVE: u64 = 33_000;

pub(crate) struct Actor {
    pub core: Arc<Core>,
    /// `None` for the main agent.
    pub task: Option<Arc<Task>>,
    pub workspace: Arc<Workspace>,
    pub inbox: Arc<Inbox>,
    pub model: Mutex<String>,
    pub effort: Option<Effort>,
    pub bounds: Bounds,
    /// The instruction files that it has been given.
    pub instructions: Mutex<Instructions>,
    /// Cancelled when the agent ends, which stops its background subagents.
    pub lifetime: CancellationToken,
    pub context_tokens: AtomicU64,
}

impl Actor {
    pub fn depth(&self) -> u32 {
        self.task.as_ref().map_or(0, |task| task.depth)
    }

    /// Waits while the reader is behind. With no reader left, the event is dropped.
    pub async fn emit(&self, kind: EventKind) {
        if let Some(events) = self.core.events.upgrade() {
            let _ = events
                .send(Event {
                    task: self.task.clone(),
                    kind,
                })
                .await;
        }
    }

    pub async fn notice(&self, text: String) {
        self.emit(EventKind::Notice(text)).await;
    }

    pub async fn report(&self, hook: Hook, findings: Vec<Finding>) {
        if !findings.is_empty() {
            self.emit(EventKind::Findings { hook, findings }).await;
        }
    }

    /// Tells the person what is ignored of a skill that has been loaded.
    pub async fn tell_of_skill(&self, name: &str) {
        let skill = self.core.context.skill(name);
        if let Some(notice) = skill.and_then(|skill| skill.notice.clone()) {
            self.notice(notice).await;
        }
    }

    pub fn params(&self) -> Params {
        self.core
            .catalog
            .params(&lock(&self.model), self.core.thinking, self.effort)
    }

    pub fn context_usage(&self) -> ContextUsage {
        let model = lock(&self.model).clone();
        let max_tokens = self.core.catalog.context_window(&model);
        let compact_at = max_tokens - COMPACTION_RESERVE.min(max_tokens / 4);
        ContextUsage {
            model,
            tokens: self.context_tokens.load(Ordering::Relaxed),
            max_tokens,
            compact_at,
        }
    }

    /// The session's permissions as they are now, narrowed for this agent.
    pub fn permissions(&self) -> Arc<Permissions> {
        let session = Arc::clone(&lock(&self.core.permissions));
        self.bounds
            .apply(session)
            .expect("the agent's rules were checked when it started")
    }

    pub fn may_use(&self, tool: &str) -> bool {
        self.bounds.has(tool) && self.permissions().offers(tool)
    }

    /// Puts in force whatever the last call did to the plugins, without waiting for the watcher.
    pub async fn refresh_plugins(&self) {
        self.core.host.refresh().await;
        for notice in self.core.host.take_notices() {
            self.notice(notice.to_string()).await;
        }
    }

    pub fn plugin_tools(&self) -> Vec<Arc<dyn Tool>> {
        let host = &self.core.host;
        let wrap = |tool: &Arc<_>| -> Arc<dyn Tool> {
            Arc::new(PluginTool {
                host: host.clone(),
                tool: Arc::clone(tool),
                session: self.whereabouts(),
            })
        };
        host.roster().tools.iter().map(wrap).collect()
    }

    /// Has the plugins and hooks judge something that this agent does.
    pub async fn dispatch(&self, moment: Moment) -> Judgement {
        let event = policy::Event {
            session: self.whereabouts(),
            moment,
        };
        let mut judgement = self
            .core
            .host
            .dispatch_with(&event, &self.core.handlers)
            .await;
        for warning in judgement.warnings.drain(..) {
            self.notice(warning).await;
        }
        judgement
    }

    fn whereabouts(&self) -> Arc<policy::Session> {
        Arc::new(policy::Session {
            id: self.core.id.to_string(),
            agent: "tenter".to_owned(),
            subagent: self.task.as_ref().map(|task| task.id.clone()),
            project: self.core.host.project().to_owned(),
            cwd: self.workspace.cwd(),
        })
    }
}

/// The rulings without their payloads, where a text that a later hook withheld may linger.
pub(crate) fn findings(judgement: &Judgement) -> Vec<Finding> {
    let mut findings = Vec::new();
    for Opinion {
        plugin,
        rulings,
        observed,
        ..
    } in &judgement.opinions
    {
        for ruling in rulings {
            let (rule, reason) = (ruling.rule.clone(), ruling.reason.clone());
            let finding = Finding {
                plugin: Arc::clone(plugin),
                rule,
                verdict: ruling.action.verdict(),
                reason,
                observed: *observed,
            };
            // A rewritten call is judged again, often with the same words.
            if !findings.contains(&finding) {
                findings.push(finding);
            }
        }
    }
    findings
}
