//! One agent, be it the main one or a subagent: a conversation, its tools, and the loop over both.

mod actor;
mod answer;
mod ask;
mod bounds;
mod calls;
mod compact;
mod conversation;
mod gate;
mod inbox;
mod judge;
mod plugin_tool;
mod toolbox;
mod turn;

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Instant;

pub(crate) use self::actor::{Actor, findings};
pub(crate) use self::answer::AnswerTool;
pub(crate) use self::bounds::Bounds;
use self::conversation::Conversation;
pub(crate) use self::inbox::Inbox;
use self::toolbox::Toolbox;
pub use self::toolbox::reserved_tool_names;
pub(crate) use self::turn::{Turn, unless_interrupted};
use crate::model::Prefix;
use crate::permissions::Mode;
use crate::subagent::AgentTool;
use crate::tools::Tool;
use crate::transcript::{Restored, Transcript};
use crate::{Prompt, TaskUsage, lock};

/// The system prompt of a session that is given no other.
pub(crate) const SYSTEM_PROMPT: &str = include_str!("prompts/system.md");

/// What an agent is made from.
pub(crate) struct Brief {
    pub system: String,
    pub tools: Vec<Arc<dyn Tool>>,
    pub answer: Option<Arc<AnswerTool>>,
    pub max_turns: Option<u32>,
    /// What it is told before its first prompt, and again after a compaction.
    pub opening_notes: Vec<String>,
}

pub(crate) struct Agent {
    pub actor: Arc<Actor>,
    pub conversation: Conversation,
    /// What it will be told along with its next prompt.
    pub waiting_notes: Vec<String>,
    pub tool_uses: u32,
    toolbox: Toolbox,
    opening_notes: Vec<String>,
    /// Stored with the first prompt, so that a session without one leaves no file.
    unsaved_prefix: Option<Prefix>,
    max_turns: Option<u32>,
    /// Requests and stop hooks' objections since the user's last prompt. A task's report resets
    /// neither, or a model could outrun both limits by starting tasks.
    requests: u32,
    continuations: u32,
    /// Whether the model has replied since the conversation began or was compacted.
    has_replied: bool,
    needs_summary: bool,
    /// Whether the model believes itself in plan mode.
    plans: bool,
    started: Instant,
}

impl Agent {
    /// A resumed conversation keeps the system prompt and tools that it began with. Whatever
    /// differs now is said in a message.
    pub fn new(
        actor: Arc<Actor>,
        brief: Brief,
        transcript: Transcript,
        restored: Restored,
    ) -> Self {
        let Restored {
            history,
            prefix: stored,
            open_calls,
            context_tokens,
            ..
        } = restored;
        let tools = brief
            .tools
            .into_iter()
            .chain(AgentTool::of(&actor))
            .collect();
        let toolbox = Toolbox::new(
            &actor,
            tools,
            brief.answer,
            stored.as_ref().map(|prefix| prefix.tools.clone()),
        );
        let mut waiting_notes = Vec::new();
        if stored
            .as_ref()
            .is_some_and(|prefix| prefix.system != brief.system)
            && !brief.system.trim().is_empty()
        {
            waiting_notes.push(format!(
                "From here on, these instructions take the place of the system prompt:\n\n{}",
                brief.system
            ));
        }
        let is_stored = stored.is_some();
        let prefix = stored.unwrap_or_else(|| Prefix {
            system: brief.system,
            tools: toolbox.offered().to_vec(),
        });
        let has_replied = !history.is_empty();
        let mut conversation = Conversation::new(transcript, &prefix, history, context_tokens);
        for result in &open_calls {
            conversation.add_result(result, &result.content);
        }
        actor
            .context_tokens
            .store(conversation.tokens(), Ordering::Relaxed);
        Self {
            actor,
            conversation,
            waiting_notes,
            tool_uses: 0,
            toolbox,
            opening_notes: brief.opening_notes,
            unsaved_prefix: (!is_stored).then_some(prefix),
            max_turns: brief.max_turns,
            requests: 0,
            continuations: 0,
            has_replied,
            needs_summary: false,
            plans: false,
            started: Instant::now(),
        }
    }

    pub fn tool_names(&self) -> Vec<String> {
        self.toolbox.names(&self.actor)
    }

    pub fn task_usage(&self) -> TaskUsage {
        TaskUsage {
            total_tokens: self.conversation.tokens(),
            tool_uses: self.tool_uses,
            duration: self.started.elapsed(),
        }
    }

    /// `context` is what hooks want the model told with it.
    pub fn add_prompt(&mut self, prompt: &Prompt, context: Vec<String>) {
        if self.conversation.is_empty() || self.unsaved_prefix.is_some() {
            self.add_opening_notes();
        } else if self.conversation.first_prompt.is_none() {
            // It may have been resumed in another folder, on another day.
            self.add_surroundings();
        }
        for note in std::mem::take(&mut self.waiting_notes)
            .iter()
            .chain(&context)
        {
            self.conversation.add_note(note);
        }
        self.conversation
            .first_prompt
            .get_or_insert_with(|| prompt.text());
        self.conversation.add_prompt(&prompt.blocks);
        if let Some(prefix) = self.unsaved_prefix.take() {
            self.conversation.transcript.prefix(&prefix);
        }
        (self.requests, self.continuations) = (0, 0);
    }

    fn add_surroundings(&mut self) {
        let (project, os) = (
            self.actor.workspace.project().display(),
            std::env::consts::OS,
        );
        let (today, mode) = (
            jiff::Timestamp::now().strftime("%F"),
            self.actor.permissions().mode(),
        );
        self.conversation.add_note(&format!("Working directory: {project}\nPlatform: {os}\nDate (UTC): {today}\nPermission mode: {mode}"));
    }

    fn add_opening_notes(&mut self) {
        self.add_surroundings();
        self.opening_notes
            .iter()
            .for_each(|note| self.conversation.add_note(note));
        self.plans = false;
    }

    /// Tells the model what has changed since its last request.
    async fn add_news(&mut self) {
        self.actor.refresh_plugins().await;
        self.conversation
            .add_note(&self.toolbox.announcement(&self.actor));
        for report in self.actor.workspace.tasks().take_reports() {
            self.conversation.add_note(&report);
        }
        let plans = self.actor.permissions().mode() == Mode::Plan;
        if std::mem::replace(&mut self.plans, plans) != plans {
            self.conversation.add_note(match plans {
                true => "Plan mode is on: you can read and search, and every change is denied. Finish with a plan for the user.",
                false => "Plan mode is off: you may make changes again.",
            });
        }
    }

    pub fn add_costs(&mut self) {
        if self.actor.task.is_none() && !self.conversation.is_empty() {
            self.conversation
                .transcript
                .costs(&lock(&self.actor.core.costs));
        }
    }

    /// Writes what has been added to the transcript.
    pub async fn save(&mut self) {
        self.actor
            .context_tokens
            .store(self.conversation.tokens(), Ordering::Relaxed);
        if let Err(error) = self.conversation.transcript.flush() {
            let path = self.conversation.transcript.path().display();
            self.actor.notice(format!("cannot write {path}: {error}. The session goes on, but from here it cannot be resumed")).await;
        }
    }

    /// Stops its subagents, and saves the reports that no turn will read, so that a resume has them.
    pub async fn close(&mut self) {
        self.actor.lifetime.cancel();
        self.actor.workspace.tasks().stop_all();
        self.actor.inbox.wait_for_all_reports().await;
        let reports = self.actor.inbox.take_reports();
        if !reports.is_empty() {
            reports
                .iter()
                .for_each(|report| self.conversation.add_note(report));
            self.add_costs();
            self.save().await;
        }
    }
}
