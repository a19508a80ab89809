//! Turns options into a session that is ready to run.

use std::collections::HashSet;
use std::path::Path;
use std::sync::{Arc, Mutex};

use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;

use super::core::Limits;
use super::driver::Driver;
use super::resume::{self, Opened};
use super::sources::Sources;
use super::{Core, Options, rule_names};
use crate::agent::{Actor, Agent, AnswerTool, Bounds, Brief, SYSTEM_PROMPT, reserved_tool_names};
use crate::hooks::{self, Surroundings};
use crate::mcp::Servers;
use crate::model::{Api, Catalog, Model};
use crate::subagent::{self, Outfit};
use crate::tools::{self, Workspace};
use crate::{AgentDefinition, Event, EventKind, StartError, lock};

pub(super) async fn assemble(
    mut options: Options,
    events: mpsc::Sender<Event>,
) -> Result<Driver, StartError> {
    let cwd = options
        .cwd
        .canonicalize()
        .map_err(|error| StartError::file(&options.cwd, error))?;
    let mut sources = Sources::load(&options, &cwd)?;
    let (mut notices, usual_model) = (std::mem::take(&mut sources.notices), sources.model.take());
    notices.extend(rule_names::check(&sources.permissions, &options)?);
    let answer = options
        .output_schema
        .take()
        .map(AnswerTool::new)
        .transpose()?
        .map(Arc::new);
    let mut opened = resume::open(&options, &sources.config_dir, &cwd)?;
    let core = build_core(&mut options, sources, &opened, &cwd, &events).await?;
    notices.extend(core.servers.failures());
    let unknown = core
        .built_in_tools
        .iter()
        .flatten()
        .filter(|name| !reserved_tool_names().contains(name));
    notices.extend(
        unknown.map(|name| format!("--tools names {name}, which is no built-in tool of Tenter's")),
    );

    let name = options.agent.as_deref();
    let role = match name {
        Some(name) => subagent::find(&core.agents, name)
            .map_err(StartError::Options)?
            .clone(),
        None => AgentDefinition {
            prompt: SYSTEM_PROMPT.to_owned(),
            ..AgentDefinition::default()
        },
    };
    let outfit = Outfit::new(&core, name.unwrap_or_default(), &role, &Bounds::default())
        .await
        .map_err(StartError::Options)?;
    let resumed = opened.restored.is_some();
    if let Some(prompt) = role.initial_prompt.filter(|_| !resumed) {
        core.inbox.post_prompt(prompt.into());
    }
    let system = [
        options.system_prompt.or(Some(role.prompt)),
        options.append_system_prompt,
    ];
    let brief = Brief {
        system: system
            .into_iter()
            .flatten()
            .collect::<Vec<_>>()
            .join("\n\n"),
        tools: outfit.tools,
        answer,
        max_turns: options.max_turns.or(role.max_turns),
        opening_notes: outfit.notes,
    };
    let model = options
        .model
        .or(role.model.filter(|name| name != "inherit"))
        .or(usual_model);
    let home = core.host.options().folders.home.clone();
    let actor = Actor {
        task: None,
        workspace: Arc::new(Workspace::new(
            cwd,
            home,
            opened.results,
            core.env.overlay(),
        )),
        inbox: Arc::clone(&core.inbox),
        model: Mutex::new(core.catalog.resolve(model.as_deref().unwrap_or("default"))),
        effort: options.effort.or(role.effort),
        bounds: outfit.bounds,
        instructions: Mutex::new(core.context.instructions.clone()),
        lifetime: CancellationToken::new(),
        context_tokens: 0.into(),
        core: Arc::new(core),
    };
    let agent = Agent::new(
        Arc::new(actor),
        brief,
        opened.transcript,
        opened.restored.take().unwrap_or_default(),
    );
    Ok(Driver {
        agent,
        _events: events,
        _scratch: opened.scratch,
        notices,
        resumed,
    })
}

async fn build_core(
    options: &mut Options,
    mut sources: Sources,
    opened: &Opened,
    cwd: &Path,
    events: &mpsc::Sender<Event>,
) -> Result<Core, StartError> {
    let env = sources.env;
    let model = match options.script.take() {
        Some(script) => Model::Scripted(Mutex::new(script)),
        None => Model::Api(Api::from_env(&env, &options.betas)?),
    };
    let models_file = options.host.options().folders.user.join("models.toml");
    let catalog = Catalog::load(&models_file, &env)?;
    let limits = Limits::new(options.max_budget_usd, &env)?;
    let mut agents = subagent::built_in_agents();
    agents.append(&mut sources.context.agents);
    agents.append(&mut options.agents);
    sources.permissions.allow_reading(&opened.results);

    let mut core = Core {
        id: opened.id,
        cwd: cwd.to_owned(),
        config_dir: sources.config_dir,
        transcript: opened.transcript.path().to_owned(),
        sidechains: opened.transcript.sidechains(),
        host: options.host.clone(),
        handlers: Vec::new(),
        approver: options.approver.take(),
        events: events.downgrade(),
        stream_events: options.stream_events,
        inbox: Arc::default(),
        model,
        fallback_model: options
            .fallback_model
            .as_ref()
            .map(|name| catalog.resolve(name)),
        catalog,
        models_file,
        thinking: options.thinking,
        limits,
        tools: Vec::new(),
        built_in_tools: options.built_in_tools.take(),
        servers: Servers::start(
            &sources.servers,
            &options.in_process_servers,
            cwd,
            &env.overlay(),
        )
        .await,
        context: sources.context,
        agents,
        allow_bypass: sources.allow_bypass,
        permissions: Arc::new(Mutex::new(Arc::new(sources.permissions))),
        costs: Mutex::new(
            opened
                .restored
                .as_ref()
                .map(|restored| restored.costs.clone())
                .unwrap_or_default(),
        ),
        denials: Mutex::default(),
        recent_prompts: Mutex::default(),
        tasks: Mutex::default(),
        env,
    };
    core.handlers = hooks::handlers(sources.hooks, surroundings(&core));
    core.handlers.append(&mut options.hooks);

    let built_in = tools::built_in()
        .into_iter()
        .chain(core.context.skill_tool())
        .filter(|tool| core.has_built_in(tool.name()));
    core.tools = built_in
        .chain(core.servers.tools())
        .chain(options.tools.drain(..))
        .collect();
    let mut names = HashSet::new();
    if let Some(tool) = core.tools.iter().find(|tool| !names.insert(tool.name())) {
        return Err(StartError::Options(format!(
            "two tools are named {}; rename one",
            tool.name()
        )));
    }
    Ok(core)
}

fn surroundings(core: &Core) -> Surroundings {
    let (permissions, events) = (Arc::clone(&core.permissions), core.events.clone());
    Surroundings {
        project: core.host.project().to_owned(),
        home: core.host.options().folders.home.clone(),
        env: core.env.overlay(),
        session_id: core.id.to_string(),
        transcript: core.transcript.clone(),
        mode: Box::new(move || lock(&permissions).mode()),
        notice: Box::new(move |text| {
            let event = Event {
                task: None,
                kind: EventKind::Notice(text),
            };
            if let Some(events) = events.upgrade()
                && let Err(mpsc::error::TrySendError::Full(event)) = events.try_send(event)
            {
                tokio::spawn(async move { events.send(event).await.is_ok() });
            }
        }),
    }
}
