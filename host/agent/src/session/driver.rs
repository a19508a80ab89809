//! The session's task: takes prompts and reports from the inbox, and runs a turn for each.

use std::sync::Arc;
use std::time::Instant;

use tenter_policy::{Hook, Moment, Verdict, text};
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;

use super::Handle;
use crate::agent::{Actor, Agent, Turn, findings, unless_interrupted};
use crate::{Ending, Event, EventKind, Prompt, SessionInfo, TurnResult, lock};

/// How much the judge of `auto` mode is shown of what the user has asked.
const JUDGED_PROMPTS: usize = 5;
const JUDGED_PROMPT_BYTES: usize = 20_000;

pub(super) struct Driver {
    pub agent: Agent,
    /// The only strong sender, so that the events end when this task does.
    pub _events: mpsc::Sender<Event>,
    pub _scratch: Option<tempfile::TempDir>,
    /// What start-up has to tell the person.
    pub notices: Vec<String>,
    pub resumed: bool,
}

impl Driver {
    pub fn handle(&self) -> Handle {
        Handle {
            main: Arc::clone(&self.agent.actor),
        }
    }

    pub async fn run(mut self) {
        let main = Arc::clone(&self.agent.actor);
        for notice in std::mem::take(&mut self.notices) {
            main.notice(notice).await;
        }
        tokio::select! {
            biased;
            () = self.converse(&main) => {}
            () = announce_reloads(&main) => {}
        }
        self.agent.close().await;
        // A handle may keep the workspace past the session's end.
        main.workspace.raw_outputs.delete();
        let judgement = main.dispatch(Moment::SessionEnd("other".into())).await;
        main.report(Hook::SessionEnd, findings(&judgement)).await;
    }

    async fn converse(&mut self, main: &Actor) {
        let source = if self.resumed { "resume" } else { "startup" };
        let started = main
            .lifetime
            .run_until_cancelled(main.dispatch(Moment::SessionStart(source.into())))
            .await;
        self.agent
            .waiting_notes
            .extend(started.unwrap_or_default().context);

        while main.inbox.wait_for_work().await && !main.lifetime.is_cancelled() {
            let (prompts, cancel) = main.inbox.begin_turn();
            let result = self.turn(main, prompts, &cancel).await;
            main.inbox.end_turn();
            // With no prompt to come, a later report could only paper over the failure.
            let gives_up = result.ending != Ending::Completed && !main.inbox.expects_prompts();
            main.emit(EventKind::Result(Box::new(result))).await;
            if gives_up {
                self.agent.close().await;
            }
            if gives_up || main.inbox.is_idle() {
                main.emit(EventKind::Idle).await;
            }
        }
    }

    async fn turn(
        &mut self,
        main: &Actor,
        prompts: Vec<Prompt>,
        cancel: &CancellationToken,
    ) -> TurnResult {
        let (began, calls_before, from_task) =
            (Instant::now(), self.agent.tool_uses, prompts.is_empty());
        main.emit(EventKind::TurnStarted(Box::new(self.info())))
            .await;
        main.refresh_plugins().await;
        let mut turn = Turn::default();
        let ending = match prompts.first().and_then(Prompt::command) {
            Some(("compact", focus)) => {
                unless_interrupted(cancel, self.agent.compact(false, focus))
                    .await
                    .err()
                    .unwrap_or(Ending::Completed)
            }
            _ => match unless_interrupted(cancel, self.accept(main, prompts)).await {
                Ok(()) => self.agent.work(&mut turn, cancel).await,
                Err(ending) => ending,
            },
        };
        self.agent.add_costs();
        if let Some(prompt) = lock(&main.core.recent_prompts).last() {
            self.agent.conversation.transcript.last_prompt(prompt);
        }
        self.agent.save().await;
        TurnResult {
            session_id: main.core.id,
            ending,
            text: turn.text,
            structured_output: turn.structured_output,
            stop_reason: turn.stop_reason,
            from_task,
            tool_calls: self.agent.tool_uses - calls_before,
            usage: turn.usage,
            costs: self.handle().costs(),
            denials: std::mem::take(&mut lock(&main.core.denials)),
            duration: began.elapsed(),
            api_duration: turn.api_duration,
        }
    }

    /// A prompt that the hooks refuse reaches neither the model nor the transcript.
    async fn accept(&mut self, main: &Actor, prompts: Vec<Prompt>) -> Result<(), Ending> {
        let (mut refusal, mut accepted) = (None, false);
        for prompt in prompts {
            let mut words = prompt.text();
            let judgement = main
                .dispatch(Moment::PromptSubmit(words.as_str().into()))
                .await;
            main.report(Hook::PromptSubmit, findings(&judgement)).await;
            if judgement.verdict == Verdict::Deny {
                refusal = Some(format!("the prompt was refused by {}", judgement.reason()));
            } else if prompt.blocks.is_empty() {
                refusal = Some("the prompt is empty".to_owned());
            } else {
                self.agent.make_room().await?;
                let prompt = expanded(main, prompt).await;
                self.agent.add_prompt(&prompt, judgement.context);
                accepted = true;

                text::shorten(&mut words, JUDGED_PROMPT_BYTES);
                let mut recent = lock(&main.core.recent_prompts);
                recent.push(words);
                if recent.len() > JUDGED_PROMPTS {
                    recent.remove(0);
                }
            }
        }
        refusal
            .filter(|_| !accepted)
            .map_or(Ok(()), |refusal| Err(Ending::Failed(refusal)))
    }

    fn info(&self) -> SessionInfo {
        let main = &self.agent.actor;
        let handle = self.handle();
        SessionInfo {
            id: main.core.id,
            cwd: main.workspace.project().to_owned(),
            transcript: self.agent.conversation.transcript.path().to_owned(),
            model: lock(&main.model).clone(),
            scripted: main.core.model.is_scripted(),
            mode: main.permissions().mode(),
            tools: self.agent.tool_names(),
            agents: handle.agents().keys().cloned().collect(),
            skills: main
                .core
                .context
                .skills
                .iter()
                .filter(|skill| skill.is_for_model())
                .map(|skill| skill.name.clone())
                .collect(),
            commands: handle.commands().into_keys().collect(),
            mcp_servers: handle.mcp_status(),
        }
    }
}

/// What a prompt of the form `/name arguments` stands for. Any other stays as it is.
async fn expanded(main: &Actor, prompt: Prompt) -> Prompt {
    if let Some((name, arguments)) = prompt.command()
        && let Some(skill) = main.core.context.skill(name)
        && skill.is_for_person()
    {
        main.tell_of_skill(name).await;
        return skill.expand(arguments).into();
    }
    prompt
}

/// Tells of each reload as it happens, also while the session is idle or a tool is slow. Never returns.
async fn announce_reloads(main: &Actor) {
    let mut rosters = main.core.host.subscribe();
    let watcher = main.core.host.watch();
    if let Err(error) = &watcher {
        main.notice(format!(
            "plugins are reloaded only before each request and call: {error}"
        ))
        .await;
    }
    while rosters.changed().await.is_ok() {
        main.refresh_plugins().await;
    }
    std::future::pending().await
}
